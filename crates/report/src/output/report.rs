//! A place and a format for tables, charts and pages.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_core::text::names;
use arena_lab::analysis::RowOptions;
use arena_lab::playback;
use arena_lab::store::{self, Results};
use arena_lab::table::{Dialect, Report};
use arena_lab::tasks::{GameUse, RunOutcome, TaskContext};

use super::Destination;
use crate::export::Format;
use crate::pages::{Page, Replayer};

/// The longest that a page waits for games to be played again.
const REPLAY_TIME: Duration = Duration::from_secs(15);
/// The same for a run that was stopped, whose end should not be delayed.
const SHORT_REPLAY_TIME: Duration = Duration::from_millis(300);

/// Where a report goes, and in which format.
#[derive(Clone, Debug, Default)]
pub struct OutputOptions {
    /// By default that of the file's ending; else a table on a terminal, and CSV in a pipe.
    pub format: Option<Format>,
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
}

impl OutputOptions {
    /// Fails if a table could not be written.
    pub fn open_for_table(&self) -> Result<Output, Error> {
        let format = self.format()?;
        if format.has_charts() {
            return Err(Format::only_for_runs());
        }
        self.open(format)
    }

    /// Fails if a table that also comes as a page could not be written.
    pub fn open_for_table_or_page(&self) -> Result<Output, Error> {
        let format = self.format()?;
        if !format.is_table_or_page() {
            let message = "this table has no chart of its own; for its charts write html";
            return Err(Error::Usage(message.to_owned()));
        }
        self.open(format)
    }

    /// Fails if a report on these runs could not be written. They may be unplayed, which finds a
    /// misspelt column before the games and not after them.
    pub fn open_for_runs(&self, runs: &[Results], rows: &RowOptions) -> Result<Output, Error> {
        if rows.per_move {
            // Only the names of its columns are read, for which any catalogue will do.
            report_on_runs(runs, rows, &Catalogue::empty(), 1, &AtomicBool::new(false))?;
        }

        let format = self.format()?;
        format.check(runs, rows)?;
        self.open(format)
    }

    fn format(&self) -> Result<Format, Error> {
        let asks_for_csv = self.delimiter.is_some() || self.decimal_comma || self.bom;
        match (self.format, &self.path) {
            (_, Some(path)) if is_spec_or_run_file(path) => Err(Error::Usage(format!(
                "{} is a spec or part of a saved run; write the report elsewhere",
                path.display()
            ))),
            (Some(format), _) => Ok(format),
            (None, Some(path)) => format_of(path),
            (None, None) if io::stdout().is_terminal() && !asks_for_csv => Ok(Format::Table),
            (None, None) => Ok(Format::Csv),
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

    fn open(&self, format: Format) -> Result<Output, Error> {
        let destination = Destination::file_or_stdout(self.path.as_deref())?;
        if format.is_binary() && destination.is_terminal() {
            let name = format!("{format:?}").to_lowercase();
            return Err(Error::Usage(format!(
                "a terminal cannot show {name}; name a file, as in -o results.{name}"
            )));
        }
        Ok(Output { format, dialect: self.dialect(), destination, replay_time: REPLAY_TIME })
    }
}

/// A place for a report that is known to work.
pub struct Output {
    /// What will be written.
    pub format: Format,
    dialect: Dialect,
    destination: Destination,
    replay_time: Duration,
}

impl Output {
    /// What these rows, in this format, need of a run's single games.
    pub fn game_use(&self, rows: &RowOptions) -> GameUse {
        if rows.per_move {
            GameUse::Replay
        } else if rows.per_game || self.format == Format::Xlsx {
            GameUse::List
        } else if rows.needs_games() || self.format.needs_games() {
            GameUse::Sum
        } else {
            GameUse::None
        }
    }

    /// Writes tables.
    pub fn write_report(self, report: &Report) -> Result<(), Error> {
        self.destination.write(|out| self.format.write_report(report, self.dialect, out))
    }

    /// Writes a page.
    pub fn write_page(self, page: &Page) -> Result<(), Error> {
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
        if rows.per_move {
            return self.write_report(&report_on_runs(runs, rows, catalogue, threads, cancel)?);
        }

        let replayer = Replayer::new(catalogue, self.replay_time);
        let Self { format, dialect, destination, .. } = self;
        destination.write(|out| format.write(runs, rows, dialect, &replayer, out))?;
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
        if *rows == RowOptions::default() && !self.format.needs_games() {
            return self.write_report(&outcome.take_summary()?);
        }

        if outcome.failure.is_some() {
            self.replay_time = SHORT_REPLAY_TIME;
        }
        self.write_runs(&outcome.runs, rows, context)
    }
}

/// The tables that `rows` asks for. For one row a move, `threads` bring the games back as the
/// rows are read, until `cancel` is set.
pub fn report_on_runs<'a>(
    runs: &'a [Results],
    rows: &RowOptions,
    catalogue: &'a Catalogue,
    threads: usize,
    cancel: &'a AtomicBool,
) -> Result<Report<'a>, Error> {
    if rows.per_move {
        Report::of_games(runs, playback::per_move(catalogue, runs, threads, cancel), rows)
    } else {
        Report::new(runs, rows)
    }
}

/// Reads a delimiter of CSV: one sign, or the word `tab`.
pub fn parse_delimiter(text: &str) -> Result<u8, Error> {
    match text.to_lowercase().as_bytes() {
        b"tab" | br"\t" => Ok(b'\t'),
        &[byte] if !byte.is_ascii_alphanumeric() && !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err(Error::Usage("give one sign, such as ';', or the word tab".to_owned())),
    }
}

fn is_spec_or_run_file(path: &Path) -> bool {
    path.exists() && ending(path) == "toml" || store::is_part_of_run(path)
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn format_of(path: &Path) -> Result<Format, Error> {
    let ending = ending(path);
    let found = Format::ENDINGS.iter().find(|(known, _)| *known == ending);
    found.map(|&(_, format)| format).ok_or_else(|| {
        let endings: Vec<_> = Format::ENDINGS.iter().map(|(known, _)| *known).collect();
        let advice = names::advice(&ending, &endings);
        Error::Usage(format!(
            "the ending of {} names no format; add --format, or change it: {advice}",
            path.display()
        ))
    })
}
