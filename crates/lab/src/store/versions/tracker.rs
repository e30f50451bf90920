//! Saving a cell's games only while its programs' files stay as they were.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arena_agents::process::sources::{self, Access, Environment, Trace, TraceEvent};
use arena_core::catalogue::GameInfo;
use arena_core::model::Error;

use super::files::Files;
use super::provenance::{Dependency, Provenance, declared_files};
use super::spec_folder::SpecFolder;
use crate::runner::{Batch, Sink};
use crate::spec::{Cell, Plan};
use crate::store::JournalWriter;

/// A sink in front of a journal. It saves each cell's provenance before its games, and refuses
/// games once one of their files has changed, which ends the run.
pub struct Tracker {
    journal: Arc<JournalWriter>,
    state: Mutex<State>,
}

/// What happened to the files during one attempt at a plan.
#[derive(Default)]
pub struct Changes {
    /// Each input that changed, with the cells that use it.
    pub inputs: BTreeMap<String, Vec<usize>>,
    /// The files that the programs write.
    outputs: BTreeSet<String>,
}

struct State {
    /// Without one, every program counts by its folder.
    trace: Option<Trace>,
    files: Files,
    /// The outside cells, by key.
    cells: HashMap<u64, TrackedCell>,
    /// The inputs that ended the attempt before this one, and those that end this one.
    changed_before: BTreeSet<String>,
    changed: BTreeSet<String>,
    /// The cell that has saved games last.
    latest: Option<u64>,
}

struct TrackedCell {
    index: usize,
    /// That of its coming games, with the files that the journal has.
    provenance: Provenance,
    /// The files that count.
    names: BTreeSet<String>,
    /// Those of its Python programs' folders, which count if a program's reading is unseen.
    fallback: Vec<String>,
    is_traced: bool,
    has_saved: bool,
}

impl Tracker {
    /// Notes the files as they are now. `earlier` is what ended the attempt before.
    pub fn new(
        plan: &Plan,
        game: &GameInfo,
        journal: Arc<JournalWriter>,
        earlier: Changes,
    ) -> Result<Self, Error> {
        let mut files = Files::new(SpecFolder::of(plan), earlier.outputs);
        let reader = journal.reader()?;
        let mut cells = HashMap::new();
        for (index, cell) in plan.cells.iter().enumerate().filter(|(_, cell)| cell.is_outside()) {
            let mut provenance = Provenance::of(plan, cell, game);
            if let Some(saved) = reader.provenance(cell.journal_key())? {
                provenance.files = saved.files;
            }
            cells.insert(cell.journal_key(), TrackedCell::new(index, cell, provenance, &mut files));
        }

        let state = State {
            trace: Trace::new().ok(),
            files,
            cells,
            changed_before: earlier.inputs.into_keys().collect(),
            changed: BTreeSet::new(),
            latest: None,
        };
        Ok(Self { journal, state: Mutex::new(state) })
    }

    /// Notes what the programs have left behind, once they have ended.
    pub fn finish(&self, was_cut_short: bool) -> Result<Changes, Error> {
        let mut state = self.state();
        state.read_trace()?;
        state.find_last_outputs(was_cut_short);

        let State { files, cells, changed, .. } = &mut *state;
        let mut inputs: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (&key, cell) in cells {
            for name in changed.intersection(&cell.names) {
                inputs.entry(name.clone()).or_default().push(cell.index);
            }
            let outputs = cell.provenance.files.keys().filter(|it| files.outputs.contains(*it));
            let update = cell.update(outputs.cloned().collect(), files, true);
            if !update.files.is_empty() {
                self.journal.save_provenance(key, &update)?;
            }
        }
        Ok(Changes { inputs, outputs: files.outputs.clone() })
    }

    /// Fails if one of the cell's files has changed, and otherwise saves any that are new.
    fn admit(&self, key: u64) -> Result<(), Error> {
        let mut state = self.state();
        if !state.cells.contains_key(&key) {
            return Ok(());
        }
        let changed = state.changed_inputs(key)?;
        if let Some(name) = changed.first() {
            let error = Error::Failed(format!("the file {name} changed during the run"));
            state.changed.extend(changed);
            return Err(error);
        }

        state.latest = Some(key);
        let State { files, cells, .. } = &mut *state;
        let cell = cells.get_mut(&key).expect("the cell is tracked");
        let update = cell.update(cell.names.clone(), files, false);
        if !cell.has_saved || !update.files.is_empty() {
            self.journal.save_provenance(key, &update)?;
        }
        cell.has_saved = true;
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Sink for Tracker {
    fn save(&self, key: u64, batch: &Batch) -> Result<(), Error> {
        self.admit(key)?;
        self.journal.save(key, batch)
    }

    fn save_half_deal(&self, key: u64, game: &Batch) -> Result<(), Error> {
        self.admit(key)?;
        self.journal.save_half_deal(key, game)
    }

    fn mark_unrepeatable(&self, key: u64) -> Result<(), Error> {
        self.admit(key)?;
        self.journal.mark_unrepeatable(key)
    }

    fn environment(&self, key: u64) -> Environment {
        self.state().trace.as_ref().map(|trace| trace.environment(key)).unwrap_or_default()
    }
}

impl State {
    fn read_trace(&mut self) -> Result<(), Error> {
        let Some(trace) = &mut self.trace else { return Ok(()) };
        for TraceEvent { tag, access } in trace.take_events()? {
            let Some(cell) = self.cells.get_mut(&tag) else { continue };
            match access {
                Access::Started => cell.is_traced = true,
                Access::Read { path, modified } => {
                    let name = self.files.folder.name_of(&path);
                    self.files.add_read(&name, modified);
                    cell.names.insert(name);
                }
                Access::Write(path) => {
                    self.files.outputs.insert(self.files.folder.name_of(&path));
                }
                Access::Unseen => {
                    cell.fallback.retain(|name| !name.ends_with(".py"));
                    cell.fall_back(&mut self.files);
                }
            }
        }
        Ok(())
    }

    fn changed_inputs(&mut self, key: u64) -> Result<Vec<String>, Error> {
        self.read_trace()?;
        let cell = self.cells.get_mut(&key).expect("the cell is tracked");
        if !cell.is_traced {
            cell.fall_back(&mut self.files);
        }
        let changed = cell.names.iter().filter(|name| self.files.has_changed(name));
        let mut changed: Vec<_> = changed.cloned().collect();

        // What changes again before the first games are over is the program's own doing.
        for name in changed.iter().filter(|_| !cell.has_saved) {
            if self.changed_before.contains(name) && self.files.may_be_output(name) {
                self.files.outputs.insert(name.clone());
            }
        }

        // A Python program reports a write before it makes it.
        if !changed.is_empty() {
            self.read_trace()?;
            changed.retain(|name| !self.files.outputs.contains(name));
        }
        Ok(changed)
    }

    /// Finds the logs that have grown since the last games, and what a program wrote as it ended.
    fn find_last_outputs(&mut self, was_cut_short: bool) {
        for (&key, cell) in &self.cells {
            let has_just_ended = self.latest == Some(key) && !was_cut_short;
            for name in &cell.names {
                if self.files.may_be_output(name) && self.files.has_changed(name) && has_just_ended
                {
                    self.files.add_possibly_read_output(name);
                }
            }
        }
    }
}

impl TrackedCell {
    fn new(index: usize, cell: &Cell, provenance: Provenance, files: &mut Files) -> Self {
        let mut names: BTreeSet<_> = provenance.files.keys().cloned().collect();
        for (name, dependency) in &provenance.files {
            match dependency.version() {
                Some(version) => files.expect(name, version),
                None => {
                    files.outputs.insert(name.clone());
                }
            }
        }

        let mut fallback = Vec::new();
        for agent in cell.agents().filter(|agent| agent.outside) {
            for name in declared_files(agent) {
                files.expect(name, &agent.params.watched[name]);
                files.allow_as_output(name);
                names.insert(name.clone());
            }

            // The first games did without whatever has been added to the folder since.
            let mut listed = files.folder.files_of(agent);
            if !provenance.files.is_empty() && !sources::is_traced(&agent.params) {
                listed.retain(|name| provenance.files.contains_key(name));
            }
            files.add_folder(&listed);
            if sources::is_traced(&agent.params) {
                fallback.extend(listed);
            } else {
                for name in listed {
                    files.allow_as_output(&name);
                    names.insert(name);
                }
            }
        }
        Self { index, provenance, names, fallback, is_traced: false, has_saved: false }
    }

    fn fall_back(&mut self, files: &mut Files) {
        for name in self.fallback.drain(..) {
            files.allow_as_output(&name);
            self.names.insert(name);
        }
    }

    /// What the journal has yet to be told of some files.
    fn update(&mut self, names: BTreeSet<String>, files: &Files, at_end: bool) -> Provenance {
        let mut new: BTreeMap<String, Dependency> = BTreeMap::new();
        for name in names {
            let dependency = files.dependency(&name, at_end);
            if self.provenance.files.get(&name) != Some(&dependency) {
                self.provenance.files.insert(name.clone(), dependency.clone());
                new.insert(name, dependency);
            }
        }
        let Provenance { identity, limits, .. } = &self.provenance;
        Provenance { identity: identity.clone(), limits: limits.clone(), files: new }
    }
}
