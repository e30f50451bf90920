//! `arena compare`.

use std::path::PathBuf;

use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::analysis::compare::{self, Selection};
use arena_lab::analysis::tables::comparison::comparison;
use arena_lab::analysis::{RowOptions, arrange};

use crate::cli::console;
use crate::cli::output::{self, OutputArgs};
use crate::cli::rows::ChoiceArgs;

/// Test whether cells, or two runs, really differ, game by game
#[derive(clap::Args)]
#[command(after_help = "\
Within one run, it compares the cells that differ in just one of agent, opponent and set-up. Between \
two runs, it compares each cell with its like.

Examples:
  arena compare results/snake
  arena compare results/pacman --baseline 0 --value completion_rate
  arena compare results/learning --over training_seed
  arena compare results/before results/after")]
#[command(mut_arg("format", output::without_charts))]
pub(crate) struct Args {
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
    rows: ChoiceArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn execute(self) -> Result<(), Error> {
        let output = self.output.open()?;
        let runs = super::report::load(&self.folders)?;
        // Pooling and --where choose what is compared; --top and --columns cut the findings.
        let options = self.rows.options();
        let of_sides = RowOptions { top: None, columns: Vec::new(), ..options.clone() };
        let summaries = arrange::summaries(&runs, &of_sides)?;

        let wants_all = self.cells.is_empty() && self.baseline.is_none();
        let pairs = Selection { cells: self.cells, baseline: self.baseline }.pairs(&summaries)?;
        if runs.iter().any(|results| results.plan.seed != runs[0].plan.seed) {
            console::say(
                "note",
                "the runs have different seeds, so pairing gains nothing; one seed tells smaller differences",
            );
        }

        for (side, summary) in summaries.iter().enumerate().filter(|_| wants_all && runs.len() == 2)
        {
            let is_paired = |cell: &usize| pairs.iter().any(|pair| pair[side].cell == *cell);
            let left: Vec<_> =
                summary.rows.iter().map(|row| row.cell).filter(|cell| !is_paired(cell)).collect();
            if !left.is_empty() {
                let cells = words::numbered(if summary.pooled { "row" } else { "cell" }, &left);
                let folder = self.folders[side].display();
                console::say(
                    "note",
                    &format!(
                        "left out, as the other run has none like it: {cells} of {folder}; see --baseline"
                    ),
                );
            }
        }

        let findings = compare::findings(&pairs, &self.value)?;
        output.write(&comparison(&findings, &summaries, &options)?)
    }
}
