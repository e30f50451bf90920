//! HTML: one page that needs no other file and no network.
//!
//! Everything but sorting and the player is plain markup. No label ever enters a script.

mod cross;
mod heat;
mod marked;
mod page;
mod replays;
pub mod review;
mod spread;
mod student;
mod table;
mod tuning;

use std::io::Write;

use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::analysis::tables::{pivot, ranking, summary};
use arena_lab::analysis::{RowOptions, Summary, arrange};
use arena_lab::spec::Plan;
use arena_lab::store::Results;
pub use marked::MarkedGames;
pub use page::Page;
use replays::Budget;
pub use replays::Replayer;
pub use student::student_page;
pub use tuning::TuningReport;

use crate::chart;
use crate::draw::escape;

/// The most cells of one run that get distributions and replays.
const MAX_DETAILED: usize = 500;
/// A page can scroll, so its tables cut only labels that are very long.
const LABEL_WIDTH: usize = 100;

pub(super) fn write(
    runs: &[Results],
    options: &RowOptions,
    replayer: &Replayer,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let summaries = arrange::summaries(runs, options)?;
    let figure = chart::main_figure(&summaries, options)?;
    let names: Vec<_> = runs.iter().map(|results| &*results.plan.name).collect();
    let mut page = Page::new(&names.join(", "));
    if runs.len() > 1 {
        let link =
            |(index, name): (_, &&str)| format!(r##"<a href="#run-{index}">{}</a>"##, escape(name));
        page.markup(&format!(
            "<nav>{}</nav>",
            names.iter().enumerate().map(link).collect::<String>()
        ));
    }

    let mut budget = Budget::new(replayer);
    for (index, summary) in summaries.into_iter().enumerate() {
        let results = summary.results;
        page.markup(&format!("<article id=\"run-{index}\">"));
        tables(&summary, options, &mut page)?;

        let mut cells: Vec<_> = summary.rows.iter().flat_map(|row| row.group.cells()).collect();
        if summary.pooled {
            cells.sort();
            cells.dedup();
        }
        page.charts("Charts", &chart::page_charts(summary, options, &figure)?);
        cells.retain(|&cell| results.cells[cell].tally.games > 0);

        let undetailed = cells.split_off(cells.len().min(MAX_DETAILED));
        if !cells.is_empty() {
            spread::add(results, &cells, &mut page)?;
            if !undetailed.is_empty() {
                let cells = words::numbered("cell", &undetailed);
                page.note(&format!("Left out to keep the page small: {cells}."));
            }
            let sharers = runs.len() - index;
            replays::add(results, &cells, &results.plan, &mut budget, sharers, &mut page);
            heat::add(results, &cells, &mut budget, sharers, &mut page);
        }

        spec(&results.plan, &mut page);
        page.markup("</article>");
    }

    page.write(out)
}

fn tables(summary: &Summary, options: &RowOptions, page: &mut Page) -> Result<(), Error> {
    let results = summary.results;
    let title = summary::title(summary);
    let setting = title.strip_prefix(&format!("{}: ", results.plan.name)).unwrap_or(&title);
    page.headline(&results.plan.name, setting);

    let mut main = |title: &str, summary: &Summary| {
        let mut section = summary::main_table(summary, LABEL_WIDTH);
        section.title = title.to_owned();
        page.table(&section)
    };
    main(if summary.pooled { "Pooled results" } else { "Results" }, summary)?;

    let cells = Summary::new(results);
    if summary.pooled {
        main("Results by cell", &cells)?;
    }

    for (cell, progress) in results.cells.iter().enumerate() {
        if let Some(failure) = &progress.failure {
            page.warning(&format!("Cell {cell} failed: {failure}"));
        }
    }

    let published = summary::published(if summary.pooled { &cells } else { summary }, LABEL_WIDTH);
    // Of several runs, some may lack the grid's columns.
    let grids = pivot::report(std::slice::from_ref(summary), options).map(|report| report.sections);
    for section in grids.into_iter().flatten().chain(published) {
        page.table(&section)?;
    }

    let mut crossed =
        ranking::sections(summary, LABEL_WIDTH).into_iter().chain(cross::section(results));
    crossed.try_for_each(|section| table::add(&section, "shares", page))
}

fn spec(plan: &Plan, page: &mut Page) {
    page.code("Spec", &plan.text);
    if !plan.overrides.is_empty() {
        page.note(&format!("Changed on the command line: {}", plan.overrides.join("; ")));
    }
}
