//! Slurm's own commands: `sbatch`, `squeue` and `scancel`.

use std::fmt;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::model::Error;

/// Reasons for waiting that pass by themselves.
const ORDINARY_REASONS: [&str; 5] =
    ["None", "Resources", "Priority", "JobArrayTaskLimit", "BeginTime"];

/// A submitted job.
pub(super) struct JobId {
    number: u64,
    /// Only on a site with several clusters.
    cluster: Option<String>,
}

impl JobId {
    /// Reads the last line that `sbatch --parsable` prints.
    pub fn parse(text: &str) -> Option<Self> {
        let line = text.trim().lines().next_back()?;
        let (number, cluster) =
            line.split_once(';').map_or((line, None), |(number, cluster)| (number, Some(cluster)));
        Some(Self {
            number: number.rsplit(' ').next()?.parse().ok()?,
            cluster: cluster.map(str::to_owned),
        })
    }

    /// The text that [`JobId::parse`] reads back.
    pub fn record(&self) -> String {
        self.cluster.as_ref().map_or(format!("{self}\n"), |cluster| format!("{self};{cluster}\n"))
    }

    /// One item for each of the job's entries in the queue: why it is held back, if that is unusual.
    pub fn waiting_reasons(&self) -> Result<Vec<Option<String>>, Error> {
        let listed = output(self.command("squeue").args([
            "--noheader",
            "--format=%T|%r",
            &format!("--jobs={self}"),
        ]));

        // The controller forgets a job some minutes after its end.
        if listed.as_ref().is_err_and(|error| error.to_string().contains("Invalid job id")) {
            return Ok(Vec::new());
        }

        let reason = |(state, reason): (&str, &str)| {
            (state == "PENDING" && !ORDINARY_REASONS.contains(&reason)).then(|| reason.to_owned())
        };
        Ok(listed?.lines().filter_map(|line| line.split_once('|')).map(reason).collect())
    }

    pub fn cancel(&self) -> Result<(), Error> {
        output(self.command("scancel").arg(self.to_string())).map(drop)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.args(self.cluster.iter().map(|cluster| format!("--clusters={cluster}")));
        command
    }
}

impl fmt::Display for JobId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.number.fmt(out)
    }
}

pub(super) fn submit(script: &Path) -> Result<JobId, Error> {
    let printed = output(Command::new("sbatch").arg("--parsable").arg(script))?;
    JobId::parse(&printed).ok_or_else(|| {
        Error::Failed(format!("sbatch gave no job number, but `{}`", printed.trim()))
    })
}

fn output(command: &mut Command) -> Result<String, Error> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).output().map_err(|error| {
        Error::Failed(match error.kind() {
            ErrorKind::NotFound => format!(
                "there is no `{name}` here; use --slurm on a Slurm cluster, or --shard elsewhere"
            ),
            _ => format!("cannot run {name}: {error}"),
        })
    })?;

    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(Error::Failed(format!(
            "{name} failed: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        ))),
    }
}
