//! `arena train gomoku`.

use std::path::PathBuf;

use arena_core::model::Params;
use arena_lab::tasks::TrainOptions;
use clap::value_parser;

use super::{Request, weights_note};

/// Fit the evaluation and the move policy of `expert` to its own games
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arena train gomoku -o weights.txt      The bundled weights, in about six CPU-minutes
  arena train gomoku --games 300 --budget 500 -o quick.txt
  arena run s.toml --set agent.weights=quick.txt")]
pub(super) struct Args {
    /// Save the weights here. An existing file stays as it is until the new one is complete
    #[arg(short, long, value_name = "FILE", required = true)]
    output: Option<PathBuf>,
    /// Rounds of playing and fitting
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=10_000))]
    rounds: u32,
    /// Games in the last round; earlier rounds have fewer
    #[arg(long, value_name = "N", default_value_t = 3000, value_parser = value_parser!(u32).range(1..=20_000))]
    games: u32,
    /// Nodes for each move in the last round; earlier rounds have fewer
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=10_000_000))]
    budget: u32,
    /// Seeds the first weights and the games
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Show no progress or notes
    #[arg(short, long)]
    quiet: bool,
}

impl Args {
    pub fn request(self) -> Request {
        let settings = Params::default()
            .with("rounds", i64::from(self.rounds))
            .with("games", i64::from(self.games))
            .with("training_budget", i64::from(self.budget))
            .with("training_seed", self.seed.cast_signed());
        let options = TrainOptions {
            game: "gomoku".to_owned(),
            agent: "expert".to_owned(),
            settings,
            ..TrainOptions::default()
        };

        let output = self.output;
        Request { options, output, format: None, quiet: self.quiet, saved_note: weights_note }
    }
}
