//! `arena compare`.

use std::path::PathBuf;

use super::console;
use super::output::OutputArgs;
use crate::model::Error;
use crate::report::{self, Selection};

/// Test whether cells, or two runs, really differ, game by game
#[derive(clap::Args)]
#[command(after_help = "\
Within one run, it compares the cells that differ in just one of agent, opponent and set-up. Between \
two runs, it compares each cell with its like.

Examples:
  arena compare results/snake
  arena compare results/pacman --baseline 0 --value completion_rate
  arena compare results/before results/after")]
pub(super) struct Args {
    /// One saved run, or two
    #[arg(value_name = "DIR", required = true, num_args = 1..=2)]
    folders: Vec<PathBuf>,
    /// Compare just these cells, each with each
    #[arg(long, value_name = "C,C", value_delimiter = ',')]
    cells: Vec<usize>,
    /// Compare every other cell with this one, of the first run
    #[arg(long, value_name = "C")]
    baseline: Option<usize>,
    /// The figures to compare [default: the headline ones]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    value: Vec<String>,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn execute(self) -> Result<(), Error> {
        let output = self.output.open()?;
        let runs = super::report::load(&self.folders)?;
        let pairs = Selection { cells: self.cells, baseline: self.baseline }.pairs(&runs)?;
        if runs.iter().any(|results| results.plan.seed != runs[0].plan.seed) {
            console::say(
                "note",
                "the runs have different seeds, so pairing gains nothing; one seed tells smaller differences",
            );
        }
        let report = report::compare(&pairs, &self.value)?;
        output.write(&report)
    }
}
