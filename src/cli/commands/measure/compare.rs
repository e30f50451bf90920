//! `arena compare`.

use std::path::PathBuf;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_lab::tasks::{self, CellChoice, CompareOptions, TaskContext};

use crate::cli::console::Console;
use crate::cli::flags::output::{self, OutputArgs};
use crate::cli::flags::rows::SelectionArgs;
use crate::cli::saved_runs;

/// Test whether cells, or two runs, really differ, game by game
#[derive(clap::Args)]
#[command(after_help = "\
Within one run, it compares the cells that differ in just one of agent, opponent and set-up. Between \
two runs, it compares each cell with its like.

Examples:
  arena compare results/snake
  arena compare results/pacman --baseline reflex --value completion_rate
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
    /// Compare every other cell with this one of the first run: a number, or an agent's name
    #[arg(long, value_name = "C")]
    baseline: Option<CellChoice>,
    /// The figures to compare [default: the headline ones]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    value: Vec<String>,
    #[command(flatten)]
    rows: SelectionArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let output = self.output.options().open_for_table()?;
        let runs = saved_runs::load_all(&self.folders)?;
        let options = CompareOptions {
            cells: self.cells,
            baseline: self.baseline,
            figures: self.value,
            rows: self.rows.options(),
        };

        let mut console = Console::new(false);
        let mut context = TaskContext::new(catalogue, &mut console);
        output.write_report(&tasks::compare(&runs, &options, &mut context)?.report)
    }
}
