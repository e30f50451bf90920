//! SVG: the main chart of each run, one below the other.

use std::io::Write;

use super::chart::{self, Canvas, Chart};
use super::{Summary, View};
use crate::model::Error;
use crate::store::Results;

/// At this width the lettering suits the text width of a paper.
const WIDTH: f64 = 640.0;

pub(super) fn write(runs: &[Results], view: &View, out: &mut dyn Write) -> Result<(), Error> {
    let summaries = Summary::of_all(runs, view)?;
    let figure = chart::main_figure(&summaries, view)?;
    let mut canvas = Canvas::new(WIDTH);
    for summary in summaries {
        for chart in Chart::of(summary, view, &[&figure])? {
            chart.draw(&mut canvas);
            canvas.remark(&format!("{}. {}", chart.caption, chart.notes.join(" ")));
        }
    }
    Ok(writeln!(out, "{}", canvas.finish(&figure))?)
}
