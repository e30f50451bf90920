//! SVG, PNG and PDF: the main chart of each run, one below the other.

use std::io::Write;

use arena_core::model::Error;
use arena_lab::store::Results;

use super::exporter::{Exporter, RunsRequest, Writer};
use crate::chart;
use crate::draw::{PictureFormat, check_fonts};

/// The main chart as SVG.
pub static SVG: Exporter = Exporter {
    name: "svg",
    aliases: &[],
    endings: &["svg"],
    help: "The main chart, with live text",
    is_binary: false,
    writer: Writer::Chart(|request, out| write(request, PictureFormat::Svg, out)),
};

/// The main chart as PNG.
pub static PNG: Exporter = Exporter {
    name: "png",
    aliases: &[],
    endings: &["png"],
    help: "The main chart, for slides",
    is_binary: true,
    writer: Writer::Chart(|request, out| write(request, PictureFormat::Png, out)),
};

/// The main chart as PDF.
pub static PDF: Exporter = Exporter {
    name: "pdf",
    aliases: &[],
    endings: &["pdf"],
    help: "The main chart, for a paper",
    is_binary: true,
    writer: Writer::Chart(|request, out| write(request, PictureFormat::Pdf, out)),
};

fn write(request: &RunsRequest, format: PictureFormat, out: &mut dyn Write) -> Result<(), Error> {
    chart::write(&chart::main_charts(request.runs, request.options)?, format, out)
}

/// Fails if no font has some letters of a name.
pub(super) fn check_names(runs: &[Results]) -> Result<(), Error> {
    let mut names = String::new();
    for results in runs {
        names += &results.plan.name;
        names.extend(results.plan.cells.iter().flat_map(|cell| cell.names()));
    }
    check_fonts(&names)
}
