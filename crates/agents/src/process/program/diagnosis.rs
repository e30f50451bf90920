//! The likely cause, and the fix, when a program does not start.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use arena_core::model::{Fault, FaultKind};
use arena_core::text::paths;

use super::command_line::is_python;
use super::{Program, is_bare_name};

/// What Python says without the package, or with an unrelated one of that name.
const NO_PACKAGE: [&str; 2] = ["No module named 'arena'", "No module named 'arena._agents'"];

/// What Windows says of a script that is run as a program.
const ERROR_BAD_EXE_FORMAT: i32 = 193;

const SANDBOX_HINT: &str = "it runs in a sandbox, and sees only its own files and those that \
                            `command` and `files` name; --no-sandbox lifts that";

/// Why the system did not run a program.
#[derive(Debug, thiserror::Error)]
pub(super) enum SpawnError {
    #[error("it is not on the PATH; write `./{0}`, or put its interpreter before it")]
    OnlyInWorkingFolder(String),
    #[error("it is not on the PATH; install it, or give its path")]
    NotOnPath,
    #[error(
        "no Python is on the PATH, as `python3`, `python` or `py`; install it, or give its path"
    )]
    NoPython,
    #[error("the interpreter on its first line is missing, or that line ends in CR LF")]
    NoInterpreter,
    #[error("there is no file {}; paths start at the spec's folder", .0.display())]
    NoFile(PathBuf),
    #[error("it is not executable; use `chmod +x`, or put its interpreter before it")]
    NotExecutable,
    #[error("it is no Windows program; put its interpreter before it, as in `python bot.py`")]
    NotForWindows,
    #[error(transparent)]
    Other(io::Error),
}

impl Program {
    pub(super) fn diagnose_spawn(&self, error: io::Error) -> SpawnError {
        let path = self.executable_path();
        let is_bare = is_bare_name(&self.executable);
        match error.kind() {
            _ if cfg!(windows) && error.raw_os_error() == Some(ERROR_BAD_EXE_FORMAT) => {
                SpawnError::NotForWindows
            }
            ErrorKind::NotFound if is_bare && path.is_file() => {
                SpawnError::OnlyInWorkingFolder(self.executable.clone())
            }
            ErrorKind::NotFound if is_python(&self.executable) => SpawnError::NoPython,
            ErrorKind::NotFound if is_bare => SpawnError::NotOnPath,
            ErrorKind::NotFound if path.is_file() => SpawnError::NoInterpreter,
            ErrorKind::NotFound => SpawnError::NoFile(path),
            ErrorKind::PermissionDenied => SpawnError::NotExecutable,
            _ => SpawnError::Other(error),
        }
    }

    /// Adds a possible reason why a program that ran never got ready.
    pub(super) fn with_start_hint(&self, fault: Fault) -> Fault {
        let Some(hint) = self.start_hint(&fault) else { return fault };
        let hinted = Fault::new(fault.kind(), format!("{fault}\n  {hint}"))
            .with_full_text(format!("{}\n{hint}", fault.full_text()));
        match fault.suspected_shortage() {
            Some(resource) => hinted.with_suspected_shortage(resource),
            None => hinted,
        }
    }

    fn start_hint(&self, fault: &Fault) -> Option<String> {
        if !self.has_spawned.load(Relaxed) {
            return None;
        }
        if NO_PACKAGE.iter().any(|complaint| fault.full_text().contains(complaint)) {
            let fix = "in arena's folder, type `pip install .`";
            return Some(format!("this Python lacks arena's package; {fix}"));
        }

        if self.sandbox_files.is_some() && fault.full_text().contains("Permission denied") {
            return Some(SANDBOX_HINT.to_owned());
        }

        let script = self.script()?;
        if starts_with_utf16_bom(&self.working_folder.join(&script)) {
            let script = script.display();
            return Some(format!(
                "{script} is UTF-16, as PowerShell's `>` writes; save it as UTF-8"
            ));
        }

        let folder = script.parent()?;
        let runs_elsewhere = !self.has_own_folder && folder.iter().any(|part| part != ".");
        let has_other_files = self.working_folder.join(folder).read_dir().ok()?.nth(1).is_some();
        (fault.kind() == FaultKind::Crash && runs_elsewhere && has_other_files).then(|| {
            format!("if it reads files that lie beside it, add `dir = '{}'`", folder.display())
        })
    }

    /// The last word of the command that names a file.
    fn script(&self) -> Option<PathBuf> {
        let words = std::iter::once(&self.executable).chain(&self.arguments);
        let mut named = words.map(|word| PathBuf::from(paths::from_text(word)));
        named.rfind(|path| self.working_folder.join(path).is_file())
    }
}

fn starts_with_utf16_bom(path: &Path) -> bool {
    let mut start = [0; 2];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && matches!(start, [0xFF, 0xFE] | [0xFE, 0xFF])
}
