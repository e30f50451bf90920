//! `arena report`.

use std::path::PathBuf;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_core::text::shell;
use arena_lab::tasks::TaskContext;

use crate::cli::console::Console;
use crate::cli::flags::output::OutputArgs;
use crate::cli::flags::rows::RowArgs;
use crate::cli::flags::wildcards;
use crate::cli::saved_runs;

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
        let folders = wildcards::expand(&self.folders);
        let runs = saved_runs::load_all(&folders)?;
        let unmeasured = runs.iter().zip(&folders).find(|(run, _)| !run.plan.cost);
        if self.cost
            && let Some((_, folder)) = unmeasured
        {
            let folder = folder.to_string_lossy();
            return Err(Error::Usage(format!(
                "{folder} was played without --cost; to measure it: arena run {} --cost",
                shell::quote(&folder)
            )));
        }

        let output = self.output.options().open_for_runs(&runs, &rows)?;
        let mut console = Console::new(self.quiet);
        output.write_runs(&runs, &rows, &mut TaskContext::new(catalogue, &mut console))
    }
}
