//! The earlier list of formats, for callers that have yet to move.
#![allow(missing_docs)]

use std::io::Write;

use arena_core::model::Error;
use arena_lab::analysis::RowOptions;
use arena_lab::store::Results;
use arena_lab::table::{Dialect, Report};

use super::{EXPORTERS, ExportError, Exporter};
use crate::pages::Replayer;

/// How a report is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Aligned text, for a terminal
    Table,
    /// Every column, for a spreadsheet
    Csv,
    /// Every column, as an array of objects
    Json,
    /// Every column, as one object a line
    #[value(alias = "ndjson")]
    Jsonl,
    /// Tables for a README
    #[value(alias = "md")]
    Markdown,
    /// Tables for a paper
    #[value(alias = "tex")]
    Latex,
    /// An Excel workbook, with the games and the spec
    Xlsx,
    /// One page with tables, charts and replays
    Html,
    /// The main chart, with live text
    Svg,
    /// The main chart, for slides
    Png,
    /// The main chart, for a paper
    Pdf,
}

impl Format {
    /// The file endings that stand for a format.
    pub const ENDINGS: &[(&str, Self)] = &[
        ("csv", Self::Csv),
        ("tsv", Self::Csv),
        ("json", Self::Json),
        ("jsonl", Self::Jsonl),
        ("md", Self::Markdown),
        ("tex", Self::Latex),
        ("txt", Self::Table),
        ("xlsx", Self::Xlsx),
        ("html", Self::Html),
        ("htm", Self::Html),
        ("svg", Self::Svg),
        ("png", Self::Png),
        ("pdf", Self::Pdf),
    ];

    fn exporter(self) -> &'static Exporter {
        EXPORTERS[self as usize]
    }
    pub fn needs_games(self) -> bool {
        self.exporter().needs_games()
    }
    pub fn has_charts(self) -> bool {
        self.exporter().has_charts()
    }
    pub fn is_binary(self) -> bool {
        self.exporter().is_binary
    }
    pub fn is_table_or_page(self) -> bool {
        !self.exporter().is_chart()
    }
    pub fn only_for_runs() -> Error {
        ExportError::OnlyForRuns.into()
    }
    pub fn warning(self, runs: &[Results]) -> Option<String> {
        self.exporter().warning(runs)
    }
    pub fn check(self, runs: &[Results], options: &RowOptions) -> Result<(), Error> {
        self.exporter().check_runs(runs, options)
    }
    pub fn write(
        self,
        runs: &[Results],
        options: &RowOptions,
        dialect: Dialect,
        replayer: &Replayer,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        self.exporter().write_runs(runs, options, dialect, replayer, out)
    }
    pub fn write_report(
        self,
        report: &Report,
        dialect: Dialect,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        self.exporter().write_report(report, dialect, out)
    }
}
