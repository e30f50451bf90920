//! The `merge` task: turns shards into one saved run.

use std::path::Path;

use arena_core::model::Error;

use super::run::play::{Played, save};
use super::{RunOutcome, TaskContext};
use crate::playback;
use crate::store::{Folder, Results, Shard, Shards};

/// Saves the shards' games in `folder` as if one run had played them all.
pub fn merge(
    shards: &Shards,
    folder: &Path,
    context: &mut TaskContext,
) -> Result<RunOutcome, Error> {
    let merged = merge_into(shards, &mut Folder::lock(folder)?, context)?;
    let outcome = RunOutcome::of_one(merged, folder);
    outcome.note_folder(0, context.listener);
    Ok(outcome)
}

pub(super) fn merge_into(
    shards: &Shards,
    folder: &mut Folder,
    context: &mut TaskContext,
) -> Result<Played, Error> {
    if shards.includes(folder.path()) {
        let path = folder.path().display();
        return Err(Error::Usage(format!(
            "{path} is one of the shards; give --out another folder"
        )));
    }

    let listener = &mut *context.listener;
    let journal = folder.begin(&shards.plan, Shard::WHOLE, listener)?;
    shards.copy_to(&journal, folder.path())?;

    // A merge that stopped here would leave a folder that is neither the old run nor the new.
    let games = Some(journal.reader()?);
    let mut results = Results::recover(shards.plan.clone(), Shard::WHOLE, games, &super::NEVER)?;
    results.mark_failures(&shards.failures);
    if results.plan.in_python {
        // Without the game, the shards' own pictures have to do.
        let _ = playback::record_games(context.catalogue, &results, &journal, context.cancel);
    }
    let summary = save(&results, folder, &journal, listener)?;
    Ok(Played { results, failure: None, summary: Some(summary) })
}
