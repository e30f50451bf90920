//! `arena merge`.

use std::path::PathBuf;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_lab::store::{Folder, Results, Shard, Shards};
use arena_lab::tasks::{self, Listener};

use super::run::conclude;
use crate::cli::console::Console;
use crate::cli::output::{OutputArgs, RowArgs};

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
    options: RowArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let mut console = Console::new(self.quiet);
        let shards = Shards::check(catalogue, &self.folders)?;
        let options = self.options.options();
        let output = self
            .output
            .open_for(&[Results::unplayed(shards.plan.clone(), Shard::WHOLE)], &options)?;
        let results = tasks::merge(&shards, &mut Folder::lock(&self.out)?, &mut console)?;
        console.note(&format!("saved to {}", self.out.display()));
        conclude(&[results], &options, output, catalogue, None, true)
    }
}
