//! Standard output, for the commands that have no `-o`.

use std::io::{self, IsTerminal, Write};

use arena_core::model::Error;
use arena_lab::table::Report;
use arena_report::export::Exporter;
use arena_report::output::{Destination, OutputOptions};

pub(super) fn print(text: &str) -> Result<(), Error> {
    Destination::stdout().write_text(text)
}

pub(super) fn to_stdout(
    fill: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
) -> Result<(), Error> {
    Destination::stdout().write(fill)
}

/// Prints a report in a text format: by default a table on a terminal, and CSV in a pipe.
pub(super) fn print_report(
    report: &Report,
    format: Option<&'static Exporter>,
) -> Result<(), Error> {
    let options = OutputOptions { format, width: terminal_width(), ..OutputOptions::default() };
    options.open_for_table()?.write_report(report)
}

/// The width of the window, if standard output is a terminal that has one.
pub(super) fn terminal_width() -> Option<usize> {
    if !io::stdout().is_terminal() {
        return None;
    }
    let (columns, _) = crossterm::terminal::size().ok()?;
    (columns > 0).then_some(columns.into())
}
