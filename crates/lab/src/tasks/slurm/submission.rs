//! One run on Slurm, from the search for an earlier job to the merge.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use arena_core::model::Error;
use arena_core::text::words;

use super::commands::{self, CommandError, Job, JobIdentity};
use super::shards::{self, ShardProgress};
use super::{SlurmOptions, script};
use crate::spec::Plan;
use crate::store::{self, AtomicFile, Folder, SHARDS, Shards};
use crate::tasks::merge::merge_into;
use crate::tasks::run::play::Played;
use crate::tasks::{TaskContext, check_faults};

/// Names the last job that was submitted for a folder, and its cluster.
const JOB_FILE: &str = "slurm.job";
const SCRIPT_FILE: &str = "slurm.sh";
/// A cluster's controller serves everyone, so a long job asks it ever more rarely.
const MIN_POLL_PAUSE: Duration = Duration::from_millis(250);
const MAX_POLL_PAUSE: Duration = Duration::from_secs(20);
const MAX_FAILED_POLLS: u32 = 20;
/// The pauses between tries to learn whether a folder has a job.
const RETRY_PAUSES: [Duration; 3] =
    [Duration::from_millis(250), Duration::from_secs(1), Duration::from_secs(3)];

/// A plan with the folder that its shards are played in.
pub(super) struct Submission<'a> {
    plan: &'a Arc<Plan>,
    options: &'a SlurmOptions<'a>,
    folder: Folder,
    /// The folder's absolute path.
    root: PathBuf,
    job_name: String,
    script_path: PathBuf,
}

/// How the wait for a job ended.
enum Waited {
    /// The job has left the queue.
    Ended,
    /// The run was cancelled when the shards had come so far.
    Cancelled(Box<ShardProgress>),
}

impl<'a> Submission<'a> {
    pub fn new(
        plan: &'a Arc<Plan>,
        folder: Folder,
        options: &'a SlurmOptions,
    ) -> Result<Self, Error> {
        let root = script::absolute_path(folder.path())?;
        let job_name = script::job_name(&plan.name, &root);
        let script_path = root.join(SHARDS).join(SCRIPT_FILE);
        Ok(Self { plan, options, folder, root, job_name, script_path })
    }

    pub fn run(mut self, context: &mut TaskContext) -> Result<Played, Error> {
        let resume = self.options.run.resume;
        match self.find_job(context)? {
            Some(job) if resume => {
                let note = format!("waiting for Slurm job {job}, which is still at work here");
                context.listener.note(&note);
                if let Waited::Cancelled(progress) = self.wait(job, context)? {
                    return Ok(cut_short(*progress, Error::Interrupted));
                }
            }
            Some(job) => {
                return Err(Error::Failed(format!(
                    "Slurm job {job} is still at work in {}; add --resume to wait for it, or run \
                     `scancel {job}`",
                    self.folder.path().display()
                )));
            }
            None if resume => {}
            None => self.folder.set_shards_aside(context.listener)?,
        }

        let missing = self.options.shards_to_play(self.plan, &self.root, context);
        if !missing.is_empty() && !context.is_cancelled() {
            let job = self.submit(&missing, context)?;
            if let Waited::Cancelled(progress) = self.wait(job, context)? {
                return Ok(cut_short(*progress, Error::Interrupted));
            }
        }
        self.merge(context)
    }

    /// The job that is at work in the folder. No answer from Slurm is never taken for "none".
    fn find_job(&self, context: &TaskContext) -> Result<Option<Job>, Error> {
        let last = std::fs::read_to_string(self.job_path()).ok().and_then(|text| Job::parse(&text));
        let mut pauses = RETRY_PAUSES.into_iter();
        loop {
            let error = match Job::find(&self.identity(), last.as_ref(), context.cancel) {
                Ok(found) => return Ok(found),
                Err(CommandError::Cancelled) => return Err(Error::Interrupted),
                Err(error) => error,
            };
            let Some(pause) = pauses.next() else {
                return Err(Error::Failed(format!(
                    "{error}; nothing was submitted, as a job may still be at work in the folder; \
                     try again when Slurm answers"
                )));
            };
            sleep(pause, context);
        }
    }

    fn submit(&self, shards: &[u64], context: &mut TaskContext) -> Result<Job, Error> {
        let array = &self.options.array;
        let text = array.script(&self.plan.name, &self.root, shards)?;
        if std::fs::read_to_string(&self.script_path).is_ok_and(|old| script::is_edited(&old)) {
            let name = Path::new(SHARDS).join(SCRIPT_FILE);
            self.folder.keep_edited(&[name], context.listener)?;
        }
        let file = AtomicFile::create_source(&self.script_path)?;
        file.write(|out| Ok(out.write_all(text.as_bytes())?))?;

        let sbatch_options = array.options(&self.plan.name, &self.root, shards);
        let job = commands::submit(&self.script_path, &sbatch_options)?;
        let shards = words::numbered("shard", shards);
        context.listener.note(&format!("submitted {shards} as Slurm job {job}"));
        store::write_file(&self.job_path(), job.to_line().as_bytes())?;
        Ok(job)
    }

    fn wait(&self, mut job: Job, context: &mut TaskContext) -> Result<Waited, Error> {
        let start = Instant::now();
        let mut failed_polls = 0;
        let mut reported_reasons = Vec::new();
        let mut progress = ShardProgress::unread(self.plan);
        while !context.is_cancelled() {
            let poll_start = Instant::now();
            match job.hold_reasons(&self.identity(), context.cancel) {
                Ok(entries) if entries.is_empty() => return Ok(Waited::Ended),
                Ok(entries) => {
                    failed_polls = 0;
                    for reason in entries.into_iter().flatten() {
                        if !reported_reasons.contains(&reason) {
                            context.listener.warn(&format!("Slurm holds job {job} back: {reason}"));
                            reported_reasons.push(reason);
                        }
                    }
                }
                Err(CommandError::Cancelled) => break,
                Err(error) if failed_polls == MAX_FAILED_POLLS => {
                    let next = format!("job {job} goes on, and --resume waits for it");
                    return Err(Error::Failed(format!("{error}; {next}")));
                }
                Err(_) => failed_polls += 1,
            }

            let latest = self.read_progress(context);
            if context.is_cancelled() {
                break;
            }
            progress = latest;
            self.show_progress(&progress, context);

            let pause = (start.elapsed() / 10).clamp(MIN_POLL_PAUSE, MAX_POLL_PAUSE);
            sleep(pause.max(5 * poll_start.elapsed()), context);
        }

        if !self.options.detach.load(SeqCst)
            && let Err(error) = job.cancel()
        {
            context.listener.warn(&error.to_string());
        }
        Ok(Waited::Cancelled(Box::new(progress)))
    }

    fn show_progress(&self, progress: &ShardProgress, context: &mut TaskContext) {
        let total = self.plan.cells.iter().map(|cell| cell.runs).sum();
        let task = format!("{} to go", words::counted(progress.unfinished.len() as u64, "shard"));
        context.listener.progress(progress.results.game_count(), total, &task);
    }

    fn merge(&mut self, context: &mut TaskContext) -> Result<Played, Error> {
        let progress = self.read_progress(context);
        if context.is_cancelled() {
            return Ok(cut_short(progress, Error::Interrupted));
        }

        let logs = script::log_path(self.folder.path(), "*");
        let logs = logs.display();
        if !progress.unfinished.is_empty() {
            let shards = words::numbered("shard", &progress.unfinished);
            let failure = Error::Failed(format!("{shards} did not finish; see {logs}"));
            return Ok(cut_short(progress, failure));
        }

        let folders = shards::folders(self.folder.path(), self.options.array.count);
        let shards = Shards::check(context.catalogue, &folders)?;
        let merged = merge_into(&shards, &mut self.folder, context)?;
        if check_faults(std::slice::from_ref(&merged.results)).is_err() {
            context.listener.warn(&format!("the shards' messages are in {logs}"));
        }
        Ok(merged)
    }

    fn read_progress(&self, context: &TaskContext) -> ShardProgress {
        ShardProgress::read(self.plan, &self.root, self.options.array.count, context)
    }

    fn identity(&self) -> JobIdentity<'_> {
        JobIdentity { name: &self.job_name, script: &self.script_path }
    }

    fn job_path(&self) -> PathBuf {
        self.root.join(SHARDS).join(JOB_FILE)
    }
}

fn cut_short(progress: ShardProgress, failure: Error) -> Played {
    Played { results: progress.results, failure: Some(failure), summary: None }
}

/// Sleeps, but not past a cancellation.
fn sleep(time: Duration, context: &TaskContext) {
    let end = Instant::now() + time;
    while Instant::now() < end && !context.is_cancelled() {
        std::thread::sleep(Duration::from_millis(50));
    }
}
