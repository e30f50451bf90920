//! The program that a spec names: its parameters, and how to start it.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::guard::Guard;
use super::{Process, shortage, sources};
use crate::model::text::paths;
use crate::model::{Fault, FaultKind, Lookup, Param, Params, Problem};

/// Words that only a shell would understand.
const SHELL_OPERATORS: [&str; 9] = ["|", "||", "&", "&&", ";", "<", ">", ">>", "2>"];

/// How many other starts are tried before a program is called unusable, and for how long at most.
const TRIALS: u32 = 4;
const TRIAL_TIME: Duration = Duration::from_secs(10);

/// A command line, and the folder to run it in.
#[derive(Debug)]
pub(crate) struct Program {
    name: String,
    arguments: Vec<String>,
    folder: PathBuf,
    show_stderr: bool,
    pub start_timeout: Duration,
    /// Whether any copy has ever been ready for a game.
    has_worked: AtomicBool,
    /// Kept from one copy to the next.
    guard: OnceLock<Arc<Guard>>,
}

impl Program {
    /// The parameters of every agent type that runs a program.
    pub fn params() -> [Param; 4] {
        [
            Param::text("command", "The program and its arguments, run in the spec's folder")
                .required(),
            Param::list("files", "Patterns for its sources, so that a change to them is noticed")
                .cosmetic(),
            Self::time_param("start_timeout", "Seconds that it may take to get ready").default(30),
            Param::flag("show_stderr", "Shows all that it writes to stderr")
                .default(false)
                .cosmetic(),
        ]
    }

    /// A parameter in seconds. Read it with [`seconds`].
    pub fn time_param(name: &'static str, help: &'static str) -> Param {
        Param::float(name, 0.001..=1_000_000.0, help)
    }

    /// Checks the command without running it, and watches the program's files.
    pub fn resolve(params: &mut Params, lookup: &mut Lookup) -> Result<(), Problem> {
        let words = split(params.text("command"))?;
        if let Some(word) = words.iter().find(|word| SHELL_OPERATORS.contains(&word.as_str())) {
            lookup.note(format!(
                "`command` is run without a shell, so the program gets `{word}` as an argument; \
                 put shell syntax in a script"
            ));
        }

        sources::watch(&words, params, lookup)
    }

    /// Reads resolved parameters.
    pub fn new(params: &Params) -> Result<Self, Fault> {
        let unusable = |message| Fault::new(FaultKind::Unusable, message);
        let mut arguments = split(params.text("command"))?;
        Ok(Self {
            name: arguments.remove(0),
            arguments,
            folder: std::path::absolute(params.folder()).map_err(|e| unusable(e.to_string()))?,
            show_stderr: params.flag("show_stderr"),
            start_timeout: Duration::from_secs_f64(params.float("start_timeout")),
            has_worked: AtomicBool::new(false),
            guard: OnceLock::new(),
        })
    }

    /// Starts a copy.
    pub fn spawn(&self) -> Result<Process, Fault> {
        let mut spawned = self.try_spawn();
        if spawned.as_ref().is_err_and(|error| shortage::cause(error).is_some()) {
            shortage::raise_limits();
            spawned = self.try_spawn();
        }

        spawned.map_err(|error| match shortage::cause(&error) {
            Some(lacking) => Fault::shortage(lacking),
            None => {
                let message = format!("cannot run `{}`: {}", self.name, self.explain(&error));
                Fault::new(FaultKind::Crash, message)
            }
        })
    }

    fn try_spawn(&self) -> io::Result<Process> {
        // Systems differ on whether a relative path starts from the child's folder or ours.
        let path = if self.is_on_path() { self.name.clone().into() } else { self.in_folder() };
        let mut command = Command::new(path);
        command
            .args(self.arguments.iter().map(|word| paths::from_text(word)))
            .current_dir(&self.folder);

        // Otherwise each Python process walks its sets in another order, whatever its seed.
        if std::env::var_os("PYTHONHASHSEED").is_none() {
            command.env("PYTHONHASHSEED", "0");
        }

        let guard = Guard::shared()?;
        Process::spawn(command, self.show_stderr, self.guard.get_or_init(|| guard).clone())
    }

    /// Runs `start`, whose failure loses a game if the program can start at all, and otherwise
    /// fails the cell. Which game comes first depends on the threads, so that game must not decide
    /// it: `trial` makes other starts, by number.
    pub fn judge_start<T>(
        &self,
        start: impl FnOnce() -> Result<T, Fault>,
        trial: impl FnMut(u32) -> bool,
        cancel: &AtomicBool,
    ) -> Result<T, Fault> {
        let began = Instant::now();
        let started = start();
        if started.as_ref().is_err_and(|fault| fault.lacking().is_some()) {
            return started;
        }

        let is_open = || !self.has_worked.load(Relaxed) && !cancel.load(Relaxed);
        let mut trials = (0..TRIALS).take_while(|_| is_open() && began.elapsed() < TRIAL_TIME);
        if started.is_ok() || trials.any(trial) {
            self.has_worked.store(true, Relaxed);
        }

        started.map_err(|fault| match is_open() {
            true => fault.of_kind(FaultKind::Unusable),
            false => fault,
        })
    }

    fn is_on_path(&self) -> bool {
        Path::new(&self.name).components().count() == 1
    }

    fn in_folder(&self) -> PathBuf {
        self.folder.join(paths::from_text(&self.name)).components().collect()
    }

    fn explain(&self, error: &io::Error) -> String {
        let (name, file) = (&self.name, self.in_folder());
        match error.kind() {
            ErrorKind::NotFound if self.is_on_path() && file.is_file() => {
                format!("it is not on the PATH; write `./{name}`, or put its interpreter before it")
            }
            ErrorKind::NotFound if self.is_on_path() => {
                "it is not on the PATH; install it, or give its path".to_owned()
            }
            ErrorKind::NotFound if file.is_file() => {
                "the interpreter on its first line is missing, or that line ends in CR LF"
                    .to_owned()
            }
            ErrorKind::NotFound => {
                format!("there is no file {}; paths start at the spec's folder", file.display())
            }
            ErrorKind::PermissionDenied => {
                "it is not executable; use `chmod +x`, or put its interpreter before it".to_owned()
            }
            _ => error.to_string(),
        }
    }
}

/// The value of a [`Program::time_param`], if it has one.
pub(crate) fn seconds(params: &Params, key: &str) -> Option<Duration> {
    params.get(key).map(|_| Duration::from_secs_f64(params.float(key)))
}

/// The words of a command: at least one.
fn split(command: &str) -> Result<Vec<String>, Problem> {
    // A backslash would escape the next letter, but on Windows it separates folders.
    let command = if cfg!(windows) { command.replace('\\', "/") } else { command.to_owned() };
    let problem = |message| Err(Problem::new("command", message));
    match shell_words::split(&command) {
        Err(_) => problem("the command has a quote that is never closed; close it"),
        Ok(words) if words.first().is_none_or(String::is_empty) => {
            problem("the command is empty; write one such as \"python3 bot.py\"")
        }
        Ok(words) => Ok(words),
    }
}
