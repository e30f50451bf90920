//! `arena report`.

use std::path::PathBuf;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::runner::Status;
use arena_lab::store::{Results, Shard};

use crate::cli::console;
use crate::cli::output::{OutputArgs, RowArgs};

/// Print saved results in any format
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arena report results/snake --format latex
  arena report results/snake -o snake.html
  arena report results/pacman -o depth.svg --value completion_rate
  arena report results/pacman --pivot depth,ghosts --value avg_score
  arena report results/pacman --by agent --sort completion_rate")]
pub(crate) struct Args {
    /// Folders of saved runs
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Fail unless the runs were played with --cost, whose columns they then have
    #[arg(long)]
    cost: bool,
    #[command(flatten)]
    options: RowArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let runs = load(&self.folders)?;
        self.write(catalogue, &runs)
    }

    pub fn write(self, catalogue: &Catalogue, runs: &[Results]) -> Result<(), Error> {
        let unmeasured = runs.iter().zip(&self.folders).find(|(run, _)| !run.plan.cost);
        if let Some((_, folder)) = unmeasured.filter(|_| self.cost) {
            let folder = folder.to_string_lossy();
            return Err(Error::Usage(format!(
                "{folder} was played without --cost; to measure it: arena run {} --cost",
                shell_words::quote(&folder)
            )));
        }

        let options = self.options.options();
        let unplayed = runs.iter().map(|run| Results::unplayed(run.plan.clone(), run.shard));
        let output = self.output.open_for(&unplayed.collect::<Vec<_>>(), &options)?;
        output.write_runs(runs, &options, catalogue)
    }
}

/// Reads saved runs, and says so if one is not whole.
pub(super) fn load(folders: &[PathBuf]) -> Result<Vec<Results>, Error> {
    let load = |folder: &PathBuf| {
        let results = Results::load(folder)?;
        let folder = folder.display();
        let failed = results.cells_that_are(Status::Failed);
        if !failed.is_empty() {
            console::say(
                "warning",
                &format!("in {folder}, {} could not be played", words::numbered("cell", &failed)),
            );
        }
        if !results.cells_that_are(Status::Partial).is_empty() {
            console::say(
                "warning",
                &format!("{folder} is partial; run its spec with --resume to finish it"),
            );
        } else if results.shard != Shard::WHOLE {
            console::say(
                "note",
                &format!("{folder} is only shard {}; `arena merge` joins shards", results.shard),
            );
        }
        Ok(results)
    };
    folders.iter().map(load).collect()
}
