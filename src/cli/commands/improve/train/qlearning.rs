//! `arena train pacman`, `arena train snake`, and `arena train GAME qlearning` for the others.

use std::path::PathBuf;

use arena_core::model::Error;
use arena_lab::tasks::{CellChoice, SpecOptions, SpecSource, TrainOptions};
use arena_report::export::Exporter;

use super::{Request, agent_overrides};
use crate::cli::flags::output::text_format;

const AGENT: &str = "qlearning";

pub(super) const EXAMPLES: &str = "\
Examples:
  arena train pacman --set setup.layout=mediumClassic --episodes 50
  arena train snake --episodes 5000 -o policy.json
  arena train gomoku qlearning --set agent.training_opponents=pattern
  arena train pacman mine.toml -o policy.json        Features that a spec gives as formulas";

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Args {
    /// Take the set-up and the `qlearning` agent from this spec
    spec: Option<PathBuf>,
    /// Which of the spec's cells to train, if it has several: a number of `arena check`, or a name
    #[arg(long, value_name = "C", requires = "spec")]
    cell: Option<CellChoice>,
    /// Save the policy here. An existing file stays as it is until the new one is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Games to learn from [default: 1000]
    #[arg(long, value_name = "N")]
    episodes: Option<String>,
    /// What it sees: `table` or `simple`
    #[arg(long)]
    features: Option<String>,
    /// Seeds the training games [default: 1]
    #[arg(long, visible_alias = "seed", value_name = "N")]
    training_seed: Option<String>,
    /// Set any parameter, such as agent.learning_rate=0.1 or setup.layout=smallGrid
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Fail if a maze is not installed, where a bundled one would stand in for it
    #[arg(long)]
    strict_layouts: bool,
    /// How to print what was learned [default: a table on a terminal, and CSV in a pipe]
    #[arg(long, ignore_case = true, value_parser = text_format())]
    format: Option<&'static Exporter>,
    /// Show no progress or notes
    #[arg(short, long)]
    quiet: bool,
}

impl Args {
    pub fn request(self, game: &str) -> Result<Request, Error> {
        let flags = [
            ("episodes", &self.episodes),
            ("features", &self.features),
            ("training_seed", &self.training_seed),
        ];
        let overrides = agent_overrides(&self.set, &flags)?;
        let options = TrainOptions {
            game: game.to_owned(),
            agent: AGENT.to_owned(),
            spec: self.spec.map(SpecSource::Path),
            cell: self.cell,
            changes: SpecOptions {
                overrides,
                strict_layouts: self.strict_layouts,
                ..SpecOptions::default()
            },
            ..TrainOptions::default()
        };

        let Self { output, format, quiet, .. } = self;
        Ok(Request { options, output, format, quiet, saved_note })
    }
}

fn saved_note(path: &str) -> String {
    format!("saved the policy to {path}; `{AGENT}` plays it with policy = '{path}'")
}
