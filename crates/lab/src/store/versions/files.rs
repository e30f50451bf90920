//! The one version of each file that a run's programs may see, and the files that have left it.

use std::collections::{BTreeSet, HashMap, HashSet};

use arena_agents::process::sources::{self, FileState};

use super::provenance::Dependency;
use super::spec_folder::SpecFolder;

/// How much of one program's folder is read. Further files count by their size and time.
const MAX_FOLDER_BYTES: u64 = 32 << 20;

/// Files are known by their names from the spec's folder.
pub(super) struct Files {
    pub folder: SpecFolder,
    states: HashMap<String, FileState>,
    /// Those of programs that do not report what they write.
    possible_outputs: HashSet<String>,
    /// Those that a program has reported to read.
    read: HashSet<String>,
    /// Those that the programs write.
    pub outputs: BTreeSet<String>,
    /// Those of which a program may have seen another version.
    differing: HashSet<String>,
}

impl Files {
    pub fn new(folder: SpecFolder, outputs: BTreeSet<String>) -> Self {
        Self {
            folder,
            states: HashMap::new(),
            possible_outputs: HashSet::new(),
            read: HashSet::new(),
            outputs,
            differing: HashSet::new(),
        }
    }

    /// Adds a file that must have `version`.
    pub fn expect(&mut self, name: &str, version: &str) {
        let read = || FileState::read_like(&self.folder.path_of(name), version);
        let state = self.states.entry(name.to_owned()).or_insert_with(read);
        if state.version != version && !self.folder.has(name, version) {
            self.differing.insert(name.to_owned());
        }
    }

    /// Adds the files of a program's folder as they are now.
    pub fn add_folder(&mut self, names: &[String]) {
        let mut bytes_left = MAX_FOLDER_BYTES;
        for name in names.iter().filter(|name| !self.outputs.contains(*name)) {
            if self.states.contains_key(name) {
                continue;
            }
            let path = self.folder.path_of(name);
            let size = path.metadata().map_or(0, |metadata| metadata.len());
            let state = if size <= bytes_left {
                bytes_left -= size;
                FileState::read(&path)
            } else {
                FileState::skim(&path)
            };
            self.states.insert(name.clone(), state);
        }
    }

    /// Notes that a program may write a file without a report.
    pub fn allow_as_output(&mut self, name: &str) {
        if !sources::is_code(name.as_ref()) {
            self.possible_outputs.insert(name.to_owned());
        }
    }

    /// Adds a file that a program read when it had been `modified` last.
    pub fn add_read(&mut self, name: &str, modified: Option<u128>) {
        let is_new = self.read.insert(name.to_owned());
        if self.outputs.contains(name) {
            return;
        }

        let path = self.folder.path_of(name);
        let is_unread = self.states.get(name).is_none_or(|it| is_new && it.is_skimmed_as(&path));
        if is_unread {
            let state = FileState::read(&path);
            // A folder's time changes with every file, even one that does not count.
            if state.modified() != modified && !path.is_dir() {
                self.differing.insert(name.to_owned());
            }
            self.states.insert(name.to_owned(), state);
        }
    }

    /// Takes a file for an output, but keeps the version that is left, so that an edit still shows.
    pub fn add_possibly_read_output(&mut self, name: &str) {
        self.outputs.insert(name.to_owned());
        self.read.insert(name.to_owned());
    }

    /// Whether an input has left its version. One that has only grown may be a log instead.
    pub fn has_changed(&mut self, name: &str) -> bool {
        if self.outputs.contains(name) {
            return false;
        }
        let path = self.folder.path_of(name);
        let may_be_log = self.may_be_output(name);
        let Some(state) = self.states.get_mut(name) else { return false };
        if !state.is_current(&path) {
            if may_be_log && state.has_been_appended_to(&path) {
                self.outputs.insert(name.to_owned());
                return false;
            }
            self.differing.insert(name.to_owned());
        }
        self.differing.contains(name)
    }

    pub fn may_be_output(&self, name: &str) -> bool {
        self.possible_outputs.contains(name) && !self.read.contains(name)
    }

    /// A file's part in the games so far. What a program leaves is only known `at_end`.
    pub fn dependency(&self, name: &str, at_end: bool) -> Dependency {
        match self.states.get(name) {
            Some(state) if !self.outputs.contains(name) => Dependency::Input(state.version.clone()),
            _ if at_end && self.read.contains(name) => {
                Dependency::Output(Some(FileState::read(&self.folder.path_of(name)).version))
            }
            _ => Dependency::Output(None),
        }
    }
}
