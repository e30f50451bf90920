//! The commands, in a file each, and in the groups of `--help`.

mod improve;
mod inspect;
mod measure;
mod other;
mod write;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use clap::Parser;
use improve::{train, tune};
use inspect::{analyze, play, replay, review};
use measure::{compare, grade, merge, report, run};
pub(super) use other::pbrain;
use other::{manual, schema};
use write::{check, init, list, mazes, openings};

/// Fast, repeatable game-AI experiments: Snake, Pac-Man, Gomoku, tic-tac-toe and Dou Dizhu
#[derive(Parser)]
#[command(
    name = "arena",
    version,
    max_term_width = 100,
    after_help = "\
A spec is a TOML file that names a game, its set-up and some agents. A cell is one agent, with any
opponent, under one set-up. It is one row of the table.

Examples:
  arena init snake_10x10 -o snake.toml   Start from a bundled experiment
  arena run snake.toml                   Play it, and print the table
  arena list pacman                      See a game's agents and parameters

It exits with 1 after a failure or an agent's fault, 2 after bad input, and 130 if interrupted."
)]
pub(super) enum Command {
    Run(run::Args),
    Check(check::Args),
    Init(init::Args),
    List(list::Args),
    Analyze(analyze::Args),
    Report(report::Args),
    Compare(compare::Args),
    Grade(grade::Args),
    Merge(merge::Args),
    Replay(replay::Args),
    Review(review::Args),
    Play(play::Args),
    Tune(tune::Args),
    Train(train::Args),
    Mazes(mazes::Args),
    Openings(openings::Args),
    Pbrain(pbrain::Args),
    Schema(schema::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        match self {
            Self::Run(args) => args.execute(catalogue),
            Self::Check(args) => args.execute(catalogue),
            Self::Init(args) => args.execute(catalogue),
            Self::List(args) => args.execute(catalogue),
            Self::Analyze(args) => args.execute(catalogue),
            Self::Report(args) => args.execute(catalogue),
            Self::Compare(args) => args.execute(catalogue),
            Self::Grade(args) => args.execute(catalogue),
            Self::Merge(args) => args.execute(catalogue),
            Self::Replay(args) => args.execute(catalogue),
            Self::Review(args) => args.execute(catalogue),
            Self::Play(args) => args.execute(catalogue),
            Self::Tune(args) => args.execute(catalogue),
            Self::Train(args) => args.execute(catalogue),
            Self::Mazes(args) => args.execute(),
            Self::Openings(args) => args.execute(),
            Self::Pbrain(args) => args.execute(catalogue),
            Self::Schema(args) => args.execute(catalogue),
            Self::Completions(args) => args.execute(),
            Self::Man(args) => args.execute(),
        }
    }
}
