//! Charts of one figure: curves over a swept number, or else one point for each row.

mod cost;
pub mod custom;
mod labels;
mod of_summary;
mod render;
mod scale;
mod sweep;
#[cfg(test)]
mod tests;

use std::fmt;

use arena_lab::stats::Estimate;
use arena_lab::table::{FigureKind, Wording, number};
use itertools::Itertools;
pub use of_summary::main_charts;
pub(crate) use of_summary::{check_axis, main_figure, page_charts};
pub(crate) use render::drawing;
pub use render::write;
use scale::Scale;
use sweep::Sweep;

/// More points than this could not be told apart on a page.
const MAX_POINTS: usize = 60;

/// One figure of one run.
pub struct Chart {
    /// The user's title, or nothing.
    pub title: String,
    /// The figure in words.
    pub figure: String,
    /// The run, and all that its rows have in common.
    pub caption: String,
    /// What the marks mean, and what is left out.
    pub notes: Vec<String>,
    kind: FigureKind,
    scale: Scale,
    points: Vec<DataPoint>,
    /// How the points make curves, if they do.
    sweep: Option<Sweep>,
}

/// One estimate in a chart.
pub struct DataPoint {
    /// What it is, for its line or for a pointer over it.
    name: String,
    /// What is written beside it among curves, if anything.
    label: String,
    estimate: Estimate,
    published: Vec<f64>,
}

impl Chart {
    /// With the user's title, and without notes if none are wanted.
    pub(crate) fn worded(mut self, wording: &Wording) -> Self {
        self.title = wording.title.clone().unwrap_or_default();
        if wording.no_notes {
            self.caption.clear();
            self.notes.clear();
        }
        self
    }

    fn axis_title(&self) -> String {
        self.scale.title(&self.figure)
    }

    /// What a pointer shows over a point.
    fn tooltip(&self, point: &DataPoint, value: f64) -> String {
        let tooltip = format!("{}: {}", point.name, number::readable(self.kind, value));
        match point.interval() {
            Some(_) => format!("{tooltip} ({})", point.estimate.interval_text(self.kind)),
            None => tooltip,
        }
    }
}

/// Its points as lines of text, for where no picture can be shown.
impl fmt::Display for Chart {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parts = [&self.title, &self.caption, &self.figure];
        writeln!(out, "{}", parts.into_iter().filter(|part| !part.is_empty()).format(": "))?;
        for point in &self.points {
            if let Some(value) = point.estimate.value {
                writeln!(out, "  {}", self.tooltip(point, value))?;
            }
        }
        Ok(())
    }
}

impl DataPoint {
    /// An estimate, with the name that its line or a pointer shows.
    pub fn new(name: &str, estimate: Estimate) -> Self {
        Self { name: name.to_owned(), label: String::new(), estimate, published: Vec::new() }
    }

    /// The ends of an interval that has some width. An unbounded end is infinite.
    fn interval(&self) -> Option<[f64; 2]> {
        let Estimate { lo, hi, .. } = self.estimate;
        (lo != hi).then(|| [lo.unwrap_or(f64::NEG_INFINITY), hi.unwrap_or(f64::INFINITY)])
    }
}
