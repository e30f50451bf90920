//! `arena tune`.

use std::path::{Path, PathBuf};

use arena_core::catalogue::Catalogue;
use arena_core::model::{Error, digest};
use arena_lab::spec::{Source, Tuning};
use arena_lab::store::{self, AtomicFile, Folder};
use arena_lab::tasks::{Listener, Tuned, Tuner};
use arena_report::export::Format;
use arena_report::pages::TuningReport;

use super::run::resume_command;
use crate::cli::console::{self, Console};
use crate::cli::output::{self, OutputArgs};
use crate::cli::signals::Interrupt;
use crate::cli::specs::SpecArgs;
use crate::cli::work::WorkArgs;

/// Opens a spec that `--write` made. The digest of the rest follows, which shows a later edit.
const MARK: &str = "# Tuned by arena: ";

/// Search for an agent's best parameters, and test them on fresh games
#[derive(clap::Args)]
#[command(
    mut_arg("paths", |paths| paths.num_args(1).action(clap::ArgAction::Set).help("A spec with one agent and [tune.ranges]")),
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
        let tuning =
            Tuning::read(catalogue, Source::read(path)?, self.specs.options()?, self.games)?;
        tuning.start.notes.iter().for_each(|note| console.note(note));

        let interrupt = Interrupt::catch();
        let output = self.output.open_for_page()?;
        let spec_file =
            self.write.as_deref().map(|to| open_spec(to, path, &mut console)).transpose()?;
        let usual = Path::new("results").join(format!("{}-tune", tuning.start.name));
        let place = (!self.work.no_save).then(|| self.out.unwrap_or(usual));
        let folder = place.as_deref().map(Folder::lock).transpose()?;

        let threads = self.work.threads();
        let tuner =
            Tuner { catalogue, threads, resume: self.work.resume, cancel: interrupt.flag() };
        let tuned = tuner.tune(&tuning, folder, &mut console);
        console.clear();
        if interrupt.happened() {
            let next = format!("to go on:\n  {}", resume_command());
            console::say("interrupted", if self.work.no_save { "nothing is kept" } else { &next });
            return Err(Error::Interrupted);
        }

        let Tuned { values, run, search } = tuned?;
        drop(interrupt);
        if let Some(file) = spec_file {
            let text = tuning.spec_with(&values)?;
            file.write(|out| Ok(write!(out, "{MARK}{}\n{text}", digest(text.as_bytes()))?))?;
        }
        place.inspect(|place| console.note(&format!("saved to {}", place.display())));

        if !run.is_complete() {
            return run.check();
        }

        let report = TuningReport::new(&run.results, &search)?;
        if !matches!(output.format, Format::Table) {
            console.note(&report.verdict());
        }
        if let Some(path) = self.write.filter(|_| !report.shows_gain()) {
            console.note(&format!("{} has the tuned values, which showed no gain", path.display()));
        }
        match output.format {
            Format::Html => output.write_page(&report.page()?)?,
            _ => output.write(&report.table()?)?,
        }
        run.check()
    }
}

/// Fails before the search if the tuned spec could not be written, or would replace a person's.
fn open_spec(path: &Path, spec: &Path, console: &mut Console) -> Result<AtomicFile, Error> {
    let is_untouched = |text: String| {
        let marked = text.strip_prefix(MARK).and_then(|rest| rest.split_once('\n'));
        marked.is_some_and(|(saved, rest)| saved == digest(rest.as_bytes()))
    };
    if path.is_file() && !std::fs::read_to_string(path).is_ok_and(is_untouched)
        || store::is_part_of_run(path)
    {
        let path = path.display();
        return Err(Error::Usage(format!("--write would replace {path}; name a new file")));
    }

    let folder = |file: &Path| Some(std::path::absolute(file).ok()?.parent()?.to_owned());
    if folder(path) != folder(spec) {
        console.note("the tuned spec goes to another folder, where its paths may need mending");
    }
    AtomicFile::create(path)
}
