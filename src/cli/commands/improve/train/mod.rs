//! `arena train`: one subcommand for each game that has something to learn.

mod doudizhu;
mod gomoku;
mod qlearning;
mod setting;
mod tictactoe;

use std::path::{Path, PathBuf};

use arena_core::catalogue::Catalogue;
use arena_core::model::{Error, Listener};
use arena_lab::spec::Override;
use arena_lab::tasks::{self, TaskContext, TrainOptions};
use arena_report::export::Exporter;
use arena_report::output::Destination;
use clap::Parser;

use crate::cli::console::{self, Console};
use crate::cli::flags::output::file_path;
use crate::cli::flags::specs::parse_overrides;
use crate::cli::outcome::how_to_resume;
use crate::cli::signals::Interrupt;
use crate::cli::stdout::{print, print_report};

/// Train a policy, and save it for agents to play
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arena train pacman --episodes 50 -o policy.json
  arena train tictactoe -o policy.json
  arena train doudizhu qlearning -o policy.json
  arena train connect4.py:ConnectFour    `qlearning` in a game of your own
  arena train gomoku --help              Each game has flags and examples of its own")]
pub(crate) struct Args {
    #[command(subcommand)]
    game: GameArgs,
    /// Go on with an interrupted training, from the FILE.checkpoint beside its -o FILE
    #[arg(long, global = true)]
    resume: bool,
}

#[derive(clap::Subcommand)]
enum GameArgs {
    #[command(alias = "tic-tac-toe", after_help = tictactoe::EXAMPLES)]
    Tictactoe(OrQLearning<tictactoe::Args>),
    /// Train `qlearning` in Pac-Man, and print its weights
    #[command(alias = "pac-man", after_help = qlearning::EXAMPLES)]
    Pacman(qlearning::Args),
    /// Train `qlearning` in Snake, and print its weights
    #[command(after_help = qlearning::EXAMPLES)]
    Snake(qlearning::Args),
    Gomoku(OrQLearning<gomoku::Args>),
    Doudizhu(OrQLearning<doudizhu::Args>),
    #[command(external_subcommand)]
    Other(Vec<String>),
}

/// Train `qlearning` in a game of your own, and print its weights
#[derive(clap::Parser)]
#[command(bin_name = "arena train GAME")]
struct OtherGame {
    #[command(flatten)]
    args: qlearning::Args,
}

// The flags for a game's own learner, or else `qlearning` with its flags. A doc comment would
// replace the help of the former.
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(subcommand_value_name = "AGENT", subcommand_help_heading = "Other agents")]
#[command(disable_help_subcommand = true)]
struct OrQLearning<A: clap::Args> {
    #[command(flatten)]
    own: A,
    #[command(subcommand)]
    other: Option<OtherLearner>,
}

#[derive(clap::Subcommand)]
enum OtherLearner {
    /// Train `qlearning`, and print its weights
    #[command(after_help = qlearning::EXAMPLES)]
    Qlearning(qlearning::Args),
}

impl<A: clap::Args> OrQLearning<A> {
    fn request(self, game: &str, own: fn(A) -> Result<Request, Error>) -> Result<Request, Error> {
        match self.other {
            Some(OtherLearner::Qlearning(args)) => args.request(game),
            None => own(self.own),
        }
    }
}

/// What a game's flags ask for.
struct Request {
    options: TrainOptions,
    output: Option<PathBuf>,
    /// How to print what was learned.
    format: Option<&'static Exporter>,
    quiet: bool,
    /// Says that the file at a path was written.
    saved_note: fn(&str) -> String,
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let request = match self.game {
            GameArgs::Tictactoe(args) => args.request("tictactoe", tictactoe::Args::request)?,
            GameArgs::Pacman(args) => args.request("pacman")?,
            GameArgs::Snake(args) => args.request("snake")?,
            GameArgs::Gomoku(args) => args.request("gomoku", |args| Ok(args.request()))?,
            GameArgs::Doudizhu(args) => args.request("doudizhu", doudizhu::Args::request)?,
            GameArgs::Other(words) => OtherGame::parse_from(&words).args.request(&words[0])?,
        };
        request.execute(self.resume, catalogue)
    }
}

impl Request {
    fn execute(self, resume: bool, catalogue: &Catalogue) -> Result<(), Error> {
        let path = file_path(&self.output);
        let checkpoint = path.and_then(checkpoint_beside);
        if resume && checkpoint.is_none() {
            let message = "--resume needs the -o FILE of the interrupted training";
            return Err(Error::Usage(message.to_owned()));
        }
        let options = TrainOptions { checkpoint: checkpoint.clone(), resume, ..self.options };

        let interrupt = Interrupt::catch();
        let file = path.map(Destination::file).transpose()?;
        let mut console = Console::new(self.quiet);
        let mut context = TaskContext::new(catalogue, &mut console);
        context.cancel = interrupt.flag();
        let trained = tasks::train(&options, &mut context);
        if let (Err(Error::Interrupted), Some(path)) = (&trained, &checkpoint)
            && path.exists()
        {
            let kept = format!("the work so far is in {}; {}", path.display(), how_to_resume());
            console::say("interrupted", &kept);
        }
        let trained = trained?;

        if let (Some(file), Some(path)) = (file, path) {
            file.write_text(trained.file())?;
            if let Some(checkpoint) = checkpoint {
                // A short training has saved none.
                let _ = std::fs::remove_file(checkpoint);
            }
            console.note(&(self.saved_note)(&path.to_string_lossy()));
        } else if self.output.is_some() {
            // The file takes standard output, and the table would spoil it.
            return print(trained.file());
        } else {
            console.note("the policy is not saved; -o FILE saves it");
        }
        match trained.report() {
            Some(report) => print_report(&report, self.format),
            None => Ok(()),
        }
    }
}

/// It lies beside the real file, as /dev/stdout is a link. A device or a pipe has none.
fn checkpoint_beside(output: &Path) -> Option<PathBuf> {
    if output.exists() && !output.is_file() {
        return None;
    }
    let file = if output.is_symlink() { output.canonicalize().ok()? } else { output.to_owned() };
    Some(file.with_added_extension("checkpoint"))
}

/// The values of `--set`, and then those `flags` that were given, as changes to the agent's
/// parameters of the same names.
fn agent_overrides(
    set: &[String],
    flags: &[(&str, &Option<String>)],
) -> Result<Vec<Override>, Error> {
    let mut overrides = parse_overrides(set)?;
    for (key, value) in flags {
        if let Some(value) = value {
            let flag = format!("--{} {value}", key.replace('_', "-"));
            overrides.push(Override::from_flag(&flag, &format!("agent.{key}={value}"))?);
        }
    }
    Ok(overrides)
}

fn weights_note(path: &str) -> String {
    format!("saved the weights to {path}")
}
