//! Turning shards into one saved run.

use std::sync::atomic::AtomicBool;

use arena_core::model::Error;

use super::Listener;
use super::run::save;
use crate::store::{Folder, Results, Shard, Shards};

/// Saves the shards' games in `folder` as if one run had played them all.
pub fn merge(
    shards: &Shards,
    folder: &mut Folder,
    listener: &mut dyn Listener,
) -> Result<Results, Error> {
    if shards.includes(folder.path()) {
        let path = folder.path().display();
        return Err(Error::Usage(format!(
            "{path} is one of the shards; give --out another folder"
        )));
    }

    let journal = folder.begin(&shards.plan, Shard::WHOLE, &mut |note| listener.note(&note))?;
    shards.copy_to(&journal, folder.path())?;

    let games = Some(journal.reader()?);
    let never = AtomicBool::new(false);
    let mut results = Results::recover(shards.plan.clone(), Shard::WHOLE, games, &never)?;
    results.mark_failures(&shards.failures);
    save(&results, folder, &journal, listener)?;
    Ok(results)
}
