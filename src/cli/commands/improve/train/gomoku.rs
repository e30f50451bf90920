//! `arena train gomoku`.

use std::path::PathBuf;

use arena_core::model::Params;
use arena_games::gomoku::training_settings;
use arena_lab::tasks::TrainOptions;

use super::setting::IntSetting;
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
    #[arg(long, value_name = "N", default_value_t = setting("rounds").default())]
    #[arg(value_parser = setting("rounds").parser())]
    rounds: i64,
    /// Games in the last round; earlier rounds have fewer
    #[arg(long, value_name = "N", default_value_t = setting("games").default())]
    #[arg(value_parser = setting("games").parser())]
    games: i64,
    /// Nodes for each move in the last round; earlier rounds have fewer
    #[arg(long, value_name = "N", default_value_t = setting("training_budget").default())]
    #[arg(value_parser = setting("training_budget").parser())]
    budget: i64,
    /// Seeds the first weights and the games
    #[arg(long, value_name = "N", default_value_t = setting("training_seed").default().cast_unsigned())]
    seed: u64,
    /// Show no progress or notes
    #[arg(short, long)]
    quiet: bool,
}

impl Args {
    pub fn request(self) -> Request {
        let settings = Params::default()
            .with("rounds", self.rounds)
            .with("games", self.games)
            .with("training_budget", self.budget)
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

fn setting(name: &str) -> IntSetting {
    IntSetting::find(training_settings(), name)
}
