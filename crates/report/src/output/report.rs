//! A place and a format for tables, charts and pages.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use arena_core::model::Error;
use arena_core::text::names;
use arena_lab::analysis::RowOptions;
use arena_lab::spec::HeadedColumns;
use arena_lab::store::Results;
use arena_lab::table::{Dialect, Report, Wording};
use arena_lab::tasks::{GameUse, RunOutcome, TaskContext};

use super::{Destination, check_headings, check_report, headings, report_on_runs};
use crate::draw::Fonts;
use crate::export::{self, Exporter};
use crate::pages::{Page, Replayer};

/// The longest that a page waits for games to be played again.
const REPLAY_TIME: Duration = Duration::from_secs(15);
/// The same for a run that was stopped, whose end should not be delayed.
const SHORT_REPLAY_TIME: Duration = Duration::from_millis(300);

/// Where a report goes, and in which format.
#[derive(Clone, Debug, Default)]
pub struct OutputOptions {
    /// By default that of the file's ending; else a table on a terminal, and CSV in a pipe.
    pub format: Option<&'static Exporter>,
    /// The file, or none for standard output.
    pub path: Option<PathBuf>,
    /// Separates the fields of CSV. By default a comma, or a semicolon beside a decimal comma.
    pub delimiter: Option<u8>,
    /// Writes 0,5 for 0.5 in CSV.
    pub decimal_comma: bool,
    /// Starts CSV with a byte order mark.
    pub bom: bool,
    /// The characters in a line of a plain table, where a terminal sets them.
    pub width: Option<usize>,
    /// The user's title and headings, which replace those of a spec.
    pub wording: Wording,
    /// The file of a font for the text of pictures.
    pub font: Option<PathBuf>,
}

impl OutputOptions {
    /// Fails if a table could not be written.
    pub fn open_for_table(&self) -> Result<Output, Error> {
        self.open(Exporter::check_table)
    }

    /// Fails if a table that also comes as a page could not be written.
    pub fn open_for_table_or_page(&self) -> Result<Output, Error> {
        self.open(Exporter::check_table_or_page)
    }

    /// Fails if a report on these runs could not be written. They may be unplayed, which finds a
    /// misspelt column before the games and not after them.
    pub fn open_for_runs(&self, runs: &[Results], rows: &RowOptions) -> Result<Output, Error> {
        self.open(|format| {
            check_report(&worded(runs, &self.wording), rows, format)?;
            check_headings(runs, rows, &self.wording)
        })
    }

    fn open(&self, check: impl FnOnce(&Exporter) -> Result<(), Error>) -> Result<Output, Error> {
        let destination = Destination::file_or_stdout(self.path.as_deref())?;
        let format = self.format(&destination)?;
        let fonts = Fonts::with_file(self.font.as_deref())?;
        fonts.apply(|| check(format))?;
        if format.is_binary && destination.is_terminal() {
            let name = format.name;
            return Err(Error::Usage(format!(
                "a terminal cannot show {name}; name a file, as in -o results.{name}"
            )));
        }
        Ok(Output {
            format,
            dialect: self.dialect(),
            wording: self.wording.clone(),
            fonts,
            destination,
            replay_time: REPLAY_TIME,
        })
    }

    fn format(&self, destination: &Destination) -> Result<&'static Exporter, Error> {
        let asks_for_csv = self.delimiter.is_some() || self.decimal_comma || self.bom;
        match (self.format, &self.path) {
            (Some(format), _) => Ok(format),
            (None, Some(path)) => format_of(path),
            (None, None) if destination.is_terminal() && !asks_for_csv => Ok(&export::TEXT),
            (None, None) => Ok(&export::CSV),
        }
    }

    fn dialect(&self) -> Dialect {
        let is_tsv = self.path.as_deref().is_some_and(|path| ending(path) == "tsv");
        let default = Dialect::default();
        let delimiter = match self.delimiter {
            Some(delimiter) => delimiter,
            None if is_tsv => b'\t',
            None if self.decimal_comma => b';',
            None => default.delimiter,
        };
        let width = self.width.unwrap_or(default.width);
        Dialect { delimiter, decimal_comma: self.decimal_comma, bom: self.bom, width }
    }
}

/// A place for a report that is known to work.
pub struct Output {
    /// What will be written.
    pub format: &'static Exporter,
    dialect: Dialect,
    wording: Wording,
    fonts: Fonts,
    destination: Destination,
    replay_time: Duration,
}

impl Output {
    /// See [`Destination::cancel_on`].
    pub fn cancel_on(self, cancel: &Arc<AtomicBool>) -> Self {
        Self { destination: self.destination.cancel_on(cancel), ..self }
    }

    /// What these rows, in this format, need of a run's single games.
    pub fn game_use(&self, rows: &RowOptions) -> GameUse {
        if rows.per_move {
            GameUse::Replay
        } else if rows.per_game || self.format == &export::XLSX {
            GameUse::List
        } else if rows.needs_games() || self.format.needs_games() {
            GameUse::Sum
        } else {
            GameUse::None
        }
    }

    /// Whether the user has given any column a heading.
    pub fn has_headings(&self) -> bool {
        !self.wording.headings.is_empty()
    }

    /// Fails if a heading is for none of the columns that the table may have.
    pub fn check_headings(&self, columns: HeadedColumns) -> Result<(), Error> {
        headings::check(&self.wording, &[columns])
    }

    /// Writes tables.
    pub fn write_report(self, report: &Report) -> Result<(), Error> {
        let worded = report.clone().worded(&self.wording);
        self.destination.write(|out| self.format.write_report(&worded, self.dialect, out))
    }

    /// The same for tables that also come as a page, which is made only if that is the format.
    pub fn write_report_or_page(
        self,
        report: &Report,
        make_page: impl FnOnce(&Wording) -> Result<Page, Error>,
    ) -> Result<(), Error> {
        if !self.format.is_page() {
            return self.write_report(report);
        }
        let page = self.fonts.apply(|| make_page(&self.wording))?;
        self.destination.write(|out| page.write(out))
    }

    /// Writes a report on runs.
    pub fn write_runs(
        self,
        runs: &[Results],
        rows: &RowOptions,
        context: &mut TaskContext,
    ) -> Result<(), Error> {
        let TaskContext { catalogue, threads, cancel, .. } = *context;
        let Self { format, dialect, wording, fonts, destination, replay_time } = self;
        let runs = &worded(runs, &wording);
        if rows.per_move {
            let report = report_on_runs(runs, rows, catalogue, threads, cancel)?;
            return destination.write(|out| format.write_report(&report, dialect, out));
        }

        let replayer = Replayer::new(catalogue, replay_time);
        fonts.apply(|| {
            destination.write(|out| format.write_runs(runs, rows, dialect, &replayer, out))
        })?;
        if let Some(warning) = format.warning(runs) {
            context.listener.warn(&warning);
        }
        Ok(())
    }

    /// Writes a report on runs that have just ended.
    pub fn write_outcome(
        mut self,
        outcome: &mut RunOutcome,
        rows: &RowOptions,
        context: &mut TaskContext,
    ) -> Result<(), Error> {
        let is_plain = *rows == RowOptions::default() && self.wording.is_empty();
        if is_plain && !self.format.needs_games() {
            return self.write_report(&outcome.take_summary()?);
        }

        if outcome.failure.is_some() {
            self.replay_time = SHORT_REPLAY_TIME;
        }
        self.write_runs(&outcome.runs, rows, context)
    }
}

fn worded(runs: &[Results], wording: &Wording) -> Vec<Results> {
    runs.iter().map(|results| results.worded(wording)).collect()
}

/// Reads a delimiter of CSV: one sign, or the word `tab`.
pub fn parse_delimiter(text: &str) -> Result<u8, Error> {
    match text.to_lowercase().as_bytes() {
        b"tab" | br"\t" => Ok(b'\t'),
        &[byte] if !byte.is_ascii_alphanumeric() && !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err(Error::Usage("give one sign, such as ';', or the word tab".to_owned())),
    }
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn format_of(path: &Path) -> Result<&'static Exporter, Error> {
    let ending = ending(path);
    Exporter::for_ending(&ending).ok_or_else(|| {
        let advice = names::advice(&ending, &export::endings());
        Error::Usage(format!(
            "the ending of {} names no format; add --format, or change it: {advice}",
            path.display()
        ))
    })
}
