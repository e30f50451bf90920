//! Naming files from the spec's folder, so that a project can move with its runs.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use arena_agents::process::sources::{self, FileState};
use arena_core::model::{Submission, Value};
use arena_core::text::paths;
use itertools::Itertools;

use crate::spec::{AgentConfig, Cell, Plan};

/// The folder of a plan's spec, and what has been read in it.
pub(super) struct SpecFolder {
    path: PathBuf,
    /// The files of each program's folder.
    listings: HashMap<ProgramKey, Vec<String>>,
}

/// What decides which folder is a program's.
#[derive(PartialEq, Eq, Hash)]
struct ProgramKey {
    /// Its `command`, `code` and `dir`.
    values: [Option<Value>; 3],
    submission: Option<Box<Submission>>,
}

impl SpecFolder {
    pub fn of(plan: &Plan) -> Self {
        let program = plan.cells.iter().flat_map(Cell::agents).find(|agent| agent.outside);
        let folder = program.map_or(Path::new("."), |agent| agent.params.folder());
        // This is the form in which a process knows its working folder.
        let path = if cfg!(unix) { folder.canonicalize() } else { std::path::absolute(folder) };
        Self { path: path.unwrap_or_else(|_| folder.to_owned()), listings: HashMap::new() }
    }

    pub fn path_of(&self, name: &str) -> PathBuf {
        self.path.join(paths::from_text(name))
    }

    /// The name of an absolute path, with `/` on every system.
    pub fn name_of(&self, path: &Path) -> String {
        let pairs = self.path.components().zip(path.components());
        let shared = pairs.take_while(|(own, other)| own == other).count();
        if shared == 0 {
            return paths::to_text(path);
        }

        let up = self.path.components().skip(shared).map(|_| Component::ParentDir);
        let parts = up.chain(path.components().skip(shared));
        let name = parts.map(|part| paths::to_text(part.as_ref())).join("/");
        if name.is_empty() { ".".to_owned() } else { name }
    }

    /// The files of a program's folder, the nearest first.
    pub fn files_of(&mut self, agent: &AgentConfig) -> Vec<String> {
        let values = ["command", "code", "dir"].map(|key| agent.params.get(key).cloned());
        let key = ProgramKey { values, submission: agent.params.submission.clone() };
        if let Some(names) = self.listings.get(&key) {
            return names.clone();
        }

        let files = sources::folder_files(&agent.params, &self.path);
        let names: Vec<_> = files.iter().map(|path| self.name_of(path)).collect();
        self.listings.insert(key, names.clone());
        names
    }

    /// Whether a file has this version now.
    pub fn has(&self, name: &str, version: &str) -> bool {
        FileState::read_like(&self.path_of(name), version).version == version
    }
}
