//! The parameters of every agent type that runs a program.

use std::path::PathBuf;
use std::time::Duration;

use arena_core::model::{Lookup, Param, Params, Problem};
use arena_core::text::paths;

use super::{Program, split_command};
use crate::process::python_code;
use crate::process::sources::declared;

/// The limits that a program is not told of, and that decide only the games that meet them.
pub const TIME_LIMITS: [&str; 3] = ["start_timeout", "move_timeout", "game_timeout"];

/// Words that only a shell would understand.
const SHELL_OPERATORS: [&str; 9] = ["|", "||", "&", "&&", ";", "<", ">", ">>", "2>"];

impl Program {
    /// The parameters of every agent type that runs a program.
    pub fn params() -> [Param; 6] {
        [
            Param::text("command", "The program and its arguments, run in the spec's folder")
                .required(),
            Param::text("dir", "The folder to run it in instead, for files that lie beside it"),
            Param::list("files", "Patterns for its sources, so that a change to them is noticed")
                .cosmetic(),
            Self::time_param("start_timeout", "Seconds that it may take to get ready").default(30),
            Param::flag("show_stderr", "Shows all that it writes to stderr")
                .default(false)
                .cosmetic(),
            Param::flag("recheck", "Plays a few games twice, to see whether it repeats itself")
                .default(true)
                .cosmetic(),
        ]
    }

    /// A parameter in seconds. Read it with [`seconds`].
    pub fn time_param(name: &'static str, help: &'static str) -> Param {
        Param::float(name, 0.001..=1_000_000.0, help)
    }

    /// Checks the command without running it, and watches the program's files.
    pub fn resolve(params: &mut Params, lookup: &mut Lookup) -> Result<(), Problem> {
        let mut words = command_words(params)?;
        if let Some(word) = words.iter().find(|word| SHELL_OPERATORS.contains(&word.as_str())) {
            lookup.note(format!(
                "`command` is run without a shell, so the program gets `{word}` as an argument; \
                 put shell syntax in a script"
            ));
        }

        if let Some(dir) = dir(params) {
            if !params.folder().join(&dir).is_dir() {
                lookup.note(format!("`dir` names no folder: {}", dir.display()));
            }
            let within = |word: &String| paths::to_text(&dir.join(paths::from_text(word)));
            words.extend(words.iter().map(within).collect::<Vec<_>>());
        }

        declared::watch(&words, params, lookup)
    }
}

/// The program and its arguments.
pub(in crate::process) fn command_words(params: &Params) -> Result<Vec<String>, Problem> {
    match params.get(python_code::KEY) {
        Some(code) => Ok(python_code::command(&code.to_string())),
        None => split_command(&params.get("command").map(ToString::to_string).unwrap_or_default()),
    }
}

/// The value of `dir`, which may be written with backslashes on any system.
pub(in crate::process) fn dir(params: &Params) -> Option<PathBuf> {
    params.get("dir").map(|_| paths::from_text(&params.text("dir").replace('\\', "/")).into())
}

/// The value of a [`Program::time_param`], if it has one.
pub fn seconds(params: &Params, key: &str) -> Option<Duration> {
    params.optional_float(key).map(Duration::from_secs_f64)
}
