//! `arena run`.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::analysis::RowOptions;
use arena_lab::spec::Plan;
use arena_lab::store::{self, Folder, Results, Shard};
use arena_lab::table::Report;
use arena_lab::tasks::{self, Cluster, Experiment, Listener, QUICKLY_SUMMED};
use arena_report::export::Format;

use crate::cli::console::{self, Console};
use crate::cli::output::{Output, OutputArgs, RowArgs, print_report};
use crate::cli::signals::Interrupt;
use crate::cli::slurm::SlurmArgs;
use crate::cli::specs::SpecArgs;
use crate::cli::work::WorkArgs;

/// About how many games can be listed in a third of a second.
const QUICKLY_LISTED: u64 = 20_000;
/// The most cells whose table is printed, as well as saved, after Ctrl-C.
const QUICKLY_SHOWN: usize = 2_000;

/// Play the games of specs, save them, and print the summary
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arena run snake.toml                           Print the table, and save to results/snake/
  arena run snake.toml --runs 10000 --resume     Add games to that run
  arena run pacman.toml --set \"agent.depth=[2,3]\"  Sweep without editing it
  arena run results/snake                        Play a saved run again from its folder
  arena run snake.toml --per-game -o games.csv   One row a game")]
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
    options: RowArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let mut console = Console::new(self.work.quiet);
        let plans: Vec<_> =
            self.specs.plan(catalogue, &mut console)?.into_iter().map(Arc::new).collect();
        let paths = self.folders(&plans)?;
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let array = self.slurm.array(&self.specs, self.work.threads)?;
        if (self.shard.is_some() || array.is_some()) && plans.iter().any(|plan| plan.stop.is_some())
        {
            let message = "[stop] needs all games in order, so it cannot be split into shards; remove it and set `runs`";
            return Err(Error::Usage(message.to_owned()));
        }
        let options = self.options.options();
        // A report on no games finds a misspelt column now, and not after the run.
        let mut runs =
            plans.iter().map(|plan| Results::unplayed(plan.clone(), shard)).collect::<Vec<_>>();
        let interrupt = Interrupt::catch();
        let cluster = array.as_ref().map(|array| Cluster {
            catalogue,
            array,
            resume: self.work.resume,
            interrupt: interrupt.flag(),
            hung_up: interrupt.hung_up(),
        });
        if let Some(cluster) = cluster.as_ref().filter(|_| self.slurm.dry_run) {
            return crate::cli::slurm::dry_run(cluster, &plans[0], &paths[0], &mut console);
        }
        let output = self.output.open_for(&runs, &options)?;
        let folders = paths.iter().map(|path| Folder::lock(path));
        let mut folders = folders.collect::<Result<Vec<_>, _>>()?.into_iter();

        let mut failure = None;
        for (index, plan) in plans.into_iter().enumerate() {
            let played = match (&cluster, folders.next()) {
                (Some(cluster), Some(mut folder)) => cluster.run(plan, &mut folder, &mut console),
                (_, folder) => Experiment::of_plan(catalogue, plan)
                    .threads(self.work.threads())
                    .shard(shard)
                    .save_in(folder)
                    .resume(self.work.resume)
                    .keep_games(options.needs_games() || output.format.needs_games())
                    .cancel_on(interrupt.flag())
                    .listener(&mut console)
                    .run()
                    .map(|run| (run.results, run.failure)),
            };
            console.clear();
            match played {
                Ok(played) => (runs[index], failure) = played,
                Err(error) if index == 0 => return Err(error),
                Err(error) => failure = Some(error),
            }
            if failure.is_some() || interrupt.happened() {
                break;
            }
            if let Some(path) = paths.get(index) {
                console.note(&format!("saved to {}", path.display()));
            }
        }
        if failure.is_none() && interrupt.happened() && !runs.iter().all(Results::is_complete) {
            failure = Some(Error::Interrupted);
        }
        let is_in_haste = interrupt.happened();
        drop(interrupt);

        let cells: usize = runs.iter().map(|results| results.cells.len()).sum();
        if let ([path], true) = (&paths[..], is_in_haste && cells > QUICKLY_SHOWN) {
            let file = path.join("summary.csv");
            console::say("warning", &format!("so long a table is only in {}", file.display()));
            return Err(cut_short(&runs, failure.unwrap_or(Error::Interrupted), true));
        }
        if is_in_haste && takes_long(&runs, &options, output.format) {
            runs.iter_mut().for_each(|results| results.journal = None);
            // The terminal may be gone.
            let _ = print_report(&Report::new(&runs, &RowOptions::default())?, None);
            let later = paths.first().map_or(String::new(), |path| {
                let path = path.to_string_lossy();
                format!("; `arena report {}` takes the same flags", shell_words::quote(&path))
            });
            let cause = "the report asked for would take long, so this is the plain summary";
            console::say("warning", &format!("{cause}{later}"));
            return Err(cut_short(
                &runs,
                failure.unwrap_or(Error::Interrupted),
                !self.work.no_save,
            ));
        }

        let output = output.on_threads(self.work.threads());
        conclude(&runs, &options, output, catalogue, failure, !self.work.no_save)
    }

    /// Each plan's folder, or none if nothing is saved.
    fn folders(&self, plans: &[Arc<Plan>]) -> Result<Vec<PathBuf>, Error> {
        let mut paths = Vec::new();
        for (index, plan) in plans.iter().enumerate().filter(|_| !self.work.no_save) {
            if plans[..index]
                .iter()
                .any(|other| other.name.to_lowercase() == plan.name.to_lowercase())
            {
                let name = &plan.name;
                return Err(Error::Usage(format!(
                    "two specs would save to the folder `{name}`; give one another `name`"
                )));
            }

            let usual = match store::run_folder(&self.specs.paths[index]) {
                Some(saved) if self.work.resume => saved.to_owned(),
                _ => Path::new("results").join(&plan.name),
            };
            paths.push(match (&self.out, self.shard) {
                (Some(out), _) if plans.len() == 1 => out.clone(),
                (Some(out), _) => out.join(&plan.name),
                (None, Some(shard)) => shard.folder(&usual),
                (None, None) => usual,
            });
        }

        Ok(paths)
    }
}

/// Whether a report would keep someone waiting who has pressed Ctrl-C.
fn takes_long(runs: &[Results], options: &RowOptions, format: Format) -> bool {
    let games: u64 = runs.iter().map(Results::game_count).sum();

    if options.per_move {
        // Each game would be played again.
        games > 0
    } else if options.per_game || format == Format::Xlsx {
        games > QUICKLY_LISTED
    } else {
        (options.needs_games() || format.needs_games()) && games > QUICKLY_SUMMED
    }
}

/// Prints whatever there is, and then says how the run ended.
pub(super) fn conclude(
    runs: &[Results],
    options: &RowOptions,
    output: Output,
    catalogue: &Catalogue,
    failure: Option<Error>,
    saved: bool,
) -> Result<(), Error> {
    let output = if failure.is_some() { output.hurried() } else { output };
    let printed = output.write_runs(runs, options, catalogue);
    let Some(failure) = failure else {
        // A closed pipe must not hide an agent's faults from a script.
        let is_closed =
            matches!(&printed, Err(Error::Output(error)) if error.kind() == ErrorKind::BrokenPipe);
        return if is_closed { Ok(()) } else { printed }.and(tasks::troubles(runs));
    };
    Err(cut_short(runs, failure, saved))
}

/// Says how far the runs came and how to go on, and hands `failure` back.
fn cut_short(runs: &[Results], failure: Error, saved: bool) -> Error {
    let cells = runs.iter().flat_map(|results| &results.cells);
    let done = words::grouped(runs.iter().map(Results::game_count).sum());
    let all = words::counted(cells.map(|progress| progress.expected_games()).sum(), "game");
    let state = if runs.iter().all(Results::is_complete) { "complete" } else { "partial" };
    let next = if saved {
        format!("to go on:\n  {}", resume_command())
    } else {
        "with --no-save none are kept".to_owned()
    };

    let kind = if matches!(failure, Error::Interrupted) { "interrupted" } else { "stopped" };
    console::say(kind, &format!("the table is {state}, with {done} of {all}; {next}"));
    failure
}

/// This command line, with `--resume`.
pub(super) fn resume_command() -> String {
    let mut words: Vec<_> =
        std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    if !words.iter().any(|word| word == "--resume") {
        let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
        words.insert(end, "--resume".to_owned());
    }
    shell_words::join(words)
}
