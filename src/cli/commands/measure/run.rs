//! `arena run`.

use std::path::PathBuf;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_lab::store::{Results, Shard};
use arena_lab::tasks::{self, Listener, RunOptions, SlurmOptions};

use crate::cli::console::Console;
use crate::cli::flags::output::OutputArgs;
use crate::cli::flags::rows::RowArgs;
use crate::cli::flags::slurm::SlurmArgs;
use crate::cli::flags::specs::SpecArgs;
use crate::cli::flags::work::WorkArgs;
use crate::cli::outcome::print_outcome;
use crate::cli::signals::Interrupt;
use crate::cli::stdout::print;

/// Play the games of specs, save them, and print the summary
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arena run snake.toml                           Print the table, and save to results/snake/
  arena run snake.toml --runs 10000 --resume     Add games to that run
  arena run snake.toml --set setup.size=12       Change a key without editing the spec
  arena run pacman.toml --set \"agent.depth=[2,3]\"
  arena run results/snake                        Play a saved run again from its folder
  arena run snake.toml --per-game -o games.csv   One row for each game")]
pub(crate) struct Args {
    #[command(flatten)]
    specs: SpecArgs,
    /// Save to this folder; several specs go into subfolders [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    work: WorkArgs,
    /// Play part I of N, from 0, for `arena merge` [default folder: results/NAME/shards/I-of-N]
    #[arg(long, value_name = "I/N", conflicts_with = "no_save")]
    shard: Option<Shard>,
    #[command(flatten)]
    slurm: SlurmArgs,
    #[command(flatten)]
    rows: RowArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let rows = self.rows.options()?;
        let mut console = Console::new(self.work.quiet);
        let specs = self.specs.plan(catalogue, &mut console)?;
        let array = self.slurm.array(&self.specs, self.work.threads)?;
        let mut options = RunOptions {
            save_to: self.work.save_to(self.out),
            resume: self.work.resume,
            shard: self.shard,
            note_folders: true,
            ..RunOptions::default()
        };

        let interrupt = Interrupt::catch();
        let detach = interrupt.hung_up();
        let mut context = self.work.context(catalogue, &mut console, &interrupt);
        if self.slurm.dry_run
            && let Some(array) = array
        {
            let options = SlurmOptions { run: options, array, detach };
            let Some(script) = tasks::slurm_script(&specs[0], &options, &mut context)? else {
                console.note("every shard is finished, so there is nothing to submit");
                return Ok(());
            };
            return print(&script);
        }

        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let unplayed = specs.iter().map(|spec| Results::unplayed(spec.plan.clone(), shard));
        let output = self.output.options().open_for_runs(&unplayed.collect::<Vec<_>>(), &rows)?;
        options.game_use = output.game_use(&rows);

        let outcome = match array {
            Some(array) => {
                let options = SlurmOptions { run: options, array, detach };
                tasks::run_on_slurm(&specs[0], &options, &mut context)?
            }
            None => tasks::run(&specs, &options, &mut context)?,
        };
        drop(interrupt);
        console.clear();
        print_outcome(outcome, &rows, output, catalogue, self.work.threads())
    }
}
