//! For each cell: how its games ended, and histograms of their scores and steps.

use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::analysis::histograms::{Counts, Histograms, median};
use arena_lab::store::Results;
use arena_lab::table::{FigureKind, number};
use maud::{Markup, html};

use super::text::{cell_heading, note};

const MAX_BINS: usize = 40;
const BAR_WIDTH: usize = 9;
/// How far the last bar starts from the first.
const AXIS_LENGTH: usize = (BAR_WIDTH + 1) * (MAX_BINS - 1);
/// The height of the tallest bar. The lowest still gets one unit, so that outliers show.
const HEIGHT: u64 = 40;
/// By ending. A solo game's first is its success, and a match's are win, loss and draw.
const COLOURS: [&str; 7] =
    ["#009e73", "#d55e00", "#9aa3af", "#e69f00", "#cc79a7", "#56b4e9", "#333333"];

pub fn distributions(results: &Results, cells: &[usize]) -> Result<Markup, Error> {
    let scoring = &results.plan.scoring;
    let titles = results.plan.titles();
    // Faults are added when they are met, so each ending keeps its colour throughout.
    let mut ending_names: Vec<&str> = scoring.endings.iter().map(String::as_str).collect();
    Ok(html! {
        h2 { "Endings and distributions" }
        div.spreads {
            @for &cell in cells {
                @let histograms = Histograms::of(results, cell, &mut ending_names)?;
                div.spread data-cell=(cell) {
                    (cell_heading(cell, &titles[cell]))
                    (ending_bar(&histograms.endings, &ending_names))
                    (histogram("score", &histograms.scores, scoring.score_unit()))
                    (histogram("steps", &histograms.steps, 1.0))
                }
            }
        }
        (note("Each histogram counts all of a cell's games, from the lowest value to the highest."))
    })
}

/// One bar that the endings share, and its key.
fn ending_bar(endings: &Counts, names: &[&str]) -> Markup {
    let games: u64 = endings.values().sum();
    let colour = |ending: i64| COLOURS[ending as usize % COLOURS.len()];
    html! {
        div.endings {
            div.bar {
                @for (&ending, count) in endings {
                    i style={ "flex:" (count) ";background:" (colour(ending)) } {}
                }
            }
            @for (&ending, &count) in endings {
                span title=(words::counted(count, "game")) {
                    i style={ "background:" (colour(ending)) } {}
                    (names[ending as usize].replace('_', " ")) " "
                    (number::readable(FigureKind::Rate, count as f64 / games as f64))
                }
            }
        }
    }
}

/// `unit` is what one of the counted values is worth.
fn histogram(name: &str, counts: &Counts, unit: f64) -> Markup {
    let Some(&min) = counts.keys().next() else { return Markup::default() };
    let max = counts.keys().next_back().copied().unwrap_or(min);
    let format = |value: i64| number::grouped(value as f64 * unit);
    html! {
        figure class=(name) {
            svg viewBox={ "0 0 " (AXIS_LENGTH + BAR_WIDTH) " " (HEIGHT) }
                preserveAspectRatio="none" aria-hidden="true" {
                path d=(bars_path(&bin_counts(counts, min, max))) {}
            }
            figcaption {
                @if min == max {
                    b { (name) ": always " (format(min)) }
                } @else {
                    span { (format(min)) } " "
                    b { (name) ": median " (format(median(counts))) } " "
                    span { (format(max)) }
                }
            }
        }
    }
}

fn bin_counts(counts: &Counts, min: i64, max: i64) -> Vec<u64> {
    // A whole width gives each bin equally many possible values.
    let bin_width = max.abs_diff(min) / MAX_BINS as u64 + 1;
    let bin_of = |value: i64| (value.abs_diff(min) / bin_width) as usize;
    let mut bins = vec![0; bin_of(max) + 1];
    for (&value, count) in counts {
        bins[bin_of(value)] += count;
    }
    bins
}

/// The bars as an SVG path. Few bars stand apart, from one end of the axis to the other.
fn bars_path(bins: &[u64]) -> String {
    let tallest = bins.iter().copied().max().unwrap_or(1);
    let mut path = String::new();
    for (bin, &count) in bins.iter().enumerate().filter(|(_, count)| **count > 0) {
        let left = (AXIS_LENGTH * bin).checked_div(bins.len() - 1).unwrap_or(AXIS_LENGTH / 2);
        let height = (HEIGHT * count).div_ceil(tallest);
        path += &format!("M{left} {HEIGHT}v-{height}h{BAR_WIDTH}V{HEIGHT}");
    }
    path
}
