//! Hearing from Python processes which files they use.
//!
//! Python imports a module `sitecustomize` as it starts. Ours comes first on `PYTHONPATH`, and
//! appends to one file that all the processes of a run share. So nothing passes through the
//! protocol, and a process is heard even if it crashes, or another program has started it.

use std::cell::RefCell;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;
use std::{env, iter};

use arena_core::text::paths;
use serde::Deserialize;
use tempfile::TempDir;

const HOOK: &str = include_str!("sitecustomize.py");
const TAG_VARIABLE: &str = "ARENA_TRACE_TAG";
const EVENTS: &str = "events.jsonl";

/// Variables for a program's environment.
pub type Environment = Vec<(&'static str, OsString)>;

thread_local! {
    static ENVIRONMENT: RefCell<Environment> = const { RefCell::new(Vec::new()) };
}

/// Sets what is added to the environment of the programs that this thread starts from now on.
pub fn set_environment(environment: Environment) {
    ENVIRONMENT.set(environment);
}

/// The tag that those programs report under. A process that goes on to another cell takes it up.
pub fn tag() -> Option<String> {
    let (_, tag) = environment().into_iter().find(|(name, _)| *name == TAG_VARIABLE)?;
    tag.into_string().ok()
}

pub(in crate::process) fn environment() -> Environment {
    ENVIRONMENT.with_borrow(Clone::clone)
}

/// The reports of one run's Python processes.
pub struct Trace {
    events: File,
    /// The start of a line that is still being written.
    pending: Vec<u8>,
    folder: TempDir,
}

/// One report.
#[derive(Debug, Deserialize)]
pub struct TraceEvent {
    /// As given to [`Trace::environment`].
    pub tag: u64,
    /// What the process did.
    pub access: Access,
}

/// What a Python process reports. Paths are absolute.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    /// It has begun to report.
    Started,
    /// It reads a file, lists a folder, or looks for either.
    Read {
        /// The file or the folder.
        #[serde(deserialize_with = "path_from_text")]
        path: PathBuf,
        /// When that was last written, in nanoseconds since 1970, if it exists.
        modified: Option<u128>,
    },
    /// It is about to change a file, or the names in a folder.
    Write(#[serde(deserialize_with = "path_from_text")] PathBuf),
    /// It may read files unseen, through another program or a native library.
    Unseen,
}

impl Trace {
    /// Makes its temporary files.
    pub fn new() -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("arena-trace-").tempdir()?;
        fs::write(folder.path().join("sitecustomize.py"), HOOK)?;
        fs::write(folder.path().join(EVENTS), "")?;
        Ok(Self { events: File::open(folder.path().join(EVENTS))?, pending: Vec::new(), folder })
    }

    /// What makes a Python process report here, under `tag`.
    pub fn environment(&self, tag: u64) -> Environment {
        let inherited = env::var_os("PYTHONPATH").filter(|path| !path.is_empty());
        let inherited = inherited.iter().flat_map(env::split_paths);
        match env::join_paths(iter::once(self.folder.path().to_owned()).chain(inherited)) {
            Ok(path) => vec![("PYTHONPATH", path), (TAG_VARIABLE, tag.to_string().into())],
            Err(_) => Vec::new(),
        }
    }

    /// What has been reported since the last call.
    pub fn take_events(&mut self) -> io::Result<Vec<TraceEvent>> {
        self.events.read_to_end(&mut self.pending)?;
        let end = self.pending.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let lines: Vec<_> = self.pending.drain(..end).collect();
        let lines = lines.split(|&byte| byte == b'\n');
        Ok(lines.filter_map(|line| serde_json::from_slice(line).ok()).collect())
    }
}

fn path_from_text<'de, D: serde::Deserializer<'de>>(text: D) -> Result<PathBuf, D::Error> {
    Ok(paths::from_text(&String::deserialize(text)?).into())
}
