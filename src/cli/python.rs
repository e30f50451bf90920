//! Handing a command over to the Python package, which alone can load a game in Python.

use std::ffi::OsString;
use std::process::{Command, Stdio};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use arena_agents::process::python_code;
use arena_core::catalogue::{AnyGame, GameLoader, GameSource, needs_python};
use arena_core::model::{InputError, digest};

/// Without the first line, a user's `random.py` would take the place of Python's.
const IMPORT: &str = "import sys; sys.path[:] = filter(None, sys.path); import arena";

/// The variable that tells the package which messages not to repeat, by their digests.
const ALREADY_SAID: &str = "ARENA_ALREADY_SAID";
/// A command says little before it needs its game.
const MAX_REMEMBERED: usize = 100;

/// The digests of this process's first messages.
static SAID: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Remembers a message, and tells whether it is new since any hand-over. The package starts the
/// command afresh, and so comes by the same notes and warnings again.
pub(super) fn is_news(message: &str) -> bool {
    let digest = digest(message.as_bytes());
    let is_repeat = std::env::var(ALREADY_SAID).is_ok_and(|said| said.contains(&digest));
    if let Ok(mut said) = SAID.lock()
        && said.len() < MAX_REMEMBERED
    {
        said.push(digest);
    }
    !is_repeat
}

/// The words of the user's command, also where they now follow the code of a hand-over.
pub(super) fn command_line() -> Vec<String> {
    as_typed(std::env::args_os())
}

fn as_typed(words: impl Iterator<Item = OsString>) -> Vec<String> {
    let mut words: Vec<_> = words.map(|word| word.to_string_lossy().into_owned()).collect();
    if let Some(code) = words.iter().position(|word| word.starts_with(IMPORT)) {
        words.splice(..=code, ["arena".to_owned()]);
    }
    words
}

/// Loads nothing, and notes that it was asked to.
#[derive(Default)]
pub(super) struct MissingLoader {
    was_asked: AtomicBool,
}

impl GameLoader for MissingLoader {
    fn load(&self, name: &str, _: GameSource) -> Result<Arc<dyn AnyGame>, InputError> {
        self.was_asked.store(true, Relaxed);
        Err(needs_python(name))
    }
}

impl MissingLoader {
    /// Has the package run a command that has failed for want of it, and gives the exit code.
    pub fn hand_over(&self, arguments: &[OsString]) -> Option<u8> {
        if !self.was_asked.load(Relaxed) || !has_package() {
            return None;
        }
        let main = "import arena.__main__; sys.argv[0] = 'arena'; arena.__main__.main()";
        let said = SAID.lock().ok()?.join(" ");
        become_command(python(main).args(&arguments[1..]).env(ALREADY_SAID, said))
    }
}

fn python(code: &str) -> Command {
    let mut command = python_code::python();
    command.arg("-c").arg(format!("{IMPORT}; {code}"));
    // So that a game replays as it was played in a worker.
    command.env("PYTHONHASHSEED", std::env::var_os("PYTHONHASHSEED").unwrap_or("0".into()));
    command
}

fn has_package() -> bool {
    let check = format!("assert arena.__version__ == '{}'", env!("CARGO_PKG_VERSION"));
    let status = python(&check).stdin(Stdio::null()).stderr(Stdio::null()).status();
    status.is_ok_and(|status| status.success())
}

/// It takes this process's place, so that signals reach it.
#[cfg(unix)]
fn become_command(command: &mut Command) -> Option<u8> {
    let _failure = std::os::unix::process::CommandExt::exec(command);
    None
}

#[cfg(not(unix))]
fn become_command(command: &mut Command) -> Option<u8> {
    // Ctrl-C reaches it too, and it is waited for while it saves its games.
    let _interrupt = super::signals::Interrupt::catch();
    Some(command.status().ok()?.code().map_or(1, |code| code as u8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_to_resume_shows_no_code_of_a_hand_over() {
        let mut command = python("main()");
        command.args(["run", "s.toml"]);
        let words = std::iter::once(command.get_program()).chain(command.get_args());
        assert_eq!(as_typed(words.map(OsString::from)), ["arena", "run", "s.toml"]);
    }
}
