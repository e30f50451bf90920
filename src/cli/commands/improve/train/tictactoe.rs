//! `arena train tictactoe`.

use std::path::PathBuf;

use arena_core::model::Error;
use arena_lab::tasks::{SpecOptions, TrainOptions};
use arena_report::export::Exporter;

use super::{Request, agent_overrides};
use crate::cli::flags::output::text_format;

pub(super) const EXAMPLES: &str = "\
Examples:
  arena train tictactoe -o policy.json
  arena train tictactoe --episodes 500000 --target best -o policy.json
  arena play tictactoe --opponent td --set agent.policy=policy.json";

/// Train `td` by self-play, and print its exact chances against random and perfect play
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Args {
    /// Save the policy here. An existing file stays as it is until the new one is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Games of self-play [default: 50000]
    #[arg(long, value_name = "N")]
    episodes: Option<String>,
    /// easy, medium or hard: 5,000, 10,000 or 50,000 episodes
    #[arg(long)]
    level: Option<String>,
    /// Seeds the training games [default: 1]
    #[arg(long, visible_alias = "seed", value_name = "N")]
    training_seed: Option<String>,
    /// Learn from the next move's value: the `played` one (the default) or the `best`
    #[arg(long)]
    target: Option<String>,
    /// Set any parameter of `td`, such as agent.learning_rate=0.1
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// How to print the chances [default: a table on a terminal, and CSV in a pipe]
    #[arg(long, ignore_case = true, value_parser = text_format())]
    format: Option<&'static Exporter>,
    /// Show no progress or notes
    #[arg(short, long)]
    quiet: bool,
}

impl Args {
    pub fn request(self) -> Result<Request, Error> {
        let flags = [
            ("episodes", &self.episodes),
            ("level", &self.level),
            ("training_seed", &self.training_seed),
            ("target", &self.target),
        ];
        let overrides = agent_overrides(&self.set, &flags)?;
        let options = TrainOptions {
            game: "tictactoe".to_owned(),
            agent: "td".to_owned(),
            changes: SpecOptions { overrides, ..SpecOptions::default() },
            ..TrainOptions::default()
        };

        let saved_note = |path: &str| format!("saved the policy to {path}");
        let Self { output, format, quiet, .. } = self;
        Ok(Request { options, output, format, quiet, saved_note })
    }
}
