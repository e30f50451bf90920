//! `arena tune`.

use std::path::PathBuf;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_lab::tasks::{self, Listener, SpecSource, TuneOptions, Tuned};
use arena_report::export;
use arena_report::output::{Output, TunedSpecFile};
use arena_report::pages::tuning_page;

use crate::cli::console::{self, Console};
use crate::cli::flags::output::{self, OutputArgs};
use crate::cli::flags::specs::SpecArgs;
use crate::cli::flags::work::WorkArgs;
use crate::cli::outcome::how_to_resume;
use crate::cli::signals::Interrupt;

/// Search for an agent's best parameters, and test them on fresh games
#[derive(clap::Args)]
#[command(
    mut_arg("paths", |paths| paths.num_args(1).action(clap::ArgAction::Set).help("A spec with one agent and [tune.ranges]")),
    mut_arg("runs", |runs| runs.help("Fresh games on which the winner is tested, in place of the spec's")),
    after_help = "\
The spec says what may change:
  [tune]
  games = 20000
  [tune.ranges]
  food_weight = { from = 0.1, to = 100, log = true }
  distance = [\"manhattan\", \"maze\"]

Examples:
  arena tune hunter.toml                      Print the start and the winner, with a verdict
  arena tune hunter.toml --write best.toml    Save the spec with the tuned values
  arena tune hunter.toml -o tuning.html       See the search, and which keys matter"
)]
#[command(mut_arg("format", output::with_page))]
pub(crate) struct Args {
    #[command(flatten)]
    specs: SpecArgs,
    /// The search's budget of games, in place of the spec's
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    games: Option<u64>,
    /// Save the spec with the tuned values to this file
    #[arg(long, value_name = "FILE")]
    write: Option<PathBuf>,
    /// Save to this folder [default: results/NAME-tune]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let mut console = Console::new(self.work.quiet);
        let [path] = &self.specs.paths[..] else {
            return Err(Error::Usage("one spec is tuned at a time; name just one".to_owned()));
        };
        let source = SpecSource::Path(path.clone());
        let changes = self.specs.options()?;
        let tuning = tasks::plan_tuning(catalogue, &source, &changes, self.games, &mut console)?;

        let interrupt = Interrupt::catch();
        let output = self.output.options().open_for_table_or_page()?;
        output.check_headings(Tuned::columns(&tuning))?;
        let spec_file = match &self.write {
            Some(target) => Some(TunedSpecFile::open(target, &tuning, catalogue)?),
            None => None,
        };

        let save_to = self.work.save_to(self.out.clone());
        let options = TuneOptions { save_to, resume: self.work.resume };
        let mut context = self.work.context(catalogue, &mut console, &interrupt);
        let tuned = tasks::tune(&tuning, &options, &mut context);
        console.clear();
        if interrupt.happened() {
            let next = if self.work.no_save { "nothing is kept" } else { &how_to_resume() };
            console::say("interrupted", next);
            return Err(Error::Interrupted);
        }
        drop(interrupt);

        let tuned = tuned?;
        if let Some(file) = spec_file {
            file.write(&tuning.spec_with(&tuned.values)?)?;
        }
        if let Some(folder) = &tuned.folder {
            console.note(&format!("saved to {}", folder.display()));
        }
        if tuned.test.is_complete() {
            self.print(&tuned, output, &mut console)?;
        }
        tuned.test.check()
    }

    fn print(&self, tuned: &Tuned, output: Output, console: &mut Console) -> Result<(), Error> {
        let gain = tuned.gain()?;
        // A table on the terminal has the verdict below it.
        if output.format != &export::TEXT {
            console.note(&gain.sentence());
        }
        if let Some(path) = self.write.as_ref().filter(|_| !gain.is_significant()) {
            console.note(&format!("{} has the tuned values, which showed no gain", path.display()));
        }

        output.write_report_or_page(&tuned.report(&gain)?, |wording| tuning_page(tuned, wording))
    }
}
