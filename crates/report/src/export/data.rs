//! CSV and JSON, which have every column under its name.

use arena_lab::table::{csv, json};

use super::exporter::{Exporter, Writer};

/// Comma-separated values, or those of another [`Dialect`](arena_lab::table::Dialect).
pub static CSV: Exporter = Exporter {
    name: "csv",
    aliases: &[],
    endings: &["csv", "tsv"],
    help: "Every column, for a spreadsheet",
    is_binary: false,
    writer: Writer::Data(|report, dialect, out| csv::write(&report.data, dialect, out)),
};

/// A JSON array.
pub static JSON: Exporter = Exporter {
    name: "json",
    aliases: &[],
    endings: &["json"],
    help: "Every column, as an array of objects",
    is_binary: false,
    writer: Writer::Data(|report, _, out| json::write(&report.data, out)),
};

/// JSON Lines.
pub static JSONL: Exporter = Exporter {
    name: "jsonl",
    aliases: &["ndjson"],
    endings: &["jsonl"],
    help: "Every column, as one object a line",
    is_binary: false,
    writer: Writer::Data(|report, _, out| json::write_lines(&report.data, out)),
};
