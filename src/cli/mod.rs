//! The command line: flags, where output goes, and exit codes.

mod commands;
mod console;
mod flags;
mod help;
mod outcome;
mod python;
mod saved_runs;
mod signals;
mod stdout;

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::Arc;

use arena_core::model::{Error, STACK_BYTES, rules_failure};
use clap::FromArgMatches;
use commands::{Command, pbrain};

use crate::Catalogue;

/// Runs the whole command line on this process's arguments, with the given games and agents.
pub fn main(catalogue: Catalogue) -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    let loader = Arc::new(python::MissingLoader::default());
    let result = execute(parse(&arguments), catalogue.with_loader(loader.clone()));

    let handed_over = result.as_ref().err().and_then(|_| loader.hand_over(&arguments));
    ExitCode::from(handed_over.unwrap_or_else(|| report(result)))
}

/// Like [`main`] for these arguments, of which the first names the program. Returns the exit code.
pub fn run(catalogue: Catalogue, arguments: Vec<OsString>) -> u8 {
    report(execute(parse(&arguments), catalogue))
}

fn parse(arguments: &[OsString]) -> Command {
    let matches =
        help::grouped().get_matches_from(pbrain::with_implied_command(arguments.to_vec()));
    Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

/// Prints any error, and returns the exit code.
fn report(result: Result<(), Error>) -> u8 {
    let Err(error) = result else { return 0 };
    let code = match &error {
        _ if outcome::is_closed_pipe(&error) => return 0,
        Error::Interrupted => return signals::INTERRUPTED,
        Error::Usage(_) => 2,
        _ => 1,
    };
    console::say("error", &error.to_string());
    code
}

/// Runs a command on a thread with a stack for deep searches, while this one watches for signals.
fn execute(command: Command, catalogue: Catalogue) -> Result<(), Error> {
    signals::install();
    // The thread's end of the channel closes when it ends, even by a panic.
    let (alive, running) = std::sync::mpsc::channel();
    let builder = std::thread::Builder::new().name("arena".to_owned()).stack_size(STACK_BYTES);
    let spawned = builder.spawn(move || {
        let _alive = alive;
        rules_failure::catch(|| command.execute(&catalogue))?
    });
    let thread =
        spawned.map_err(|error| Error::Failed(format!("cannot start a thread: {error}")))?;

    signals::supervise(&running);
    thread.join().map_err(|_| Error::Failed("arena panicked; please report this".to_owned()))?
}
