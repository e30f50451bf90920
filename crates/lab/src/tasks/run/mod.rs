//! The `run` task: plays specs, and saves their games.

mod experiment;
mod finished;
mod incidents;
mod outcome;
pub(super) mod play;
mod restarts;

use std::collections::HashSet;
use std::path::PathBuf;

use arena_core::model::Error;
pub use experiment::{Experiment, run_spec};
pub use finished::{Row, Run, check_faults};
use itertools::Itertools;
pub use outcome::{Detail, GameUse, RunOutcome};
use play::{PlayOptions, Storage, play};

use super::{PlannedSpec, SaveTo, TaskContext, results_folder};
use crate::store::{self, Folder, Shard};

/// How specs are played and kept.
#[derive(Clone, Default)]
pub struct RunOptions {
    /// Where the games are saved. An earlier run there moves to `previous/`.
    pub save_to: SaveTo,
    /// Keeps the folder's saved games, and plays only what is missing.
    pub resume: bool,
    /// Plays only this part of the games, for [`merge`](super::merge).
    pub shard: Option<Shard>,
    /// What the caller will do with the single games.
    pub game_use: GameUse,
    /// Tells the listener of each folder once its spec is played and saved.
    pub note_folders: bool,
}

/// Plays the specs in turn. Once any games have been played, trouble comes back in the outcome
/// and not in its place.
pub fn run(
    specs: &[PlannedSpec],
    options: &RunOptions,
    context: &mut TaskContext,
) -> Result<RunOutcome, Error> {
    let paths = options.folders(specs)?;
    if options.shard.is_some() {
        check_shardable(specs)?;
    }

    // A folder that is in use is found now, and not after the first spec's games.
    let folders: Vec<_> = paths.iter().map(|path| Folder::lock(path)).try_collect()?;
    let mut folders = folders.into_iter();

    let shard = options.shard.unwrap_or(Shard::WHOLE);
    let plans = specs.iter().map(|spec| spec.plan.clone());
    let mut outcome = RunOutcome::unplayed(plans, shard, paths);
    for (index, spec) in specs.iter().enumerate() {
        let play_options = PlayOptions {
            storage: folders.next().map_or(Storage::None, Storage::Folder),
            shard,
            resume: options.resume,
            keep_games: options.game_use != GameUse::None,
        };
        let played = play(spec.plan.clone(), play_options, context);
        context.listener.progress_ended();

        match played {
            Ok(played) => outcome.record(index, played),
            Err(error) if index == 0 => return Err(error),
            Err(error) => outcome.failure = Some(error),
        }
        if outcome.failure.is_some() || context.is_cancelled() {
            break;
        }
        if options.note_folders {
            outcome.note_folder(index, context.listener);
        }
    }

    Ok(outcome.finish(options.game_use, context))
}

impl RunOptions {
    /// Each spec's folder, or none if nothing is saved.
    pub(super) fn folders(&self, specs: &[PlannedSpec]) -> Result<Vec<PathBuf>, Error> {
        let mut names = HashSet::new();
        let mut folders = Vec::new();
        for spec in specs {
            let name = &spec.plan.name;
            folders.push(match &self.save_to {
                SaveTo::Nowhere => continue,
                SaveTo::Results => self.default_folder(spec),
                SaveTo::Folder(folder) if specs.len() == 1 => folder.clone(),
                SaveTo::Folder(folder) => folder.join(name),
            });

            // Some file systems ignore letter case.
            if !names.insert(name.to_lowercase()) {
                return Err(Error::Usage(format!(
                    "two specs would save to the folder `{name}`; give one another `name`"
                )));
            }
        }
        Ok(folders)
    }

    fn default_folder(&self, spec: &PlannedSpec) -> PathBuf {
        let folder = match store::run_folder(&spec.path) {
            Some(saved) if self.resume => saved.to_owned(),
            _ => results_folder(&spec.plan.name),
        };
        match self.shard {
            Some(shard) => shard.folder(&folder),
            None => folder,
        }
    }
}

pub(super) fn check_shardable(specs: &[PlannedSpec]) -> Result<(), Error> {
    if specs.iter().any(|spec| spec.plan.stop.is_some()) {
        let message = "[stop] needs all games in order, so it cannot be split into shards; \
                       remove it and set `runs`";
        return Err(Error::Usage(message.to_owned()));
    }
    Ok(())
}
