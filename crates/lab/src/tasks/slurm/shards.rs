//! How far the shards of a job array have come. Their own files tell, as a site may keep no
//! accounts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::runner::Status;
use crate::spec::Plan;
use crate::store::{self, Results, Shard};
use crate::tasks::TaskContext;

/// What the shards' folders hold so far.
pub(super) struct ShardProgress {
    /// The sums of all their games.
    pub results: Results,
    pub unfinished: Vec<u64>,
    /// Those that finished as far as they can, but with a cell that could not be played.
    failed: Vec<u64>,
}

impl ShardProgress {
    /// Before any folder has been read.
    pub fn unread(plan: &Arc<Plan>) -> Self {
        let results = Results::unplayed(plan.clone(), Shard::WHOLE);
        Self { results, unfinished: Vec::new(), failed: Vec::new() }
    }

    /// Reads the `count` shards of the run in `root`, until a cancellation.
    pub fn read(plan: &Arc<Plan>, root: &Path, count: u64, context: &TaskContext) -> Self {
        let mut progress = Self::unread(plan);
        for (index, folder) in (0..).zip(folders(root, count)) {
            if context.is_cancelled() {
                break;
            }

            match Results::load_until(&folder, context.cancel) {
                Ok(shard)
                    if store::play_alike(&shard.plan, plan, context.catalogue)
                        && store::is_up_to_date(&shard, plan) =>
                {
                    progress.add(index, &shard);
                }
                _ => progress.unfinished.push(index),
            }
        }
        progress
    }

    /// The shards that a resumed run submits again.
    pub fn missing(&self) -> Vec<u64> {
        let mut missing = [&self.unfinished[..], &self.failed].concat();
        missing.sort_unstable();
        missing
    }

    fn add(&mut self, index: u64, shard: &Results) {
        let has = |status| shard.cells.iter().any(|cell| cell.status() == status);
        if has(Status::Partial) {
            self.unfinished.push(index);
        } else if has(Status::Failed) {
            self.failed.push(index);
        }

        for (whole, part) in self.results.cells.iter_mut().zip(&shard.cells) {
            whole.tally.merge(&part.tally);
        }
    }
}

/// The folders of the `count` shards of the run in `root`.
pub(super) fn folders(root: &Path, count: u64) -> Vec<PathBuf> {
    (0..count).map(|index| Shard { index, count }.folder(root)).collect()
}
