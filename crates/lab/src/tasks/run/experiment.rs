//! A builder over the `run` task, for one spec.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;

use super::{GameUse, Row, Run, RunOptions};
use crate::spec::Override;
use crate::tasks::{self, Listener, NEVER, SaveTo, SpecOptions, SpecSource, TaskContext};

/// A spec, and how to play it. It prints nothing, and saves only if told where.
///
/// ```
/// use arena::{Catalogue, Experiment};
///
/// let catalogue = Catalogue::standard();
/// let spec = "game = 'snake'\nagents = ['cycle']";
/// let run = Experiment::from_text(&catalogue, spec).set("runs=20").threads(2).run()?;
/// run.check()?;
/// assert_eq!(run.summary()?[0]["completion_rate"].as_number(), Some(1.0));
/// # Ok::<(), arena::Error>(())
/// ```
#[must_use = "nothing is played until `run`"]
pub struct Experiment<'a> {
    catalogue: &'a Catalogue,
    source: SpecSource,
    changes: Vec<String>,
    strict_layouts: bool,
    cost: bool,
    no_sandbox: bool,
    threads: usize,
    save_to: SaveTo,
    resume: bool,
    keep_games: bool,
    cancel: &'a AtomicBool,
    listener: Option<&'a mut dyn Listener>,
}

impl<'a> Experiment<'a> {
    /// The spec in a file, or the saved run in a folder, to be played again.
    pub fn from_file(catalogue: &'a Catalogue, path: impl Into<PathBuf>) -> Self {
        Self::new(catalogue, SpecSource::Path(path.into()))
    }

    /// The spec with this text. Paths in it are relative to the working folder.
    pub fn from_text(catalogue: &'a Catalogue, text: impl Into<String>) -> Self {
        Self::new(catalogue, SpecSource::Text(text.into()))
    }

    fn new(catalogue: &'a Catalogue, source: SpecSource) -> Self {
        Self {
            catalogue,
            source,
            changes: Vec::new(),
            strict_layouts: false,
            cost: false,
            no_sandbox: false,
            threads: 0,
            save_to: SaveTo::Nowhere,
            resume: false,
            keep_games: false,
            cancel: &NEVER,
            listener: None,
        }
    }

    /// Changes a key as `--set` does: `runs=1000`, `setup.size=12` or `agent.depth=[2,3]`.
    pub fn set(mut self, change: impl Into<String>) -> Self {
        self.changes.push(change.into());
        self
    }

    /// Refuses to play a stand-in for a maze that is not installed.
    pub fn strict_layouts(self, strict_layouts: bool) -> Self {
        Self { strict_layouts, ..self }
    }

    /// Measures the time and the nodes of each move, as `--cost` does.
    pub fn cost(self, cost: bool) -> Self {
        Self { cost, ..self }
    }

    /// Runs the agents that `each` finds with your own rights, as `--no-sandbox` does.
    pub fn no_sandbox(self, no_sandbox: bool) -> Self {
        Self { no_sandbox, ..self }
    }

    /// How many threads play. The default, 0, means one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Saves the run in this folder. An earlier run there moves to `previous/`.
    pub fn save_to(self, folder: impl Into<PathBuf>) -> Self {
        Self { save_to: SaveTo::Folder(folder.into()), keep_games: true, ..self }
    }

    /// Keeps the folder's saved games, and plays only what is missing.
    pub fn resume(self, resume: bool) -> Self {
        Self { resume, ..self }
    }

    /// Keeps each game of a run that is not saved, for [`Run::for_each_game`].
    pub fn keep_games(self, keep_games: bool) -> Self {
        Self { keep_games, ..self }
    }

    /// Ends the run within a second once `flag` is set, with the games so far.
    pub fn cancel_on(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: flag, ..self }
    }

    /// Sends notes, warnings and progress to `listener`.
    pub fn listener(self, listener: &'a mut dyn Listener) -> Self {
        Self { listener: Some(listener), ..self }
    }

    /// Plays the games. Once any have been played, trouble comes back in the [`Run`] and not in
    /// its place.
    pub fn run(self) -> Result<Run, Error> {
        let mut silence = ();
        let mut context = TaskContext {
            catalogue: self.catalogue,
            cancel: self.cancel,
            listener: self.listener.unwrap_or(&mut silence),
            threads: self.threads,
        };

        let overrides = self.changes.iter().map(|change| Override::parse(change));
        let spec_options = SpecOptions {
            overrides: overrides.collect::<Result<_, _>>()?,
            strict_layouts: self.strict_layouts,
            cost: self.cost,
            no_sandbox: self.no_sandbox,
        };
        let specs = tasks::plan(&[self.source], &spec_options, &mut context)?;

        let options = RunOptions {
            save_to: self.save_to,
            resume: self.resume,
            game_use: if self.keep_games { GameUse::Sum } else { GameUse::None },
            ..RunOptions::default()
        };
        Ok(tasks::run(&specs, &options, &mut context)?.into_first())
    }
}

/// Plays the spec with this text on all cores, and returns [`Run::summary`]. A cell that could
/// not be played has the `status` `failed`.
pub fn run_spec(catalogue: &Catalogue, spec: &str) -> Result<Vec<Row>, Error> {
    Experiment::from_text(catalogue, spec).run()?.summary()
}
