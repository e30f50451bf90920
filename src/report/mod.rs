//! From results to tables and charts, in one file for each format.
//!
//! A [`Report`] has two faces: one flat sheet for programs, and sections for people to read.

pub(crate) mod chart;
mod format;
mod html;
mod number;
mod tables;
mod tuning;

use std::io::Write;

use crate::analysis::arrange;
use crate::analysis::{RowOptions, Summary, caveats, filter, per_game, summary};
use crate::drawing::FileKind;
use crate::model::Error;
use crate::sheet::{self, Dialect, Sheet, csv, json};
use crate::store::Results;
pub(crate) use chart::Chart;
pub(crate) use format::picture::letters_note;
use format::{latex, markdown, picture, text, xlsx};
pub(crate) use html::student_page;
pub(crate) use html::{MarkedGames, Page, Replayer};
pub(crate) use tables::comparison::comparison;
pub(crate) use tables::gradebook::gradebook;
use tables::pivot;
pub(crate) use tables::section::{Section, wrap_indented};
pub(crate) use tuning::TuningReport;

/// How a report is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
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
            Self::Html => html::write(runs, options, replayer, out),
            _ => Report::new(runs, options)?.write(self, dialect, out),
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
}

type SectionWriter = dyn Fn(&Section, &mut dyn Write) -> Result<(), Error>;

/// Tables ready to be written in any format.
pub(crate) struct Report<'a> {
    pub data: Sheet<'a>,
    pub sections: Vec<Section<'a>>,
}

impl<'a> Report<'a> {
    /// Fails if the view names a column that the runs do not have.
    pub fn new(runs: &'a [Results], options: &RowOptions) -> Result<Self, Error> {
        if options.per_game {
            return Self::of_games(runs, per_game::sheet(runs), options);
        }

        let summaries = arrange::summaries(runs, options)?;
        if !options.pivot.is_empty() {
            let mut report = pivot::report(&summaries, options)?;
            let caveats = sheet::distinct(summaries.iter().flat_map(Summary::caveats));
            report
                .sections
                .last_mut()
                .into_iter()
                .for_each(|last| last.notes.extend(caveats.clone()));
            return Ok(report);
        }

        let sections = summaries.iter().flat_map(tables::summary::sections).collect();
        Ok(Self { data: summary::sheet(&summaries, options), sections })
    }

    /// The rows that the options choose from a sheet of games or of moves.
    pub fn of_games(
        runs: &[Results],
        sheet: Sheet<'a>,
        options: &RowOptions,
    ) -> Result<Self, Error> {
        arrange::check_labels(runs, options)?;
        let mut report = Self::of_sheet("", filter::narrowed(sheet, options)?);
        report.sections[0].notes = caveats::of_runs(runs);
        Ok(report)
    }

    /// A report whose two faces are the same.
    pub fn of_sheet(title: &str, sheet: Sheet<'a>) -> Self {
        Self { sections: vec![Section::new(title, sheet.clone())], data: sheet }
    }

    pub fn write(
        &self,
        format: Format,
        dialect: Dialect,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let write_section: &SectionWriter = match format {
            Format::Csv => return csv::write(&self.data, dialect, out),
            Format::Json => return json::write(&self.data, out),
            Format::Jsonl => return json::write_lines(&self.data, out),
            Format::Xlsx => return xlsx::write(&[("table", self.data.clone())], out),
            Format::Html | Format::Svg | Format::Png | Format::Pdf => {
                return Err(Format::only_for_runs());
            }
            Format::Table => &move |section, out| text::write(section, dialect.width, out),
            Format::Markdown => &markdown::write,
            Format::Latex => &latex::write,
        };

        for (index, section) in self.sections.iter().enumerate() {
            if index > 0 {
                writeln!(out)?;
            }
            write_section(section, out)?;
        }

        Ok(())
    }
}
