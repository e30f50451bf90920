//! `arena merge`.

use std::path::PathBuf;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_lab::store::{Results, Shard, Shards};
use arena_lab::tasks::{self, TaskContext};

use crate::cli::console::Console;
use crate::cli::flags::output::OutputArgs;
use crate::cli::flags::rows::RowArgs;
use crate::cli::flags::wildcards;
use crate::cli::outcome::print_outcome;

/// Join the shards of a run, and print its summary
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arena merge results/snake --out results/snake   Shards in their default folders
  arena merge part0 part1 part2 --out whole")]
pub(crate) struct Args {
    /// The shards' folders, or a run's folder that holds them in shards/
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Save the whole run to this folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Show no notes
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    rows: RowArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let rows = self.rows.options()?;
        let shards = Shards::check(catalogue, &wildcards::expand(&self.folders))?;
        let unplayed = Results::unplayed(shards.plan.clone(), Shard::WHOLE);
        let output = self.output.options().open_for_runs(&[unplayed], &rows)?;

        let mut console = Console::new(self.quiet);
        let mut context = TaskContext::new(catalogue, &mut console);
        let outcome = tasks::merge(&shards, &self.out, &mut context)?;
        console.clear();
        print_outcome(outcome, &rows, output, catalogue, 0)
    }
}
