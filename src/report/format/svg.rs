//! SVG: the main chart of each run, one below the other.

use std::io::Write;

use crate::analysis::RowOptions;
use crate::analysis::arrange;
use crate::model::Error;
use crate::report::chart::{self, Canvas, Chart};
use crate::store::Results;

/// At this width the lettering suits the text width of a paper.
const WIDTH: f64 = 640.0;

pub(crate) fn write(
    runs: &[Results],
    options: &RowOptions,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let summaries = arrange::summaries(runs, options)?;
    let figure = chart::main_figure(&summaries, options)?;
    let mut canvas = Canvas::new(WIDTH);
    for summary in summaries {
        for chart in Chart::of(summary, options, &[&figure])? {
            chart.draw(&mut canvas);
            canvas.remark(&format!("{}. {}", chart.caption, chart.notes.join(" ")));
        }
    }

    Ok(writeln!(out, "{}", canvas.finish(&figure))?)
}
