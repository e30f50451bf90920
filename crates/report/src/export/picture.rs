//! SVG, PNG and PDF: the main chart of each run, one below the other.

use std::io::Write;

use arena_core::model::Error;
use arena_core::text::names;
use arena_lab::analysis::RowOptions;
use arena_lab::store::Results;
use itertools::Itertools;

use super::exporter::{Exporter, RunsRequest, Writer};
use crate::chart;
use crate::draw::PictureFormat;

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

/// Fails if no font has some letters of the charts. The runs may be unplayed.
pub(super) fn check_letters(runs: &[Results], options: &RowOptions) -> Result<(), Error> {
    // Until the games are played, any row may meet a condition on its figures.
    let mut options = options.clone();
    let labels = runs.iter().flat_map(|results| results.plan.label_columns()).collect_vec();
    let is_label = |typed: &str| names::find(typed, labels.iter().map(String::as_str)).is_some();
    options.conditions.retain(|condition| is_label(&condition.column));
    chart::drawing(&chart::main_charts(runs, &options)?).check_fonts()
}
