//! For each cell: how its games ended, and how their scores and steps are spread.

use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::analysis::histograms::{Counts, Histograms, median};
use arena_lab::stats::FigureKind;
use arena_lab::store::Results;
use arena_lab::table::number;

use super::Page;
use crate::draw::escape;

const MAX_BINS: i64 = 40;
/// The height of the tallest bar. The rarest still gets one unit, so that outliers show.
const HEIGHT: u64 = 40;
/// A solo game's first ending is its success. A match's are win, loss and draw.
const COLOURS: [&str; 7] =
    ["#009e73", "#d55e00", "#9aa3af", "#e69f00", "#cc79a7", "#56b4e9", "#333333"];

pub(super) fn add(results: &Results, cells: &[usize], page: &mut Page) -> Result<(), Error> {
    let plan = &*results.plan;
    let titles = plan.titles();
    // Faults are added when they are met, so each ending keeps its colour throughout.
    let mut names: Vec<&str> = plan.scoring.endings.iter().map(String::as_str).collect();
    page.heading("Endings and distributions");
    page.markup("<div class=\"spreads\">");

    for &cell in cells {
        let Histograms { endings, scores, steps } = Histograms::of(results, cell, &mut names)?;
        page.markup(&format!(
            "<div class=\"spread\" data-cell=\"{cell}\"><h3><small>{cell}</small> {}</h3>{}{}{}</div>",
            escape(&titles[cell]),
            ending_bar(&endings, &names),
            histogram("score", &scores, plan.scoring.score_unit()),
            histogram("steps", &steps, 1.0),
        ));
    }

    page.markup("</div>");
    page.note("Each histogram counts all of a cell's games, from the lowest value to the highest.");
    Ok(())
}

fn ending_bar(endings: &Counts, names: &[&str]) -> String {
    let games: u64 = endings.values().sum();
    let mut bar = String::new();
    let mut key = String::new();
    for (&ending, &count) in endings {
        let name = names[ending as usize];
        let colour = COLOURS[ending as usize % COLOURS.len()];
        let share = number::readable(FigureKind::Rate, count as f64 / games as f64);
        bar += &format!(r#"<i style="flex:{count};background:{colour}"></i>"#);
        key += &format!(
            r#"<span title="{}"><i style="background:{colour}"></i>{} {share}</span>"#,
            words::counted(count, "game"),
            escape(&name.replace('_', " "))
        );
    }

    format!(r#"<div class="endings"><div class="bar">{bar}</div>{key}</div>"#)
}

/// `unit` is what one of the counted values is worth.
fn histogram(name: &str, counts: &Counts, unit: f64) -> String {
    let (Some(&least), Some(&most)) = (counts.keys().next(), counts.keys().next_back()) else {
        return String::new();
    };

    // Whole widths give each bin equally many possible values.
    let width = (most - least) / MAX_BINS + 1;
    let mut bins = vec![0; ((most - least) / width + 1) as usize];
    counts.iter().for_each(|(value, count)| bins[((value - least) / width) as usize] += count);

    let tallest = bins.iter().copied().max().unwrap_or(1);
    // Few bins stand apart, from one end of the axis to the other.
    let room = 10 * (MAX_BINS as usize - 1);
    let bar = |(bin, &count): (usize, &u64)| {
        let left = (room * bin).checked_div(bins.len() - 1).unwrap_or(room / 2);
        (count > 0)
            .then(|| format!("M{left} {HEIGHT}v-{}h9V{HEIGHT}", (HEIGHT * count).div_ceil(tallest)))
    };

    let bars: String = bins.iter().enumerate().filter_map(bar).collect();
    let text = |value: i64| number::grouped(value as f64 * unit);
    let labels = if least == most {
        format!("<b>{name}: always {}</b>", text(least))
    } else {
        let [least, median, most] = [least, median(counts), most].map(text);
        format!("<span>{least}</span> <b>{name}: median {median}</b> <span>{most}</span>")
    };

    format!(
        "<figure class=\"{name}\"><svg viewBox=\"0 0 {} {HEIGHT}\" preserveAspectRatio=\"none\" \
         aria-hidden=\"true\"><path d=\"{bars}\"/></svg><figcaption>{labels}</figcaption></figure>",
        room + 9
    )
}
