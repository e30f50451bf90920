//! From results to tables, in one file for each format.
//!
//! A [`Report`] has two faces: one flat sheet for programs, and sections for people to read.

mod comparison;
mod csv;
mod games;
mod json;
mod latex;
mod markdown;
mod number;
mod pivot;
mod pool;
mod ranking;
mod reading;
mod section;
mod selection;
mod sheet;
mod summary;
mod table;

use std::io::Write;

use crate::model::Error;
use crate::store::Results;
pub(crate) use comparison::compare;
pub(crate) use csv::Dialect;
pub(crate) use games::{cell_fields, outcome_name};
pub(crate) use section::{Section, wrap_indented};
pub(crate) use selection::Selection;
pub(crate) use sheet::Sheet;
pub(crate) use summary::Summary;

/// How a report is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Aligned text, for a terminal
    Table,
    /// Every column, for a spreadsheet
    Csv,
    /// Every column, as an array of objects
    Json,
    /// Tables for a README
    #[value(alias = "md")]
    Markdown,
    /// Tables for a paper
    #[value(alias = "tex")]
    Latex,
}

impl Format {
    /// The file endings that stand for a format.
    pub const ENDINGS: &[(&str, Self)] = &[
        ("csv", Self::Csv),
        ("tsv", Self::Csv),
        ("json", Self::Json),
        ("md", Self::Markdown),
        ("tex", Self::Latex),
        ("txt", Self::Table),
    ];
}

/// Which rows to show, and in what shape.
#[derive(Clone, Debug, Default)]
pub(crate) struct View {
    pub per_game: bool,
    /// Pool the cells that agree in these columns.
    pub by: Vec<String>,
    pub sort: Option<String>,
    pub reverse: bool,
    /// The columns whose values become a grid's rows and columns.
    pub pivot: Vec<String>,
    /// The figure in that grid.
    pub value: Option<String>,
}

impl View {
    /// Whether it takes the games themselves, and not only their sums.
    pub fn needs_games(&self) -> bool {
        self.per_game || !self.by.is_empty()
    }
}

type SectionWriter = fn(&Section, &mut dyn Write) -> Result<(), Error>;

/// Tables ready to be written in any format.
pub(crate) struct Report<'a> {
    pub data: Sheet<'a>,
    pub sections: Vec<Section<'a>>,
}

impl<'a> Report<'a> {
    /// Fails if the view names a column that the runs do not have.
    pub fn new(runs: &'a [Results], view: &View) -> Result<Self, Error> {
        if view.per_game {
            return Ok(Self::of_sheet("", games::sheet(runs)));
        }
        let summaries = Summary::of_all(runs, view)?;
        if !view.pivot.is_empty() {
            return pivot::report(&summaries, view);
        }
        let sections = summaries.iter().flat_map(reading::sections).collect();
        Ok(Self { data: summary::sheet(&summaries, view), sections })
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
        let (write_section, escape, frame): (SectionWriter, fn(&str) -> String, _) = match format {
            Format::Csv => return csv::write(&self.data, dialect, out),
            Format::Json => return json::write(&self.data, out),
            Format::Table => (table::write, str::to_owned, table::FRAME),
            Format::Markdown => (markdown::write, markdown::escape, markdown::FRAME),
            // What has to fit is the typeset table, which is about as wide as the plain one.
            Format::Latex => (latex::write, str::to_owned, table::FRAME),
        };
        let pages = self.sections.iter().map(|section| section.pages(escape, frame));
        for (index, section) in pages.collect::<Result<Vec<_>, _>>()?.iter().flatten().enumerate() {
            if index > 0 {
                writeln!(out)?;
            }
            write_section(section, out)?;
        }
        Ok(())
    }
}
