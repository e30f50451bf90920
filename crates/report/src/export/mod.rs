//! One exporter for each format.

mod latex;
mod picture;
mod text;
mod xlsx;

use std::io::Write;

use arena_core::model::Error;
use arena_lab::analysis::{RowOptions, arrange};
use arena_lab::store::Results;
use arena_lab::table::{Dialect, Report, csv, json, markdown};
pub use picture::letters_note;

use crate::chart;
use crate::draw::FileKind;
use crate::pages::{self, Replayer};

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

    /// Whether it takes the games themselves, and not only their sums.
    pub fn needs_games(self) -> bool {
        self == Self::Xlsx || self.has_charts()
    }

    /// Whether it has charts, and so can show only runs.
    pub fn has_charts(self) -> bool {
        self == Self::Html || self.picture().is_some()
    }

    /// The kind of picture that it is, if it is one.
    pub fn picture(self) -> Option<FileKind> {
        match self {
            Self::Svg => Some(FileKind::Svg),
            Self::Png => Some(FileKind::Png),
            Self::Pdf => Some(FileKind::Pdf),
            _ => None,
        }
    }

    /// Whether a terminal would show only noise.
    pub fn is_binary(self) -> bool {
        matches!(self, Self::Xlsx | Self::Png | Self::Pdf)
    }

    /// Fails if a report on these runs could not be written. The runs may be unplayed.
    pub fn check(self, runs: &[Results], options: &RowOptions) -> Result<(), Error> {
        let refuse = |message: &str| Err(Error::Usage(message.to_owned()));
        if options.per_move && (self.has_charts() || self == Self::Xlsx) {
            return refuse(
                "this format has no room for every move; for --per-move choose csv or jsonl",
            );
        } else if self.has_charts() && options.per_game {
            return refuse(
                "pages and charts sum the games up; for --per-game choose csv, json or xlsx",
            );
        } else if self.has_charts() {
            chart::main_figure(&arrange::summaries(runs, options)?, options)?;
        } else if options.value.is_some() && options.pivot.is_empty() {
            return refuse(
                "--value chooses the figure of a grid or a chart; add --pivot, or write html, svg, png or pdf",
            );
        }

        if options.per_move {
            arrange::check_labels(runs, options)
        } else {
            Report::new(runs, options).map(drop)
        }
    }

    /// Writes a report on runs.
    pub fn write(
        self,
        runs: &[Results],
        options: &RowOptions,
        dialect: Dialect,
        replayer: &Replayer,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        if let Some(kind) = self.picture() {
            return picture::write(runs, options, kind, out);
        }
        match self {
            Self::Xlsx => xlsx::write_runs(runs, options, out),
            Self::Html => pages::write(runs, options, replayer, out),
            _ => self.write_report(&Report::new(runs, options)?, dialect, out),
        }
    }

    /// Says so if the format has no room for all of the games, or lacks letters.
    pub fn warning(self, runs: &[Results]) -> Option<String> {
        match self {
            Self::Xlsx => xlsx::cut_note(runs),
            Self::Png | Self::Pdf => letters_note(runs),
            _ => None,
        }
    }

    pub fn is_table_or_page(self) -> bool {
        !self.has_charts() || self == Self::Html
    }

    /// Why a format with charts cannot write a plain table.
    pub fn only_for_runs() -> Error {
        Error::Usage(
            "html, svg, png and pdf show the results of `arena run` and `arena report`; \
             here choose table, csv, json, jsonl, markdown, latex or xlsx"
                .to_owned(),
        )
    }

    /// Writes tables.
    pub fn write_report(
        self,
        report: &Report,
        dialect: Dialect,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        match self {
            Self::Csv => csv::write(&report.data, dialect, out),
            Self::Json => json::write(&report.data, out),
            Self::Jsonl => json::write_lines(&report.data, out),
            Self::Xlsx => xlsx::write(&[("table", report.data.clone())], out),
            Self::Html | Self::Svg | Self::Png | Self::Pdf => Err(Self::only_for_runs()),
            Self::Table => {
                report.write_sections(&|section, out| text::write(section, dialect.width, out), out)
            }
            Self::Markdown => report.write_sections(&markdown::write, out),
            Self::Latex => report.write_sections(&latex::write, out),
        }
    }
}
