//! Printing what came of a run, and how to go on if it was cut short.

use std::io::ErrorKind;
use std::path::Path;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_core::text::{shell, words};
use arena_lab::analysis::RowOptions;
use arena_lab::tasks::{self, Detail, RunOutcome, TaskContext};
use arena_report::output::Output;
use itertools::Itertools;

use super::console::{self, Console};
use super::python;
use super::stdout::print_report;

/// Prints as much as there is time for, and returns how the run ended.
pub(super) fn print_outcome(
    mut outcome: RunOutcome,
    rows: &RowOptions,
    output: Output,
    catalogue: &Catalogue,
    threads: usize,
) -> Result<(), Error> {
    match &outcome.detail {
        Detail::Full => {
            let mut console = Console::new(false);
            let mut context = TaskContext { threads, ..TaskContext::new(catalogue, &mut console) };
            let printed = output.write_outcome(&mut outcome, rows, &mut context);
            if outcome.failure.is_none() {
                ignore_closed_pipe(printed)?;
                return tasks::check_faults(&outcome.runs);
            }
        }
        Detail::PlainSummary => print_plain_summary(&mut outcome)?,
        Detail::SavedSummary(file) => {
            console::say("warning", &format!("so long a table is only in {}", file.display()));
        }
    }

    let failure = outcome.failure.take().unwrap_or(Error::Interrupted);
    let kind = if matches!(failure, Error::Interrupted) { "interrupted" } else { "stopped" };
    console::say(kind, &describe_progress(&outcome));
    Err(failure)
}

/// Whether the reader of the output has left, as `head` does.
pub(super) fn is_closed_pipe(error: &Error) -> bool {
    matches!(error, Error::Output(error) if error.kind() == ErrorKind::BrokenPipe)
}

/// For a command whose exit code still has something to tell a script, such as an agent's faults.
pub(super) fn ignore_closed_pipe(printed: Result<(), Error>) -> Result<(), Error> {
    match printed {
        Err(error) if is_closed_pipe(&error) => Ok(()),
        other => other,
    }
}

/// This command line, with `--resume`.
pub(super) fn how_to_resume() -> String {
    let mut words = python::command_line();
    if !words.iter().any(|word| word == "--resume") {
        let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
        words.insert(end, "--resume".to_owned());
    }
    if cfg!(windows) && shell::quote(&words[0]) != words[0] {
        // PowerShell passes the program's whole path, but runs none that is in quotes.
        words[0] = Path::new(&words[0]).file_stem().unwrap_or_default().display().to_string();
    }
    format!("to go on:\n  {}", words.iter().map(|word| shell::quote(word)).join(" "))
}

fn print_plain_summary(outcome: &mut RunOutcome) -> Result<(), Error> {
    // The terminal may be gone.
    let _ = print_report(&outcome.take_summary()?, None);

    let mut warning =
        "the report asked for would take long, so this is the plain summary".to_owned();
    if let Some(folder) = outcome.folders.first() {
        let folder = folder.to_string_lossy();
        warning += &format!("; `arena report {}` takes the same flags", shell::quote(&folder));
    }
    console::say("warning", &warning);
    Ok(())
}

/// How far the run came, and how to go on.
fn describe_progress(outcome: &RunOutcome) -> String {
    let cells = outcome.runs.iter().flat_map(|results| &results.cells);
    let total = words::counted(cells.map(|progress| progress.expected_games()).sum(), "game");
    let done = words::grouped(outcome.game_count());
    let state = if outcome.is_complete() { "complete" } else { "partial" };
    let is_saved = !outcome.folders.is_empty();
    let next = if is_saved { &how_to_resume() } else { "with --no-save none are kept" };
    format!("the table is {state}, with {done} of {total}; {next}")
}
