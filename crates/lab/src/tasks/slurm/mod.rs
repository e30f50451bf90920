//! The `run` task on a Slurm cluster: submits the shards as a job array, waits, and merges them.

mod commands;
mod script;
mod shards;
mod submission;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use arena_core::model::Error;
pub use script::JobArray;
use shards::ShardProgress;
use submission::Submission;

use super::run::check_shardable;
use super::{PlannedSpec, RunOptions, RunOutcome, SaveTo, TaskContext};
use crate::spec::Plan;
use crate::store::Folder;

/// How a spec is played on a cluster.
pub struct SlurmOptions<'a> {
    /// How it is kept. It must be saved, and `shard` is not used.
    pub run: RunOptions,
    /// How its shards are submitted.
    pub array: JobArray,
    /// If this is set, a cancellation leaves the job running, as it should after a lost terminal.
    pub detach: &'a AtomicBool,
}

/// Like [`run`](super::run), on the cluster.
pub fn run_on_slurm(
    spec: &PlannedSpec,
    options: &SlurmOptions,
    context: &mut TaskContext,
) -> Result<RunOutcome, Error> {
    let path = options.folder(spec)?;
    let folder = Folder::lock(&path)?;
    commands::check_installed()?;

    let played = Submission::new(&spec.plan, folder, options)?.run(context);
    context.listener.progress_ended();
    let outcome = RunOutcome::of_one(played?, &path);
    if options.run.note_folders && outcome.failure.is_none() && !context.is_cancelled() {
        outcome.note_folder(0, context.listener);
    }
    Ok(outcome.finish(options.run.game_use, context))
}

/// The batch script that [`run_on_slurm`] would submit, or none if every shard is finished.
pub fn slurm_script(
    spec: &PlannedSpec,
    options: &SlurmOptions,
    context: &mut TaskContext,
) -> Result<Option<String>, Error> {
    let folder = options.folder(spec)?;
    let shards = options.shards_to_play(&spec.plan, &folder, context);
    if shards.is_empty() {
        return Ok(None);
    }
    options.array.script(&spec.plan.name, &folder, &shards).map(Some)
}

impl SlurmOptions<'_> {
    /// The run's folder. Fails if the spec cannot be played as shards.
    fn folder(&self, spec: &PlannedSpec) -> Result<PathBuf, Error> {
        let specs = std::slice::from_ref(spec);
        check_shardable(specs)?;
        if self.run.save_to == SaveTo::Nowhere {
            return Err(Error::Usage("a run on Slurm must be saved; name a folder".to_owned()));
        }
        Ok(self.run.folders(specs)?.remove(0))
    }

    fn shards_to_play(&self, plan: &Arc<Plan>, root: &Path, context: &TaskContext) -> Vec<u64> {
        if self.run.resume {
            ShardProgress::read(plan, root, self.array.count, context).missing()
        } else {
            (0..self.array.count).collect()
        }
    }
}
