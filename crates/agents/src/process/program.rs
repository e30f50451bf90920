//! The program that a spec names: its parameters, and how to start it.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use arena_core::model::{Fault, FaultKind, Lookup, Param, Params, Problem};
use arena_core::text::{input, paths};

use super::command_line::{other_python, split};
use super::guard::Guard;
use super::{Process, shortage, sources};

/// Words that only a shell would understand.
const SHELL_OPERATORS: [&str; 9] = ["|", "||", "&", "&&", ";", "<", ">", ">>", "2>"];

const CANNOT_RUN: &str = "cannot run";

/// How many other starts are tried before a program is called unusable, and for how long at most.
const TRIALS: u32 = 4;
const TRIAL_TIME: Duration = Duration::from_secs(10);

/// A command line, and the folder to run it in.
#[derive(Debug)]
pub struct Program {
    name: String,
    arguments: Vec<String>,
    folder: PathBuf,
    has_dir: bool,
    show_stderr: bool,
    pub start_timeout: Duration,
    /// Whether any copy has ever been ready for a game.
    has_worked: AtomicBool,
    /// Kept from one copy to the next.
    guard: OnceLock<Arc<Guard>>,
}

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
        let mut words = split(params.text("command"))?;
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

        sources::watch(&words, params, lookup)
    }

    /// Reads resolved parameters.
    pub fn new(params: &Params) -> Result<Self, Fault> {
        let unusable = |message| Fault::new(FaultKind::Unusable, message);
        let home = std::path::absolute(params.folder()).map_err(|e| unusable(e.to_string()))?;
        let folder = dir(params).map_or_else(|| home.clone(), |dir| home.join(dir));
        if !folder.is_dir() {
            return Err(unusable(format!("there is no folder {} to run it in", folder.display())));
        }

        // A path from the spec's folder still works once `dir` is added.
        let locate = |word: String| {
            let (here, there) =
                [&folder, &home].map(|from| from.join(paths::from_text(&word))).into();
            if !here.exists() && there.is_file() { paths::to_text(&there) } else { word }
        };
        let mut words = split(params.text("command"))?.into_iter();
        let name = words.next().unwrap_or_default();
        Ok(Self {
            name: match other_python(&name) {
                Some(python) => paths::to_text(&python),
                None if is_on_path(&name) => name,
                None => locate(name),
            },
            arguments: words.map(locate).collect(),
            has_dir: folder != home,
            folder,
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
                let message = format!("{CANNOT_RUN} `{}`: {}", self.name, self.explain(&error));
                Fault::new(FaultKind::Crash, message)
            }
        })
    }

    fn try_spawn(&self) -> io::Result<Process> {
        // Systems differ on whether a relative path starts from the child's folder or ours.
        let path = if is_on_path(&self.name) { self.name.clone().into() } else { self.in_folder() };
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

        started.map_err(|fault| {
            if is_open() { self.with_hint(fault).of_kind(FaultKind::Unusable) } else { fault }
        })
    }

    /// Adds what may be why a program that was launched never got ready.
    fn with_hint(&self, fault: Fault) -> Fault {
        let words = [&self.name].into_iter().chain(&self.arguments);
        let named = words.map(|word| PathBuf::from(paths::from_text(word)));
        let mut files = named.filter(|path| self.folder.join(path).is_file());
        let Some(file) = files.next_back().filter(|_| !fault.full_text().contains(CANNOT_RUN))
        else {
            return fault;
        };

        let mut start = [0; 2];
        let own = file.parent().unwrap_or(Path::new(""));
        let read = File::open(self.folder.join(&file)).and_then(|mut it| it.read_exact(&mut start));
        let is_elsewhere = !self.has_dir && own.iter().any(|part| part != ".");
        let has_company =
            self.folder.join(own).read_dir().is_ok_and(|mut all| all.nth(1).is_some());
        let hint = if read.is_ok() && start.contains(&0xFF) && input::is_utf16(&start) {
            let file = file.display();
            format!("{file} is UTF-16, as PowerShell's `>` writes; save it as UTF-8")
        } else if is_elsewhere && has_company && fault.kind() == FaultKind::Crash {
            format!("if it reads files that lie beside it, add `dir = '{}'`", own.display())
        } else {
            return fault;
        };

        Fault::new(fault.kind(), format!("{fault}\n  {hint}"))
            .with_full_text(format!("{}\n{hint}", fault.full_text()))
    }

    fn in_folder(&self) -> PathBuf {
        self.folder.join(paths::from_text(&self.name)).components().collect()
    }

    fn explain(&self, error: &io::Error) -> String {
        let name = &self.name;
        let file = self.in_folder();
        match error.kind() {
            ErrorKind::NotFound if is_on_path(&self.name) && file.is_file() => {
                format!("it is not on the PATH; write `./{name}`, or put its interpreter before it")
            }
            ErrorKind::NotFound if is_on_path(&self.name) => {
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

fn is_on_path(name: &str) -> bool {
    Path::new(name).components().count() == 1
}

/// The value of `dir`, which may be written with backslashes on any system.
fn dir(params: &Params) -> Option<PathBuf> {
    params.get("dir").map(|_| paths::from_text(&params.text("dir").replace('\\', "/")).into())
}

/// The value of a [`Program::time_param`], if it has one.
pub fn seconds(params: &Params, key: &str) -> Option<Duration> {
    params.get(key).map(|_| Duration::from_secs_f64(params.float(key)))
}
