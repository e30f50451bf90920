//! Agents in Python, whose program is the worker of the Python package.

use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

use arena_core::text::paths;

use super::program::substitute_python;

/// The agent type.
pub const TYPE: &str = "python";
/// Its parameter that says what to play: `FILE.py:NAME`, or the path of a pickle.
pub const KEY: &str = "code";

static WORKER: OnceLock<Vec<String>> = OnceLock::new();

/// Sets the words that start a worker. The package does, so that its own Python is used.
pub fn set_worker(words: Vec<String>) {
    WORKER.get_or_init(|| words);
}

/// The words that start a worker. Those that follow them name its agent.
pub fn worker() -> Vec<String> {
    let on_the_path = || ["python3", "-m", "arena._agents.worker"].map(String::from).to_vec();
    WORKER.get().cloned().unwrap_or_else(on_the_path)
}

/// The command that runs the Python on the `PATH`.
pub fn python() -> Command {
    Command::new(substitute_python("python3").unwrap_or("python3".into()))
}

/// The file from which a worker loads a game in Python, given the `code` in the game's facts.
pub(super) fn game_file(code: &str) -> Option<PathBuf> {
    code.strip_prefix("snapshot:").map(|path| PathBuf::from(paths::from_text(path)))
}

/// The folder of the package that has set the worker, whose script lies in a subfolder.
pub(super) fn package() -> Option<PathBuf> {
    let script = PathBuf::from(paths::from_text(WORKER.get()?.last()?));
    script.ancestors().nth(2).map(PathBuf::from)
}

/// The file and the name in `FILE.py:NAME`.
pub fn file_and_name(code: &str) -> Option<(&str, &str)> {
    code.rsplit_once(':').filter(|(file, _)| file.to_lowercase().ends_with(".py"))
}

/// The command that plays `code`.
pub(super) fn command(code: &str) -> Vec<String> {
    let mut words = worker();
    match file_and_name(code) {
        Some((file, name)) => words.extend([file.replace('\\', "/"), name.to_owned()]),
        None => words.push(code.to_owned()),
    }
    words
}
