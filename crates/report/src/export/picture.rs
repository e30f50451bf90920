//! SVG, PNG and PDF: the main chart of each run, one below the other.

use std::io::Write;

use arena_core::model::Error;
use arena_lab::analysis::{RowOptions, arrange};
use arena_lab::store::Results;

use crate::chart::{self, Chart};
use crate::draw::{FileKind, font};

pub fn write(
    runs: &[Results],
    options: &RowOptions,
    kind: FileKind,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let summaries = arrange::summaries(runs, options)?;
    let figure = chart::main_figure(&summaries, options)?;
    let mut charts = Vec::new();
    for summary in summaries {
        charts.extend(Chart::of(summary, options, &[&figure])?.into_iter().take(1));
    }

    Ok(chart::write(&charts, kind, out)?)
}

/// Says so if a name has letters that the font of PNG, PDF and GIF lacks.
pub fn letters_note(runs: &[Results]) -> Option<String> {
    let mut names = runs.iter().flat_map(|results| {
        results.plan.cells.iter().flat_map(|cell| cell.names()).chain([&*results.plan.name])
    });
    let name = names.find(|name| !font::covers(name))?;
    Some(format!(
        "arena's font lacks some letters of `{name}`, and shows their codes; svg and html show any letter"
    ))
}
