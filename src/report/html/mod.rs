//! HTML: one page that needs no other file and no network.
//!
//! Everything but sorting and the player is plain markup. No label ever enters a script.

mod cross;
mod frame_codec;
mod replays;
mod spread;
mod table;

use std::io::Write;

use super::chart::{self, Chart};
use super::markup::escape;
use super::tables::{pivot, ranking, summary};
use crate::analysis::arrange;
use crate::analysis::sheet::distinct;
use crate::analysis::{RowOptions, Summary};
use crate::model::Error;
use crate::model::text::words;
use crate::spec::Plan;
use crate::stats::FigureKind;
use crate::store::Results;
use replays::Budget;
pub(crate) use replays::Replayer;

/// The most cells of one run that get distributions and replays.
const MAX_DETAILED: usize = 500;
/// A page can scroll, so its tables cut only labels that are very long.
const LABEL_WIDTH: usize = 100;
/// Three charts fit a wide window, and one is readable on a phone.
const CHART_WIDTH: f64 = 380.0;

pub(super) fn write(
    runs: &[Results],
    options: &RowOptions,
    replayer: &Replayer,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let summaries = arrange::summaries(runs, options)?;
    let figure = chart::main_figure(&summaries, options)?;
    let names: Vec<_> = runs.iter().map(|results| escape(&results.plan.name)).collect();
    let (title, style) = (names.join(", "), include_str!("page.css"));
    write!(out, "{}<title>{title}</title>\n<style>\n{style}</style>\n", include_str!("head.html"))?;
    if runs.len() > 1 {
        let link = |(index, name)| format!(r##"<a href="#run-{index}">{name}</a>"##);
        writeln!(out, "<nav>{}</nav>", names.iter().enumerate().map(link).collect::<String>())?;
    }

    let mut budget = Budget::new(replayer);
    for (index, summary) in summaries.into_iter().enumerate() {
        let results = summary.results;
        writeln!(out, "<article id=\"run-{index}\">\n<h1>{}</h1>", names[index])?;
        tables(&summary, options, out)?;

        let mut cells: Vec<_> = summary.rows.iter().flat_map(|row| row.group.cells()).collect();
        if summary.pooled {
            cells.sort_unstable();
            cells.dedup();
        }
        charts(summary, options, &figure, out)?;
        cells.retain(|&cell| results.cells[cell].tally.games > 0);

        let undetailed = cells.split_off(cells.len().min(MAX_DETAILED));
        if !cells.is_empty() {
            spread::write(results, &cells, out)?;
            if !undetailed.is_empty() {
                let cells = words::numbered("cell", &undetailed);
                note(&format!("Left out to keep the page small: {cells}."), out)?;
            }
            replays::write(results, &cells, &mut budget, runs.len() - index, out)?;
        }

        spec(&results.plan, out)?;
        writeln!(out, "</article>")?;
    }

    writeln!(out, "<footer>Made by arena {}</footer>", env!("CARGO_PKG_VERSION"))?;
    let script =
        [include_str!("tables.js"), include_str!("frame_codec.js"), include_str!("player.js")];
    Ok(writeln!(out, "<script type=\"module\">\n{}</script>\n</html>", script.join("\n"))?)
}

fn tables(summary: &Summary, options: &RowOptions, out: &mut dyn Write) -> Result<(), Error> {
    let results = summary.results;
    let title = summary::title(summary);
    let setting = title.strip_prefix(&format!("{}: ", results.plan.name)).unwrap_or(&title);
    writeln!(out, "<p class=\"setting\">{}</p>", escape(setting))?;

    let mut main = |title: &str, summary: &Summary| {
        let mut section = summary::main_table(summary, LABEL_WIDTH);
        section.title = title.to_owned();
        table::write(&section, "", out)
    };
    main(if summary.pooled { "Pooled results" } else { "Results" }, summary)?;

    let cells = Summary::new(results);
    if summary.pooled {
        main("Results by cell", &cells)?;
    }

    for (cell, progress) in results.cells.iter().enumerate() {
        if let Some(failure) = &progress.failure {
            writeln!(out, "<p class=\"note bad\">Cell {cell} failed: {}</p>", escape(failure))?;
        }
    }

    let published = summary::published(if summary.pooled { &cells } else { summary }, LABEL_WIDTH);
    // Of several runs, some may lack the grid's columns.
    let grids = pivot::report(std::slice::from_ref(summary), options).map(|report| report.sections);
    for section in grids.into_iter().flatten().chain(published) {
        table::write(&section, "", out)?;
    }

    let mut crossed =
        ranking::sections(summary, LABEL_WIDTH).into_iter().chain(cross::section(results));
    crossed.try_for_each(|section| table::write(&section, "shares", out))
}

/// The figure that the view asks for, the headline figures, and the agents' work.
fn charts(
    summary: Summary,
    options: &RowOptions,
    main: &str,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let figures = summary.rows.first().map(|row| row.figures.clone()).unwrap_or_default();
    let is_own_work = |name: &str, kind| kind == FigureKind::Work && !name.starts_with("opponent_");
    let work = figures.iter().filter(|figure| is_own_work(&figure.name, figure.kind));
    let mut names = vec![main, "avg_score", "completion_rate", "win_rate", "avg_steps"];
    names.extend(work.map(|figure| &*figure.name));

    let mut charts = Chart::of(summary, options, &distinct(names))?;
    charts.retain(Chart::is_telling);
    if charts.is_empty() {
        return Ok(());
    }

    writeln!(out, "<h2>Charts</h2>\n<div class=\"charts\">")?;
    for chart in &charts {
        let pictures = chart.pictures(CHART_WIDTH);
        let class = if pictures.len() > 1 { "panels" } else { "" };
        let (figure, pictures) = (escape(&chart.figure), pictures.concat());
        writeln!(
            out,
            "<figure class=\"{class}\"><figcaption>{figure}</figcaption>{pictures}</figure>"
        )?;
    }

    writeln!(out, "</div>")?;
    let notes = distinct(charts.iter().flat_map(|chart| chart.notes.clone()));
    note(&notes.join(" "), out)
}

fn spec(plan: &Plan, out: &mut dyn Write) -> Result<(), Error> {
    writeln!(out, "<h2>Spec</h2>\n<pre class=\"spec\">{}</pre>", escape(plan.text.trim_end()))?;
    if plan.overrides.is_empty() {
        return Ok(());
    }
    note(&format!("Changed on the command line: {}", plan.overrides.join("; ")), out)
}

fn note(text: &str, out: &mut dyn Write) -> Result<(), Error> {
    Ok(writeln!(out, "<p class=\"note\">{}</p>", escape(text))?)
}
