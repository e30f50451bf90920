//! Playing a plan as a Slurm job array: submit the shards, watch them, and merge them.

mod queue;
mod script;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use super::{Listener, merge};
use crate::model::Error;
use crate::model::text::words;
use crate::runner::Status;
use crate::spec::Plan;
use crate::store::{self, Folder, Results, SHARDS, Shard, Shards};
use queue::JobId;
pub(crate) use script::Array;

/// Names the last job that was submitted for a folder, so that a later command can find it.
const JOB_FILE: &str = "slurm.job";
/// A cluster's controller serves everyone, so a long job asks it ever more rarely.
const POLL: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(20)];
const MAX_FAILED_POLLS: u32 = 20;

/// A run on Slurm.
pub(crate) struct Cluster<'a> {
    pub array: &'a Array,
    pub resume: bool,
    pub interrupt: &'a AtomicBool,
    /// Whether the interrupt is only a lost terminal, which the job should outlive.
    pub hung_up: &'a AtomicBool,
}

/// What the shards' folders hold so far.
struct Survey {
    /// The sums of all their games.
    results: Results,
    unfinished: Vec<u64>,
    /// Those that finished as far as they can, but with a cell that could not be played.
    failed: Vec<u64>,
}

impl Cluster<'_> {
    /// Like [`Experiment::run`](super::Experiment::run), on the cluster.
    pub fn run(
        &self,
        plan: Arc<Plan>,
        folder: &mut Folder,
        listener: &mut dyn Listener,
    ) -> Result<(Results, Option<Error>), Error> {
        let root = folder.path().to_owned();
        let job_file = root.join(SHARDS).join(JOB_FILE);
        let earlier = std::fs::read_to_string(&job_file).ok().and_then(|text| JobId::parse(&text));
        match earlier.filter(|job| job.waiting_reasons().is_ok_and(|tasks| !tasks.is_empty())) {
            Some(job) if self.resume => {
                listener.note(&format!("waiting for Slurm job {job}, which is still at work here"));
                self.wait(&job, &plan, &root, listener)?;
            }
            Some(job) => {
                let advice = format!("add --resume to wait for it, or run `scancel {job}`");
                return Err(Error::Failed(format!(
                    "Slurm job {job} is still at work in {}; {advice}",
                    root.display()
                )));
            }
            None if self.resume => {}
            None => folder.set_shards_aside(&mut |note| listener.note(&note))?,
        }

        let missing = self.shards_to_play(&plan, &root);
        if !missing.is_empty() && !self.interrupt.load(SeqCst) {
            let script = root.join(SHARDS).join("slurm.sh");
            store::write_file(&script, self.array.script(&plan.name, &root, &missing)?.as_bytes())?;
            let job = queue::submit(&script)?;
            listener.note(&format!(
                "submitted {} as Slurm job {job}",
                words::numbered("shard", &missing)
            ));
            store::write_file(&job_file, job.record().as_bytes())?;
            self.wait(&job, &plan, &root, listener)?;
        }

        self.conclude(&plan, folder, listener)
    }

    /// The shards that a run with these settings would submit.
    pub fn shards_to_play(&self, plan: &Arc<Plan>, root: &Path) -> Vec<u64> {
        let Survey { unfinished, failed, .. } = self.survey(plan, root);
        let is_due =
            |index: &u64| !self.resume || unfinished.contains(index) || failed.contains(index);
        (0..self.array.count).filter(is_due).collect()
    }

    fn conclude(
        &self,
        plan: &Arc<Plan>,
        folder: &mut Folder,
        listener: &mut dyn Listener,
    ) -> Result<(Results, Option<Error>), Error> {
        let root = folder.path().to_owned();
        let Survey { results, unfinished, .. } = self.survey(plan, &root);
        if self.interrupt.load(SeqCst) {
            return Ok((results, Some(Error::Interrupted)));
        }
        if !unfinished.is_empty() {
            let (shards, logs) =
                (words::numbered("shard", &unfinished), script::log_path(&root, "*"));
            return Ok((
                results,
                Some(Error::Failed(format!("{shards} did not finish; see {}", logs.display()))),
            ));
        }

        let folders: Vec<_> = self.folders(&root).collect();
        let merged = merge(&Shards::check(&folders)?, folder, listener)?;
        if super::troubles(std::slice::from_ref(&merged)).is_err() {
            listener.warn(&format!(
                "the shards' messages are in {}",
                script::log_path(&root, "*").display()
            ));
        }

        Ok((merged, None))
    }

    fn folders(&self, root: &Path) -> impl Iterator<Item = PathBuf> {
        let count = self.array.count;
        (0..count).map(move |index| Shard { index, count }.folder(root))
    }

    /// Progress comes from the shards' own files, as a site may keep no accounts.
    fn survey(&self, plan: &Arc<Plan>, root: &Path) -> Survey {
        let results = Results::unplayed(plan.clone(), Shard::WHOLE);
        let mut survey = Survey { results, unfinished: Vec::new(), failed: Vec::new() };
        for (index, folder) in (0..).zip(self.folders(root)) {
            let shard = Results::load(&folder).ok().filter(|shard| shard.plan.plays_as(plan));
            let cells = shard.iter().flat_map(|shard| &shard.cells);
            let has = |status| cells.clone().any(|progress| progress.status() == status);
            if shard.is_none() || has(Status::Partial) {
                survey.unfinished.push(index);
            } else if has(Status::Failed) {
                survey.failed.push(index);
            }
            for (whole, part) in survey.results.cells.iter_mut().zip(cells) {
                whole.tally.merge(&part.tally);
            }
        }

        survey
    }

    /// Returns once the job has left the queue, or after an interrupt.
    fn wait(
        &self,
        job: &JobId,
        plan: &Arc<Plan>,
        root: &Path,
        listener: &mut dyn Listener,
    ) -> Result<(), Error> {
        let (start, mut failed_polls, mut told) = (Instant::now(), 0, Vec::new());
        while !self.interrupt.load(SeqCst) {
            let asked = Instant::now();
            let reasons = match job.waiting_reasons() {
                Ok(reasons) if reasons.is_empty() => return Ok(()),
                Err(error) if failed_polls == MAX_FAILED_POLLS => return Err(error),
                polled => {
                    failed_polls = if polled.is_ok() { 0 } else { failed_polls + 1 };
                    polled.unwrap_or_default()
                }
            };

            for reason in reasons.into_iter().flatten() {
                if !told.contains(&reason) {
                    listener.warn(&format!("Slurm holds job {job} back: {reason}"));
                    told.push(reason);
                }
            }

            let survey = self.survey(plan, root);
            let done = survey.results.cells.iter().map(|progress| progress.tally.games).sum();
            let task = format!("{} to go", words::counted(survey.unfinished.len() as u64, "shard"));
            listener.progress(done, plan.cells.iter().map(|cell| cell.runs).sum(), &task);

            let next = Instant::now()
                + (start.elapsed() / 10).clamp(POLL[0], POLL[1]).max(5 * asked.elapsed());
            while Instant::now() < next && !self.interrupt.load(SeqCst) {
                std::thread::sleep(Duration::from_millis(50));
            }
        }

        if !self.hung_up.load(SeqCst)
            && let Err(error) = job.cancel()
        {
            listener.warn(&error.to_string());
        }
        Ok(())
    }
}
