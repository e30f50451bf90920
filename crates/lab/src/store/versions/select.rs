//! Finding the saved games that a plan's outside agents would play again as they are now.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use arena_agents::process::sources::FileState;
use arena_core::catalogue::GameInfo;
use arena_core::model::{Error, FaultKind, Record, Team, digest};

use super::provenance::{Provenance, TimeLimits, declared_files};
use super::spec_folder::SpecFolder;
use crate::spec::{Cell, Plan};
use crate::store::{JournalReader, Results};

/// Why a cell's saved games no longer count, where a comparison of the plans does not show it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Outdated {
    /// A file that the spec does not name has changed.
    #[error("the file {0} changed")]
    File(String),
    /// The games have no provenance, and the program's folder has files that were not watched.
    #[error("the saved games do not say which files their program read")]
    Unknown,
}

/// Gives each outside cell the key of saved games that still hold for it, or else an unused one.
/// Returns the cells whose games are outdated, by cause.
pub fn select_keys(
    plan: &mut Arc<Plan>,
    game: &GameInfo,
    journal: Option<&JournalReader>,
) -> Result<BTreeMap<Outdated, Vec<usize>>, Error> {
    let mut outdated: BTreeMap<Outdated, Vec<usize>> = BTreeMap::new();
    let Some(journal) = journal.filter(|_| plan.is_outside()) else { return Ok(outdated) };
    let plan = Arc::make_mut(plan);
    let folder = SpecFolder::of(plan);
    refresh_declared_files(plan, &folder);
    let mut selector = Selector::new(journal, folder)?;

    // Cells that are alike keep their own games before any looks for others'.
    let mut taken = HashSet::new();
    let mut unmatched = Vec::new();
    for (index, cell) in plan.cells.iter().enumerate().filter(|(_, cell)| cell.is_outside()) {
        let wanted = Provenance::of(plan, cell, game);
        if selector.own_games_hold(cell, &wanted)? {
            taken.insert(cell.journal_key());
        } else {
            unmatched.push((index, wanted));
        }
    }

    for (index, wanted) in unmatched {
        let cell = &mut plan.cells[index];
        if let Some(key) = selector.find(&wanted, &taken)? {
            cell.key = format!("{key:016x}");
        } else {
            if let Some(cause) = selector.cause(cell, &wanted)? {
                outdated.entry(cause).or_default().push(index);
            }
            while taken.contains(&cell.journal_key()) || journal.has(cell.journal_key())? {
                cell.key = digest(format!("{}/next", cell.key).as_bytes());
            }
        }
        taken.insert(cell.journal_key());
    }
    Ok(outdated)
}

/// Whether the files that a shard's games were played with are still those beside `plan`'s spec.
pub fn is_up_to_date(shard: &Results, plan: &Plan) -> bool {
    let Some(journal) = shard.journal.as_ref().filter(|_| plan.is_outside()) else { return true };
    let Ok(mut selector) = Selector::new(journal, SpecFolder::of(plan)) else { return false };
    shard.plan.cells.iter().filter(|cell| cell.is_outside()).all(|cell| {
        let key = cell.journal_key();
        if selector.saved.contains_key(&key) {
            selector.changed_file(key).is_none()
        } else {
            !journal.has(key).unwrap_or(true) || selector.declares_all(cell)
        }
    })
}

/// A declared file may have changed since the plan was made.
fn refresh_declared_files(plan: &mut Plan, folder: &SpecFolder) {
    let mut versions = HashMap::new();
    for agent in plan.cells.iter_mut().flat_map(Cell::agents_mut) {
        let names: Vec<_> = declared_files(agent).cloned().collect();
        for name in names {
            let read = || FileState::read(&folder.path_of(&name)).version;
            agent.params.watch(&name, versions.entry(name.clone()).or_insert_with(read).clone());
        }
    }
}

struct Selector<'a> {
    journal: &'a JournalReader,
    folder: SpecFolder,
    saved: BTreeMap<u64, Provenance>,
    keys_by_identity: HashMap<String, Vec<u64>>,
    /// Whether a file has a version, by its name and that version.
    checked: HashMap<(String, String), bool>,
}

impl<'a> Selector<'a> {
    fn new(journal: &'a JournalReader, folder: SpecFolder) -> Result<Self, Error> {
        let mut saved = BTreeMap::new();
        let mut keys_by_identity: HashMap<_, Vec<_>> = HashMap::new();
        for &key in journal.keys_with_provenance()? {
            if let Some(provenance) = journal.provenance(key)? {
                keys_by_identity.entry(provenance.identity.clone()).or_default().push(key);
                saved.insert(key, provenance);
            }
        }
        Ok(Self { journal, folder, saved, keys_by_identity, checked: HashMap::new() })
    }

    fn own_games_hold(&mut self, cell: &Cell, wanted: &Provenance) -> Result<bool, Error> {
        let key = cell.journal_key();
        if self.saved.contains_key(&key) {
            self.holds(key, wanted)
        } else {
            Ok(self.journal.has(key)? && self.declares_all(cell))
        }
    }

    /// Whether a cell's key alone vouches for its games, as it must for those of earlier releases.
    fn declares_all(&mut self, cell: &Cell) -> bool {
        cell.agents().filter(|agent| agent.outside).all(|agent| {
            let files = self.folder.files_of(agent);
            files.iter().all(|name| agent.params.watched.contains_key(name))
        })
    }

    fn find(&mut self, wanted: &Provenance, taken: &HashSet<u64>) -> Result<Option<u64>, Error> {
        for key in self.keys_by_identity.get(&wanted.identity).cloned().unwrap_or_default() {
            if !taken.contains(&key) && self.holds(key, wanted)? {
                return Ok(Some(key));
            }
        }
        Ok(None)
    }

    /// Whether the games under a key that has a provenance are those that `wanted` would give.
    fn holds(&mut self, key: u64, wanted: &Provenance) -> Result<bool, Error> {
        if self.saved[&key].identity != wanted.identity || self.changed_file(key).is_some() {
            return Ok(false);
        }

        let limits = self.saved[&key].limits.iter().zip(&wanted.limits);
        for (team, (old, new)) in Team::BOTH.into_iter().zip(limits) {
            if old != new && (is_tighter(new, old) || self.has_timed_out(key, team)?) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn changed_file(&mut self, key: u64) -> Option<String> {
        for (name, dependency) in &self.saved.get(&key)?.files {
            let Some(version) = dependency.version() else { continue };
            let checked = self.checked.entry((name.clone(), version.to_owned()));
            if !*checked.or_insert_with(|| self.folder.has(name, version)) {
                return Some(name.clone());
            }
        }
        None
    }

    fn has_timed_out(&self, key: u64, team: Team) -> Result<bool, Error> {
        let is_timeout = |record: &Record| {
            record.forfeit.is_some_and(|it| it.team == team && it.kind == FaultKind::Timeout)
        };
        let half_deals = self.journal.half_deals(key)?;
        let mut found = half_deals.iter().flat_map(|batch| &batch.records).any(is_timeout);
        self.journal.read_games(key, 0..u64::MAX, |_, record, _| {
            found |= is_timeout(record);
            Ok(())
        })?;
        Ok(found)
    }

    /// Why the cell's own games, or else its latest, do not hold.
    fn cause(&mut self, cell: &Cell, wanted: &Provenance) -> Result<Option<Outdated>, Error> {
        let own = cell.journal_key();
        let key = if self.saved.contains_key(&own) {
            Some(own)
        } else if self.journal.has(own)? {
            return Ok(Some(Outdated::Unknown));
        } else {
            self.keys_by_identity.get(&wanted.identity).and_then(|keys| keys.last().copied())
        };

        let is_declared = |name: &String| cell.params().any(|it| it.watched.contains_key(name));
        let changed = key.and_then(|key| self.changed_file(key));
        Ok(changed.filter(|name| !is_declared(name)).map(Outdated::File))
    }
}

fn is_tighter(new: &TimeLimits, old: &TimeLimits) -> bool {
    new.iter().any(|(key, seconds)| old.get(key).is_none_or(|before| seconds < before))
}
