//! The batch script of a job array.

use std::path::{Path, PathBuf};

use shell_words::quote;

use crate::model::Error;
use crate::store::SHARDS;

/// How a run's shards are submitted.
pub(crate) struct Array {
    /// How many shards there are.
    pub count: u64,
    /// Cores for each.
    pub cores: u16,
    /// The user's options for `sbatch`, as words.
    pub options: Vec<String>,
    /// The arguments of `arena run` that name and change the spec.
    pub arguments: Vec<String>,
}

impl Array {
    /// The script that plays `shards` of the run in `root`. Slurm runs a copy of it in a folder of
    /// its own, so all its paths are full ones.
    pub fn script(&self, name: &str, root: &Path, shards: &[u64]) -> Result<String, Error> {
        let unknown = |error| {
            Error::Failed(format!("cannot tell the full paths that the script needs: {error}"))
        };
        let root = std::path::absolute(root).map_err(unknown)?;
        let program = std::env::current_exe().map_err(unknown)?;
        let working = std::env::current_dir().map_err(unknown)?;
        let text = |path: &Path| path.display().to_string();
        let word = |path: &Path| quote(&text(path)).into_owned();
        let own = [
            format!("--job-name=arena-{name}"),
            format!("--array={}", ranges(shards)),
            format!("--cpus-per-task={}", self.cores),
            format!(
                "--output={}",
                text(&log_path(Path::new(&text(&root).replace('%', "%%")), "%a"))
            ),
        ];

        let (count, holder) = (self.count, word(&root.join(SHARDS)));
        Ok(format!(
            "#!/bin/sh\n\
             {directives}\n\
             # Slurm needs the log's folder before the job starts: mkdir -p {holder}\n\
             cd {working} || exit 1\n\
             exec {program} run {arguments} \\\n    \
             --shard \"$SLURM_ARRAY_TASK_ID/{count}\" --out {holder}/\"$SLURM_ARRAY_TASK_ID-of-{count}\" \\\n    \
             --threads \"${{SLURM_CPUS_PER_TASK:-1}}\" --resume >/dev/null\n",
            directives = directives(own.iter().chain(&self.options)),
            working = word(&working),
            program = word(&program),
            arguments = shell_words::join(&self.arguments),
        ))
    }
}

pub(super) fn log_path(root: &Path, shard: &str) -> PathBuf {
    root.join(SHARDS).join(format!("slurm-{shard}.log"))
}

/// One line an option. Later lines win, so the user's options override ours.
fn directives<'a>(words: impl Iterator<Item = &'a String>) -> String {
    let directive = |word: &String| {
        let lead = if word.starts_with('-') { "\n#SBATCH " } else { " " };
        let is_plain = !word.contains(|c: char| c.is_whitespace() || "#'\"\\".contains(c));
        let escaped = word.replace('\\', r"\\").replace('"', "\\\"").replace('\n', " ");
        if is_plain { format!("{lead}{word}") } else { format!("{lead}\"{escaped}\"") }
    };
    words.map(directive).collect::<String>().trim_start().to_owned()
}

/// Ascending numbers as Slurm writes them, such as `0-3,7`.
fn ranges(numbers: &[u64]) -> String {
    let range = |run: &[u64]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(",")
}
