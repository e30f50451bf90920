//! The command line: flags, where output goes, and exit codes.

mod analyze;
mod check;
mod compare;
mod console;
mod init;
mod list;
mod manual;
mod mazes;
mod merge;
mod output;
mod pbrain;
mod play;
mod replay;
mod report;
mod run;
mod schema;
mod signals;
mod slurm;
mod specs;
mod train;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

use crate::games::Catalogue;
use crate::model::Error;

/// Searches recurse, and the main thread's stack is small on Windows.
const STACK_BYTES: usize = 64 << 20;

/// Fast, repeatable game-AI experiments: Snake, Pac-Man, Gomoku, tic-tac-toe and Dou Dizhu
#[derive(Parser)]
#[command(
    name = "arena",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  arena init snake_10x10 > snake.toml    Start from a bundled experiment
  arena run snake.toml                   Play it, and print the table
  arena list pacman                      See a game's agents and parameters

It exits with 1 after a failure or an agent's fault, 2 after bad input, and 130 if interrupted."
)]
enum Command {
    Run(run::Args),
    Check(check::Args),
    Init(init::Args),
    List(list::Args),
    Analyze(analyze::Args),
    Report(report::Args),
    Compare(compare::Args),
    Merge(merge::Args),
    Replay(replay::Args),
    Play(play::Args),
    Train(train::Args),
    Mazes(mazes::Args),
    Pbrain(pbrain::Args),
    Schema(schema::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        match self {
            Self::Run(args) => args.execute(catalogue),
            Self::Check(args) => args.execute(catalogue),
            Self::Init(args) => args.execute(catalogue),
            Self::List(args) => args.execute(catalogue),
            Self::Analyze(args) => args.execute(catalogue),
            Self::Report(args) => args.execute(catalogue),
            Self::Compare(args) => args.execute(),
            Self::Merge(args) => args.execute(catalogue),
            Self::Replay(args) => args.execute(catalogue),
            Self::Play(args) => args.execute(catalogue),
            Self::Train(args) => args.execute(catalogue),
            Self::Mazes(args) => args.execute(),
            Self::Pbrain(args) => args.execute(catalogue),
            Self::Schema(args) => args.execute(catalogue),
            Self::Completions(args) => args.execute(),
            Self::Man(args) => args.execute(),
        }
    }
}

/// Runs the whole command line on this process's arguments, with the given games and agents.
pub fn main(catalogue: Catalogue) -> ExitCode {
    let command = Command::parse_from(pbrain::implied(std::env::args_os().collect()));
    let thread = std::thread::Builder::new().name("arena".to_owned()).stack_size(STACK_BYTES);
    let result = match thread.spawn(move || command.execute(&catalogue)) {
        Ok(thread) => thread.join().unwrap_or_else(|_| {
            Err(Error::Failed("arena panicked; please report this".to_owned()))
        }),
        Err(error) => Err(Error::Failed(format!("cannot start a thread: {error}"))),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    let code = match &error {
        Error::Output(error) if error.kind() == ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Error::Interrupted => return ExitCode::from(signals::INTERRUPTED),
        Error::Usage(_) => 2,
        _ => 1,
    };
    console::say("error", &error.to_string());
    ExitCode::from(code)
}
