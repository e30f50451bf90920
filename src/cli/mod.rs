//! The command line: flags, where output goes, and exit codes.

mod commands;
mod console;
mod export;
mod flags;
mod help;
mod outcome;
mod saved_runs;
mod signals;
mod stdout;

use std::ffi::OsString;
use std::process::ExitCode;

use arena_core::model::{Error, STACK_BYTES};
use clap::FromArgMatches;
use commands::{Command, pbrain};
pub use export::export;

use crate::Catalogue;

/// Runs the whole command line on this process's arguments, with the given games and agents.
pub fn main(catalogue: Catalogue) -> ExitCode {
    ExitCode::from(run(catalogue, std::env::args_os().collect()))
}

/// Like [`main`] for these arguments, of which the first names the program. Returns the exit code.
pub fn run(catalogue: Catalogue, arguments: Vec<OsString>) -> u8 {
    let matches = help::grouped().get_matches_from(pbrain::implied(arguments));
    let command = Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let thread = std::thread::Builder::new().name("arena".to_owned()).stack_size(STACK_BYTES);
    let (alive, running) = std::sync::mpsc::channel();
    let execute = move || {
        let _alive = alive;
        command.execute(&catalogue)
    };

    signals::install();
    let result = match thread.spawn(execute) {
        Ok(thread) => {
            signals::supervise(&running);
            let panicked = || Error::Failed("arena panicked; please report this".to_owned());
            thread.join().unwrap_or_else(|_| Err(panicked()))
        }
        Err(error) => Err(Error::Failed(format!("cannot start a thread: {error}"))),
    };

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
