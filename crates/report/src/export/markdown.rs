//! Markdown, whose writer is in `arena_lab` because a run's folder holds such a file.

use arena_lab::table::markdown;

use super::exporter::{Exporter, Writer};

/// Markdown tables.
pub static MARKDOWN: Exporter = Exporter {
    name: "markdown",
    aliases: &["md"],
    endings: &["md"],
    help: "Tables for a README",
    is_binary: false,
    writer: Writer::Markup(|report, _, out| report.write_sections(&markdown::write, out)),
};
