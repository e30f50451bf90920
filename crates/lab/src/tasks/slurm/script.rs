//! The batch script of a job array.

use std::path::{Path, PathBuf};

use arena_core::model::{Error, digest};
use shell_words::quote;

use crate::store::SHARDS;

/// Starts the script's last line, by which an edited script is known and kept.
const DIGEST_PREFIX: &str = "# Digest of the lines above: ";

/// How a run's shards are submitted.
#[derive(Clone, Debug)]
pub struct JobArray {
    /// How many shards there are.
    pub count: u64,
    /// How many of them may run at a time.
    pub throttle: Option<u64>,
    /// Cores for each.
    pub cores: u16,
    /// The user's options for `sbatch`, as words.
    pub options: Vec<String>,
    /// The words that start arena.
    pub program: Vec<String>,
    /// The arguments of `arena run` that name and change the spec.
    pub arguments: Vec<String>,
}

impl JobArray {
    /// The options for `sbatch`. Later ones win, so the user's override ours.
    pub(super) fn options(&self, name: &str, root: &Path, shards: &[u64]) -> Vec<String> {
        let throttle = self.throttle.map_or(String::new(), |most| format!("%{most}"));
        let own = [
            format!("--job-name={}", job_name(name, root)),
            format!("--array={}{throttle}", ranges(shards)),
            format!("--cpus-per-task={}", self.cores),
            format!("--output={}", log_pattern(root)),
            // A task that is requeued or resumed would otherwise empty its log.
            "--open-mode=append".to_owned(),
        ];
        own.into_iter().chain(self.options.iter().cloned()).collect()
    }

    /// The script that plays `shards` of the run in `root`. Slurm runs a copy of it in a folder of
    /// its own, so all its paths are full ones.
    pub(super) fn script(&self, name: &str, root: &Path, shards: &[u64]) -> Result<String, Error> {
        let root = absolute_path(root)?;
        let working = absolute_path(Path::new("."))?;
        let quoted = |path: &Path| quote(&path.to_string_lossy()).into_owned();

        let count = self.count;
        let shards_folder = quoted(&root.join(SHARDS));
        let script = format!(
            "#!/bin/sh\n\
             {directives}\n\
             # Slurm needs the log's folder before the job starts: mkdir -p {shards_folder}\n\
             cd {working} || exit 1\n\
             exec {program} run {arguments} \\\n    \
             --shard \"$SLURM_ARRAY_TASK_ID/{count}\" --out {shards_folder}/\"$SLURM_ARRAY_TASK_ID-of-{count}\" \\\n    \
             --threads \"${{SLURM_CPUS_PER_TASK:-1}}\" --resume >/dev/null\n",
            directives = directives(&self.options(name, &root, shards)),
            working = quoted(&working),
            program = shell_words::join(&self.program),
            arguments = shell_words::join(&self.arguments),
        );
        Ok(format!("{script}{DIGEST_PREFIX}{}\n", digest(script.as_bytes())))
    }
}

/// Whether a script is not as arena wrote it.
pub(super) fn is_edited(script: &str) -> bool {
    script
        .rsplit_once(DIGEST_PREFIX)
        .is_none_or(|(text, saved)| digest(text.as_bytes()) != saved.trim())
}

/// The absolute path, with the links in its existing part resolved. Fails if a script cannot name it.
pub(super) fn absolute_path(path: &Path) -> Result<PathBuf, Error> {
    let absolute = std::path::absolute(path).map_err(|error| {
        Error::Failed(format!("cannot tell the full path of {}: {error}", path.display()))
    })?;
    let resolve =
        |start: &Path| Some(start.canonicalize().ok()?.join(absolute.strip_prefix(start).ok()?));
    let full = absolute.ancestors().find_map(resolve).unwrap_or_else(|| absolute.clone());

    match full.to_str() {
        Some(text) if !text.contains(char::is_control) => Ok(full.components().collect()),
        _ => Err(Error::Usage(format!(
            "a batch script cannot name {full:?}, which holds a line break, a control character \
             or bytes that are not UTF-8; use another folder"
        ))),
    }
}

/// A name that only the jobs of the folder `root` have.
pub(super) fn job_name(name: &str, root: &Path) -> String {
    let plain = |c: char| if c.is_alphanumeric() || "-_.".contains(c) { c } else { '_' };
    let name: String = name.chars().map(plain).take(40).collect();
    format!("arena-{name}-{:.8}", digest(root.as_os_str().as_encoded_bytes()))
}

/// Slurm fills nothing into a path that holds a backslash, so there the shards share a log.
fn log_pattern(root: &Path) -> String {
    let root = root.to_string_lossy();
    let path = if root.contains('\\') {
        log_path(root.replace('\\', r"\\").as_ref(), "all")
    } else {
        log_path(root.replace('%', "%%").as_ref(), "%a")
    };
    path.display().to_string()
}

pub(super) fn log_path(root: &Path, shard: &str) -> PathBuf {
    root.join(SHARDS).join(format!("slurm-{shard}.log"))
}

/// One line an option.
fn directives(words: &[String]) -> String {
    let directive = |word: &String| {
        let lead = if word.starts_with('-') { "\n#SBATCH " } else { " " };
        let is_plain = !word.contains(|c: char| c.is_whitespace() || "#'\"\\".contains(c));
        let escaped = word.replace('\\', r"\\").replace('"', "\\\"").replace('\n', " ");
        if is_plain { format!("{lead}{word}") } else { format!("{lead}\"{escaped}\"") }
    };
    words.iter().map(directive).collect::<String>().trim_start().to_owned()
}

/// Ascending numbers as Slurm writes them, such as `0-3,7`.
fn ranges(numbers: &[u64]) -> String {
    let range = |run: &[u64]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(",")
}
