//! Slurm's own commands: `sbatch`, `squeue` and `scancel`.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use arena_core::model::Error;

use crate::tasks::NEVER;

/// Reasons for waiting that pass by themselves.
const ORDINARY_REASONS: [&str; 5] =
    ["None", "Resources", "Priority", "JobArrayTaskLimit", "BeginTime"];
/// Variables that would hide a job from `squeue` or `scancel`, or keep `sbatch` from returning.
const HARMFUL_VARIABLES: [&str; 4] = ["SQUEUE_", "SCANCEL_", "SBATCH_WAIT", "SBATCH_ERROR"];
/// What `sbatch` says when an array is larger than the site allows.
const TOO_LARGE: [&str; 2] = ["Invalid job array specification", "MaxSubmitJob"];

/// Why one of Slurm's commands gave no answer.
#[derive(Debug, thiserror::Error)]
pub(super) enum CommandError {
    #[error("interrupted")]
    Cancelled,
    #[error("{program} failed: {stderr}")]
    Failed { program: String, stderr: String },
    #[error("cannot run {program}: {cause}")]
    CannotRun { program: String, cause: io::Error },
}

impl CommandError {
    /// Slurm gives the same exit code for every failure, so only its words tell them apart.
    fn says(&self, words: &str) -> bool {
        matches!(self, Self::Failed { stderr, .. } if stderr.contains(words))
    }
}

/// A submitted job.
#[derive(Clone)]
pub(super) struct Job {
    number: u64,
    /// Only on a site with several clusters.
    cluster: Option<String>,
    /// Known once the job has been seen in the queue. A number alone may pass to another job.
    name: Option<String>,
}

/// A line of the queue: a running task of a job, or its waiting ones.
struct QueueEntry {
    number: u64,
    /// Why it is held back, if that is unusual.
    hold_reason: Option<String>,
    /// The job's name, a bar, and the path of its script. Either may hold a bar too.
    name_and_script: String,
}

impl QueueEntry {
    const FORMAT: &str = "--format=%F|%T|%r|%j|%o";

    fn parse(line: &str) -> Option<Self> {
        let mut fields = line.splitn(4, '|');
        let number = fields.next()?;
        let state = fields.next()?;
        let reason = fields.next()?;
        let is_held = state == "PENDING" && !ORDINARY_REASONS.contains(&reason);
        Some(Self {
            number: number.trim().parse().ok()?,
            hold_reason: is_held.then(|| reason.to_owned()),
            name_and_script: fields.next()?.to_owned(),
        })
    }

    fn is_named(&self, name: &str) -> bool {
        self.name_and_script.strip_prefix(name).is_some_and(|rest| rest.starts_with('|'))
    }

    fn name_if_running(&self, script: &Path) -> Option<&str> {
        self.name_and_script.strip_suffix(script.to_str()?)?.strip_suffix('|')
    }
}

/// What tells a folder's jobs from all others. The user may choose another name, and a site's
/// `sbatch` may submit a copy of the script, so either one will do.
pub(super) struct JobIdentity<'a> {
    pub name: &'a str,
    pub script: &'a Path,
}

impl JobIdentity<'_> {
    fn name_of<'e>(&'e self, entry: &'e QueueEntry) -> Option<&'e str> {
        entry.name_if_running(self.script).or(entry.is_named(self.name).then_some(self.name))
    }
}

impl Job {
    /// Reads the last line that `sbatch --parsable` prints.
    pub fn parse(text: &str) -> Option<Self> {
        let line = text.trim().lines().next_back()?;
        let mut fields = line.splitn(2, ';');
        let number = fields.next()?;
        let cluster = fields.next();
        Some(Self {
            number: number.rsplit(' ').next()?.parse().ok()?,
            cluster: cluster.map(str::to_owned),
            name: None,
        })
    }

    /// The text that [`Job::parse`] reads back.
    pub fn to_line(&self) -> String {
        self.cluster.as_ref().map_or(format!("{self}\n"), |cluster| format!("{self};{cluster}\n"))
    }

    /// Looks through the queue for a job of the folder. The `last` one says only on which cluster:
    /// its record may be stale, or missing though the job was submitted.
    pub fn find(
        identity: &JobIdentity,
        last: Option<&Self>,
        cancel: &AtomicBool,
    ) -> Result<Option<Self>, CommandError> {
        let cluster = last.and_then(|job| job.cluster.clone());
        let entries = list(command("squeue", cluster.as_deref()).arg("--all"), cancel)?;
        Ok(entries.iter().find_map(|entry| {
            let name = Some(identity.name_of(entry)?.to_owned());
            Some(Self { number: entry.number, cluster: cluster.clone(), name })
        }))
    }

    /// One item for each of the job's entries in the queue: why it is held back, if that is unusual.
    pub fn hold_reasons(
        &mut self,
        identity: &JobIdentity,
        cancel: &AtomicBool,
    ) -> Result<Vec<Option<String>>, CommandError> {
        let mut squeue = command("squeue", self.cluster.as_deref());
        let mut entries = match list(squeue.arg(format!("--jobs={self}")), cancel) {
            // The controller forgets a job some minutes after its end.
            Err(error) if error.says("Invalid job id") => Vec::new(),
            listed => listed?,
        };

        // A job that has its number, but neither the folder's identity nor its name, is someone else's.
        if let Some(name) = &self.name {
            entries.retain(|entry| entry.is_named(name) || identity.name_of(entry).is_some());
        }
        if let Some(name) = entries.iter().find_map(|entry| identity.name_of(entry)) {
            self.name = Some(name.to_owned());
        }
        Ok(entries.into_iter().map(|entry| entry.hold_reason).collect())
    }

    pub fn cancel(&self) -> Result<(), CommandError> {
        let mut scancel = command("scancel", self.cluster.as_deref());
        if let Some(name) = &self.name {
            scancel.arg(format!("--name={name}"));
        }
        output(scancel.arg(self.to_string()), &NEVER).map(drop)
    }
}

impl fmt::Display for Job {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.number.fmt(out)
    }
}

/// Submits a script. Its `options` are given again, as only the command line outranks `SBATCH_*`.
pub(super) fn submit(script: &Path, options: &[String]) -> Result<Job, Error> {
    let mut sbatch = command("sbatch", None);
    sbatch.args(options).arg("--parsable").arg(script);

    // It is never cut short, or a job might be submitted and its number lost.
    let printed = output(&mut sbatch, &NEVER).map_err(|error| {
        let is_too_large = TOO_LARGE.iter().any(|sign| error.says(sign));
        let advice = "the site limits an array's size (MaxArraySize in `scontrol show config`) \
                      and a user's jobs; give --slurm fewer shards";
        Error::Failed(if is_too_large { format!("{error}; {advice}") } else { error.to_string() })
    })?;
    Job::parse(&printed).ok_or_else(|| {
        Error::Failed(format!("sbatch gave no job number, but `{}`", printed.trim()))
    })
}

fn command(program: &str, cluster: Option<&str>) -> Command {
    let mut command = Command::new(program);
    if let Some(cluster) = cluster {
        command.arg(format!("--clusters={cluster}"));
    }
    for (name, _) in std::env::vars_os() {
        if HARMFUL_VARIABLES.iter().any(|start| name.to_string_lossy().starts_with(start)) {
            command.env_remove(name);
        }
    }

    // Ctrl-C is for arena, which knows what may be cut short.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command
}

fn list(squeue: &mut Command, cancel: &AtomicBool) -> Result<Vec<QueueEntry>, CommandError> {
    let listed = output(squeue.args(["--noheader", QueueEntry::FORMAT]), cancel)?;
    Ok(listed.lines().filter_map(QueueEntry::parse).collect())
}

/// What a command prints, unless it fails or is cancelled.
fn output(command: &mut Command, cancel: &AtomicBool) -> Result<String, CommandError> {
    let program = command.get_program().to_string_lossy().into_owned();
    match run_until(command, cancel) {
        Ok(output) if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into()),
        _ if cancel.load(SeqCst) => Err(CommandError::Cancelled),
        Ok(output) => {
            let stderr = String::from_utf8_lossy(&output.stderr).trim().to_owned();
            Err(CommandError::Failed { program, stderr })
        }
        Err(cause) => Err(CommandError::CannotRun { program, cause }),
    }
}

/// Like [`Command::output`], but `cancel` kills the command.
fn run_until(command: &mut Command, cancel: &AtomicBool) -> io::Result<Output> {
    // Files need no reader while the command is watched, as pipes would.
    let stdout = tempfile::tempfile()?;
    let stderr = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);

    let mut child = command.spawn()?;
    while child.try_wait()?.is_none() {
        if cancel.load(SeqCst) {
            child.kill()?;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    Ok(Output { status: child.wait()?, stdout: read_all(stdout)?, stderr: read_all(stderr)? })
}

fn read_all(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Fails on a machine that has no Slurm.
pub(super) fn check_installed() -> Result<(), Error> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    if std::env::split_paths(&path).any(|folder| folder.join("sbatch").is_file()) {
        return Ok(());
    }
    let message = "there is no `sbatch` here; use --slurm on a Slurm cluster, or --shard elsewhere";
    Err(Error::Failed(message.to_owned()))
}

#[cfg(test)]
mod tests {
    use arena_core::model::Rng;

    use super::*;

    #[test]
    fn a_changed_line_is_ours_only_while_it_has_the_name_or_the_script() {
        let identity = JobIdentity { name: "arena-s-1f", script: Path::new("/r/shards/slurm.sh") };
        let lines = ["7|PENDING|None|arena-s-1f|/copy.sh", "7|RUNNING|None|a|b|/r/shards/slurm.sh"];
        let names = lines
            .map(|line| identity.name_of(&QueueEntry::parse(line).unwrap()).map(str::to_owned));
        assert_eq!(names.map(Option::unwrap), ["arena-s-1f", "a|b"]);

        let mut rng = Rng::from_seed(7);
        for _ in 0..2000 {
            let mut line = rng.pick(&lines).to_owned();
            let at = rng.below(line.len() as u32) as usize;
            line.replace_range(at..=at, rng.pick(&["", "|", "x", "蛇", "1f", "//"]));

            if QueueEntry::parse(&line).is_some_and(|entry| identity.name_of(&entry).is_some()) {
                assert!(line.contains("|arena-s-1f|") || line.ends_with("|/r/shards/slurm.sh"));
            }
        }
    }
}
