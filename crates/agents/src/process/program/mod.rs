//! The program that a spec names: its parameters, and how to start it.

mod command_line;
mod diagnosis;
mod params;

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use arena_core::model::{Fault, FaultKind, Params};
use arena_core::text::paths;
pub use command_line::split_command;
pub(super) use command_line::{is_any_python, substitute_python};
pub use params::{TIME_LIMITS, seconds};
pub(super) use params::{command_words, dir};

use super::child::{Process, Watchdog};
use super::resources::{self, Resource};
use super::sandbox::{Files, Sandbox};
use super::sources;

/// How many other starts are tried before a program is called unusable, and for how long at most.
const MAX_PROBES: u32 = 4;
const MAX_PROBE_TIME: Duration = Duration::from_secs(10);
const MAX_BUSY_RETRIES: u32 = 20;

const PYTHON_DEFAULTS: [(&str, &str); 2] = [
    // Otherwise each Python process walks its sets in another order, whatever its seed.
    ("PYTHONHASHSEED", "0"),
    // The protocol is UTF-8, and on Windows Python would take its pipes to be in a code page.
    ("PYTHONIOENCODING", "utf-8"),
];

/// A command line, and the folder to run it in.
#[derive(Debug)]
pub struct Program {
    executable: String,
    arguments: Vec<String>,
    working_folder: PathBuf,
    /// Whether `dir` names another folder than the spec's.
    has_own_folder: bool,
    /// All that it may see, if it runs in a sandbox.
    sandbox_files: Option<Files>,
    /// Whether its stderr is copied to ours.
    pub show_stderr: bool,
    /// How long it may take to get ready for a game.
    pub start_timeout: Duration,
    /// Whether the system has ever run a copy.
    has_spawned: AtomicBool,
    /// Whether any copy has ever been ready for a game.
    has_been_ready: AtomicBool,
    /// Held here so that it is not restarted between two copies.
    watchdog: OnceLock<Arc<Watchdog>>,
}

impl Program {
    /// Reads resolved parameters.
    pub fn new(params: &Params) -> Result<Self, Fault> {
        let spec_folder = std::path::absolute(params.folder())
            .map_err(|error| Fault::new(FaultKind::Unusable, error.to_string()))?;
        let working_folder = match dir(params) {
            Some(dir) => spec_folder.join(dir),
            None => spec_folder.clone(),
        };
        if !working_folder.is_dir() {
            let message = format!("there is no folder {} to run it in", working_folder.display());
            return Err(Fault::new(FaultKind::Unusable, message));
        }

        // A path from the spec's folder still works once `dir` is added.
        let locate = |word: String| {
            let path = paths::from_text(&word);
            let beside_spec = spec_folder.join(&path);
            if !working_folder.join(&path).exists() && beside_spec.is_file() {
                paths::to_text(&beside_spec)
            } else {
                word
            }
        };
        let mut words = command_words(params)?.into_iter();
        let name = words.next().unwrap_or_default();
        Ok(Self {
            executable: match substitute_python(&name) {
                Some(python) => paths::to_text(&python),
                None if is_bare_name(&name) => name,
                None => locate(name),
            },
            arguments: words.map(locate).collect(),
            has_own_folder: working_folder != spec_folder,
            working_folder,
            sandbox_files: Files::of(params, &spec_folder),
            show_stderr: params.flag("show_stderr"),
            start_timeout: Duration::from_secs_f64(params.float("start_timeout")),
            has_spawned: AtomicBool::new(false),
            has_been_ready: AtomicBool::new(false),
            watchdog: OnceLock::new(),
        })
    }

    /// Lets it read one more file, if it runs in a sandbox.
    pub(super) fn share(&mut self, file: PathBuf) {
        if let Some(files) = &mut self.sandbox_files {
            files.shared.push(file);
        }
    }

    /// Takes the arguments away that follow the first `words` of its command.
    pub fn split_off(&mut self, words: usize) -> Vec<String> {
        self.arguments.split_off(words - 1)
    }

    /// Starts a copy.
    pub fn spawn(&self) -> Result<Process, Fault> {
        let mut spawned = self.try_spawn();
        if spawned.as_ref().is_err_and(|error| Resource::of_error(error).is_some()) {
            resources::raise_limits();
            spawned = self.try_spawn();
        }

        // Another thread's child may hold a fresh copy of the executable open until its own exec.
        for _ in 0..MAX_BUSY_RETRIES {
            if spawned.as_ref().is_err_and(|it| it.kind() == io::ErrorKind::ExecutableFileBusy) {
                spawned = self.try_spawn();
            }
        }

        let process = spawned.map_err(|error| match Resource::of_error(&error) {
            Some(resource) => Fault::shortage(resource.name()),
            None => {
                let cause = self.diagnose_spawn(error);
                Fault::new(FaultKind::Crash, format!("cannot run `{}`: {cause}", self.executable))
            }
        })?;
        self.has_spawned.store(true, Relaxed);
        Ok(process)
    }

    fn try_spawn(&self) -> io::Result<Process> {
        // Systems differ on whether a relative path starts from the child's folder or ours.
        let mut command = if is_bare_name(&self.executable) {
            Command::new(&self.executable)
        } else {
            Command::new(self.executable_path())
        };
        command.args(self.arguments.iter().map(|word| paths::from_text(word)));
        command.current_dir(&self.working_folder);
        command.envs(sources::environment());

        let is_unset = |(name, _): &(&str, &str)| std::env::var_os(name).is_none();
        command.envs(PYTHON_DEFAULTS.into_iter().filter(is_unset));

        let watchdog = Watchdog::shared()?;
        self.watchdog.get_or_init(|| watchdog.clone());
        let Some(files) = &self.sandbox_files else {
            return Process::spawn(command, None, self.show_stderr, watchdog);
        };
        let (sandbox, command) = Sandbox::new(files, &command)?;
        Process::spawn(command, Some(sandbox), self.show_stderr, watchdog)
    }

    /// Runs `start`. Its failure loses one game if the program can start at all, and otherwise
    /// makes the program unusable. Which game comes first depends on the threads, so that game must
    /// not decide: `probe` tries other starts, by number, and says whether one worked.
    pub fn start_with_probes<T>(
        &self,
        start: impl FnOnce() -> Result<T, Fault>,
        mut probe: impl FnMut(u32) -> bool,
        cancel: &AtomicBool,
    ) -> Result<T, Fault> {
        let began = Instant::now();
        let fault = match start() {
            Ok(started) => {
                self.has_been_ready.store(true, Relaxed);
                return Ok(started);
            }
            Err(fault) if !fault.kind().loses_the_game() => return Err(fault),
            Err(fault) => fault,
        };

        let is_in_doubt = || !self.has_been_ready.load(Relaxed) && !cancel.load(Relaxed);
        for number in 0..MAX_PROBES {
            if is_in_doubt() && began.elapsed() < MAX_PROBE_TIME && probe(number) {
                self.has_been_ready.store(true, Relaxed);
            }
        }
        if is_in_doubt() {
            Err(self.with_start_hint(fault).of_kind(FaultKind::Unusable))
        } else {
            Err(fault)
        }
    }

    /// The executable as a path from the working folder.
    fn executable_path(&self) -> PathBuf {
        self.working_folder.join(paths::from_text(&self.executable)).components().collect()
    }
}

/// Whether the system looks for `name` on the PATH.
fn is_bare_name(name: &str) -> bool {
    Path::new(name).components().count() == 1
}
