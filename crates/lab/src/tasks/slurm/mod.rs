//! Playing a plan as a Slurm job array: submit the shards, watch them, and merge them.

mod queue;
mod script;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_core::text::words;
use queue::{Job, Marks};
pub use script::Array;

use super::{Listener, merge};
use crate::runner::Status;
use crate::spec::Plan;
use crate::store::{self, Folder, Results, SHARDS, Shard, Shards};

/// Names the last job that was submitted for a folder, and its cluster.
const JOB_FILE: &str = "slurm.job";
const SCRIPT: &str = "slurm.sh";
/// A cluster's controller serves everyone, so a long job asks it ever more rarely.
const POLL: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(20)];
const MAX_FAILED_POLLS: u32 = 20;
/// The pauses between tries to learn whether a folder has a job.
const RETRIES: [Duration; 3] =
    [Duration::from_millis(250), Duration::from_secs(1), Duration::from_secs(3)];

/// A run on Slurm.
pub struct Cluster<'a> {
    pub catalogue: &'a Catalogue,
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

impl Survey {
    fn empty(plan: &Arc<Plan>) -> Self {
        let results = Results::unplayed(plan.clone(), Shard::WHOLE);
        Self { results, unfinished: Vec::new(), failed: Vec::new() }
    }
}

impl Cluster<'_> {
    /// Like [`Experiment::run`](super::Experiment::run), on the cluster.
    pub fn run(
        &self,
        plan: Arc<Plan>,
        folder: &mut Folder,
        listener: &mut dyn Listener,
    ) -> Result<(Results, Option<Error>), Error> {
        queue::check_installed()?;
        let root = script::full_path(folder.path())?;
        let job_file = root.join(SHARDS).join(JOB_FILE);
        let script = root.join(SHARDS).join(SCRIPT);
        let marks = Marks { name: &script::job_name(&plan.name, &root), script: &script };

        match self.find_job(&marks, &job_file)? {
            Some(job) if self.resume => {
                listener.note(&format!("waiting for Slurm job {job}, which is still at work here"));
                if let Some(survey) = self.wait(job, &marks, &plan, &root, listener)? {
                    return Ok((survey.results, Some(Error::Interrupted)));
                }
            }
            Some(job) => {
                let advice = format!("add --resume to wait for it, or run `scancel {job}`");
                return Err(Error::Failed(format!(
                    "Slurm job {job} is still at work in {}; {advice}",
                    folder.path().display()
                )));
            }
            None if self.resume => {}
            None => folder.set_shards_aside(&mut |note| listener.note(&note))?,
        }

        let missing = self.shards_to_play(&plan, &root);
        if !missing.is_empty() && !self.interrupt.load(SeqCst) {
            let text = self.array.script(&plan.name, &root, &missing)?;
            if std::fs::read_to_string(&script).is_ok_and(|earlier| script::is_edited(&earlier)) {
                let name = Path::new(SHARDS).join(SCRIPT);
                folder.keep_edited(&[name], &mut |note| listener.note(&note))?;
            }

            store::write_file(&script, text.as_bytes())?;
            let job = queue::submit(&script, &self.array.options(&plan.name, &root, &missing))?;
            listener.note(&format!(
                "submitted {} as Slurm job {job}",
                words::numbered("shard", &missing)
            ));

            store::write_file(&job_file, job.record().as_bytes())?;
            if let Some(survey) = self.wait(job, &marks, &plan, &root, listener)? {
                return Ok((survey.results, Some(Error::Interrupted)));
            }
        }

        self.conclude(&plan, folder, listener)
    }

    /// The job that is at work in the folder. No answer from Slurm is never taken for "none".
    fn find_job(&self, marks: &Marks, job_file: &Path) -> Result<Option<Job>, Error> {
        let last = std::fs::read_to_string(job_file).ok().and_then(|text| Job::parse(&text));
        let mut pauses = RETRIES.into_iter();
        loop {
            match (Job::find(marks, last.as_ref(), self.interrupt), pauses.next()) {
                (Err(Error::Failed(_)), Some(pause)) => self.sleep(pause),
                (Err(Error::Failed(cause)), None) => {
                    return Err(Error::Failed(format!(
                        "{cause}; nothing was submitted, as a job may still be at work in the \
                         folder; try again when Slurm answers"
                    )));
                }
                (found, _) => return found,
            }
        }
    }

    fn sleep(&self, time: Duration) {
        let end = Instant::now() + time;
        while Instant::now() < end && !self.interrupt.load(SeqCst) {
            std::thread::sleep(Duration::from_millis(50));
        }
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
            let shards = words::numbered("shard", &unfinished);
            let logs = script::log_path(&root, "*");
            return Ok((
                results,
                Some(Error::Failed(format!("{shards} did not finish; see {}", logs.display()))),
            ));
        }

        let folders: Vec<_> = self.folders(&root).collect();
        let merged = merge(&Shards::check(self.catalogue, &folders)?, folder, listener)?;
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
        let mut survey = Survey::empty(plan);
        for (index, folder) in (0..).zip(self.folders(root)) {
            if self.interrupt.load(SeqCst) {
                break;
            }

            let shard = Results::load_until(&folder, self.interrupt).ok();
            let shard = shard.filter(|shard| store::play_alike(&shard.plan, plan, self.catalogue));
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

    /// Returns once the job has left the queue, or after an interrupt with what it had done.
    fn wait(
        &self,
        mut job: Job,
        marks: &Marks,
        plan: &Arc<Plan>,
        root: &Path,
        listener: &mut dyn Listener,
    ) -> Result<Option<Survey>, Error> {
        let start = Instant::now();
        let mut failed_polls = 0;
        let mut told = Vec::new();
        let mut survey = Survey::empty(plan);
        while !self.interrupt.load(SeqCst) {
            let asked = Instant::now();
            let hindrances = match job.hindrances(marks, self.interrupt) {
                Ok(hindrances) if hindrances.is_empty() => return Ok(None),
                Err(Error::Failed(cause)) if failed_polls == MAX_FAILED_POLLS => {
                    let next = format!("job {job} goes on, and --resume waits for it");
                    return Err(Error::Failed(format!("{cause}; {next}")));
                }
                polled => {
                    failed_polls = if polled.is_ok() { 0 } else { failed_polls + 1 };
                    polled.unwrap_or_default()
                }
            };

            for reason in hindrances.into_iter().flatten() {
                if !told.contains(&reason) {
                    listener.warn(&format!("Slurm holds job {job} back: {reason}"));
                    told.push(reason);
                }
            }

            let latest = self.survey(plan, root);
            if self.interrupt.load(SeqCst) {
                break;
            }

            survey = latest;
            let done = survey.results.cells.iter().map(|progress| progress.tally.games).sum();
            let task = format!("{} to go", words::counted(survey.unfinished.len() as u64, "shard"));
            listener.progress(done, plan.cells.iter().map(|cell| cell.runs).sum(), &task);
            self.sleep((start.elapsed() / 10).clamp(POLL[0], POLL[1]).max(5 * asked.elapsed()));
        }

        if !self.hung_up.load(SeqCst)
            && let Err(error) = job.cancel()
        {
            listener.warn(&error.to_string());
        }
        Ok(Some(survey))
    }
}
