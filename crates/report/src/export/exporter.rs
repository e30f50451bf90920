//! What a format declares, and what follows from that.

use std::fmt;
use std::io::Write;

use arena_core::model::Error;
use arena_lab::analysis::{RowOptions, arrange};
use arena_lab::store::Results;
use arena_lab::table::{Dialect, Report};
use itertools::Itertools;

use super::{EXPORTERS, ExportError};
use crate::chart;
use crate::pages::Replayer;

type ReportWriter = fn(&Report, Dialect, &mut dyn Write) -> Result<(), Error>;
type RunsWriter = fn(&RunsRequest, &mut dyn Write) -> Result<(), Error>;

/// One format in which reports are written.
pub struct Exporter {
    /// Its value of `--format`.
    pub name: &'static str,
    /// Other values that mean it.
    pub aliases: &'static [&'static str],
    /// The file endings that stand for it, without their dots.
    pub endings: &'static [&'static str],
    /// What it is for, in a line.
    pub help: &'static str,
    /// Whether a terminal would show only noise.
    pub is_binary: bool,
    pub(super) writer: Writer,
}

/// What a format can show, with the functions that write it.
pub(super) enum Writer {
    /// Any table, with every column, for programs.
    Data(ReportWriter),
    /// Any table, as the source of a document.
    Markup(ReportWriter),
    /// Any table, as it is read.
    Plain(ReportWriter),
    /// Any table; and of runs, several tables with the games among them.
    Workbook {
        report: ReportWriter,
        runs: RunsWriter,
        /// Says so if it has no room for all of the games.
        warning: fn(&[Results]) -> Option<String>,
    },
    /// Runs, with their tables, charts and replays.
    Page(RunsWriter),
    /// The main chart of runs.
    Chart(RunsWriter),
}

/// What a writer of runs is given.
pub(super) struct RunsRequest<'a> {
    pub runs: &'a [Results],
    pub options: &'a RowOptions,
    pub replayer: &'a Replayer<'a>,
}

impl Exporter {
    /// The format with this name or alias, in any letter case.
    pub fn named(name: &str) -> Option<&'static Self> {
        let is_meant = |own: &&str| own.eq_ignore_ascii_case(name);
        EXPORTERS.iter().copied().find(|it| is_meant(&it.name) || it.aliases.iter().any(is_meant))
    }

    /// The format for which a file's ending stands, in any letter case.
    pub fn for_ending(ending: &str) -> Option<&'static Self> {
        let is_meant = |own: &&str| own.eq_ignore_ascii_case(ending);
        EXPORTERS.iter().copied().find(|exporter| exporter.endings.iter().any(is_meant))
    }

    /// Whether it writes any table as text, however many rows that has.
    pub fn is_text(&self) -> bool {
        matches!(self.writer, Writer::Data(_) | Writer::Markup(_) | Writer::Plain(_))
    }

    /// Whether it is a page with tables and charts.
    pub fn is_page(&self) -> bool {
        matches!(self.writer, Writer::Page(_))
    }

    /// Whether it is a chart alone.
    pub fn is_chart(&self) -> bool {
        matches!(self.writer, Writer::Chart(_))
    }

    /// Whether it has charts, and so can show only runs.
    pub fn has_charts(&self) -> bool {
        self.is_page() || self.is_chart()
    }

    /// Whether it takes the games themselves, and not only their sums.
    pub fn needs_games(&self) -> bool {
        !self.is_text()
    }

    /// Fails if it cannot write a plain table.
    pub fn check_table(&self) -> Result<(), Error> {
        if self.has_charts() { Err(ExportError::OnlyForRuns.into()) } else { Ok(()) }
    }

    /// Fails if it cannot write a table that also comes as a page.
    pub fn check_table_or_page(&self) -> Result<(), Error> {
        if self.is_chart() { Err(ExportError::NoChart.into()) } else { Ok(()) }
    }

    /// Fails if a report on these runs could not be written. The runs may be unplayed.
    pub fn check_runs(&self, runs: &[Results], options: &RowOptions) -> Result<(), Error> {
        if options.per_move && !self.is_text() {
            return Err(ExportError::NoRoomForMoves.into());
        }
        if self.has_charts() {
            if options.per_game {
                return Err(ExportError::NoRoomForGames.into());
            }
            let summaries = arrange::summaries(runs, options)?;
            chart::main_figure(&summaries, options)?;
            chart::check_axis(&summaries, options)?;
        } else if options.x.is_some() {
            return Err(ExportError::UnusedAxis.into());
        } else if options.value.is_some() && options.pivot.is_empty() {
            return Err(ExportError::UnusedValue.into());
        }

        if self.is_chart() && self.is_binary {
            super::picture::check_letters(runs, options)?;
        }

        if options.per_move { Ok(()) } else { Report::new(runs, options).map(drop) }
    }

    /// Writes a report on runs.
    pub fn write_runs(
        &self,
        runs: &[Results],
        options: &RowOptions,
        dialect: Dialect,
        replayer: &Replayer,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        match self.writer {
            Writer::Data(write) | Writer::Markup(write) | Writer::Plain(write) => {
                write(&Report::new(runs, options)?, dialect, out)
            }
            Writer::Workbook { runs: write, .. } | Writer::Page(write) | Writer::Chart(write) => {
                write(&RunsRequest { runs, options, replayer }, out)
            }
        }
    }

    /// Writes tables.
    pub fn write_report(
        &self,
        report: &Report,
        dialect: Dialect,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        match self.writer {
            Writer::Data(write)
            | Writer::Markup(write)
            | Writer::Plain(write)
            | Writer::Workbook { report: write, .. } => write(report, dialect, out),
            Writer::Page(_) | Writer::Chart(_) => Err(ExportError::OnlyForRuns.into()),
        }
    }

    /// What the user should know once a report on these runs is written.
    pub fn warning(&self, runs: &[Results]) -> Option<String> {
        match self.writer {
            Writer::Workbook { warning, .. } => warning(runs),
            _ => None,
        }
    }
}

impl PartialEq for Exporter {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Exporter {}

impl fmt::Debug for Exporter {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name)
    }
}

/// Every file ending that stands for a format, with those of data and documents first.
pub fn endings() -> Vec<&'static str> {
    let is_later = |it: &&&Exporter| !matches!(it.writer, Writer::Data(_) | Writer::Markup(_));
    EXPORTERS
        .iter()
        .sorted_by_key(is_later)
        .flat_map(|exporter| exporter.endings)
        .copied()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_and_ending_means_one_format() {
        for &exporter in EXPORTERS {
            for name in exporter.aliases.iter().chain([&exporter.name]) {
                assert_eq!(Exporter::named(&name.to_uppercase()), Some(exporter));
            }
            for ending in exporter.endings {
                assert_eq!(Exporter::for_ending(ending), Some(exporter));
            }
        }
    }
}
