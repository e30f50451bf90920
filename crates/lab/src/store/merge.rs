//! Joining shards into the run that one machine would have made.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_core::text::words;

use super::layout::{self, SHARDS};
use super::manifest::Manifest;
use super::versions::Provenance;
use super::{FaultLog, JournalWriter, Results, Shard, changes, play_alike};
use crate::runner::{Batch, Failure, Sink, Status};
use crate::spec::Plan;

/// A batch of the merged journal ends with the deal that reaches one of these.
const BATCH_GAMES: usize = 16_384;
const BATCH_MOVES: usize = 1 << 20;
/// The costs of so many games are read at a time.
const COST_GAMES: u64 = 1 << 16;

/// A full set of shards of one plan, each with all its games.
pub struct Shards {
    folders: Vec<PathBuf>,
    /// The plan that they share.
    pub plan: Arc<Plan>,
    /// By cell, why some shard could not play it.
    pub failures: BTreeMap<usize, Failure>,
    /// By cell, what all shards' games were played by.
    provenance: BTreeMap<usize, Provenance>,
}

struct LoadedShard {
    folder: PathBuf,
    results: Results,
}

impl Shards {
    /// Checks that every game is there exactly once. A run's folder stands for the shards in it.
    pub fn check(catalogue: &Catalogue, folders: &[PathBuf]) -> Result<Self, Error> {
        let mut by_index: BTreeMap<u64, PathBuf> = BTreeMap::new();
        let mut first: Option<LoadedShard> = None;
        let mut unfinished = Vec::new();
        let mut failures = BTreeMap::new();
        let mut provenance = BTreeMap::new();
        for folder in folders.iter().flat_map(|folder| shards_in(folder)) {
            let loaded = LoadedShard { results: Results::load(&folder)?, folder };
            let shard = loaded.results.shard;
            if let Some(first) = &first {
                check_same_run(catalogue, first, &loaded)?;
            }
            if let Some(other) = by_index.insert(shard.index, loaded.folder.clone()) {
                return Err(Error::Failed(format!(
                    "shard {shard} is there twice, in {} and {}; name each shard once",
                    other.display(),
                    loaded.folder.display()
                )));
            }

            if !loaded.results.cells_that_are(Status::Partial).is_empty() {
                unfinished.push(shard);
            }
            add_provenance(&loaded, &mut provenance)?;
            failures.extend(loaded.results.failures());
            first.get_or_insert(loaded);
        }

        let Some(LoadedShard { results: first, .. }) = first else {
            return Err(Error::Usage("name the shards' folders".to_owned()));
        };
        check_complete(first.shard.count, &by_index, &unfinished)?;
        let plan = first.playable_plan()?;
        Ok(Self { folders: by_index.into_values().collect(), plan, failures, provenance })
    }

    /// Whether `folder` is one of them.
    pub fn includes(&self, folder: &Path) -> bool {
        let Ok(folder) = folder.canonicalize() else { return false };
        self.folders.iter().any(|shard| shard.canonicalize().is_ok_and(|shard| shard == folder))
    }

    /// Copies every game into the journal of the run in `target`, and every fault into its log.
    pub fn copy_to(&self, journal: &JournalWriter, target: &Path) -> Result<(), Error> {
        for (&index, provenance) in &self.provenance {
            journal.save_provenance(self.plan.cells[index].journal_key(), provenance)?;
        }
        for folder in &self.folders {
            FaultLog::new(target).add_log_of(folder)?;
            let shard = Results::load(folder)?;
            for (index, cell) in self.plan.cells.iter().enumerate() {
                self.copy_games(&shard, index, journal)?;
                if shard.cells[index].unrepeatable {
                    journal.mark_unrepeatable(cell.journal_key())?;
                }
            }
        }
        Ok(())
    }

    /// Copies one cell's games with their moves, costs, causes and recordings.
    fn copy_games(
        &self,
        shard: &Results,
        index: usize,
        journal: &JournalWriter,
    ) -> Result<(), Error> {
        let Some(source) = &shard.journal else { return Ok(()) };
        let causes = source.causes(shard.plan.cells[index].journal_key())?;
        let cell = &self.plan.cells[index];
        let key = shard.plan.cells[index].journal_key();
        for run in source.recorded_runs(key)? {
            let recording = source.recording(key, run)?.unwrap_or_default();
            journal.save_recording(cell.journal_key(), run, &recording)?;
        }

        let keeps_moves = self.plan.conditions(cell).keep_moves;
        let save = |mut batch: Batch| {
            let games = batch.start..batch.end();
            if games.is_empty() {
                return Ok(());
            }
            batch.causes.extend(causes.iter().filter(|it| games.contains(&it.run)).cloned());
            journal.save(cell.journal_key(), &batch)
        };

        let mut costs = BTreeMap::new();
        let mut costs_end = 0;
        let mut batch = Batch::default();
        let mut move_count = 0;
        shard.for_each_game(index, &mut |run, record, moves| {
            if run >= costs_end {
                costs_end = run + COST_GAMES;
                shard.for_costs_in(index, run..costs_end, &mut |run, cost| {
                    costs.insert(run, cost);
                })?;
            }
            let cost = costs.remove(&run);

            // A batch has the costs of all its games, or of none.
            let fits = run == batch.end() && cost.is_none() == batch.costs.is_empty();
            let is_full = batch.records.len() >= BATCH_GAMES || move_count >= BATCH_MOVES;
            if !fits || is_full && run.is_multiple_of(cell.games_per_deal()) {
                save(std::mem::take(&mut batch))?;
                batch.start = run;
                move_count = 0;
            }

            batch.records.push(record.clone());
            batch.costs.extend(cost);
            if keeps_moves {
                batch.moves.push(moves.clone());
            }
            move_count += moves.len();
            Ok(())
        })?;
        save(batch)
    }
}

/// The shards that have begun inside a run's folder, or else the folder itself.
fn shards_in(folder: &Path) -> Vec<PathBuf> {
    let parent = if folder.ends_with(SHARDS) { folder.to_owned() } else { folder.join(SHARDS) };
    let mut shards: Vec<_> = layout::entries(&parent).map(|entry| entry.path()).collect();
    shards.retain(|shard| Manifest::read(shard).is_ok());
    shards.sort();
    if shards.is_empty() { vec![folder.to_owned()] } else { shards }
}

fn check_same_run(
    catalogue: &Catalogue,
    first: &LoadedShard,
    second: &LoadedShard,
) -> Result<(), Error> {
    let a = &first.results;
    let b = &second.results;
    let cause = if a.shard.count != b.shard.count {
        format!("one is shard {} and the other shard {}", a.shard, b.shard)
    } else if play_alike(&a.plan, &b.plan, catalogue) {
        return Ok(());
    } else {
        let game = b.plan.find_game(catalogue)?;
        let change = changes::describe(&a.plan, &b.plan, game.info()).into_keys().next();
        change.unwrap_or_else(|| "their cells or `runs` differ".to_owned())
    };

    Err(Error::Failed(format!(
        "{} and {} are not shards of the same run: {cause}; play all shards from one spec",
        first.folder.display(),
        second.folder.display()
    )))
}

/// Adds what a shard's games were played by to that of the shards before it, unless they conflict.
fn add_provenance(shard: &LoadedShard, all: &mut BTreeMap<usize, Provenance>) -> Result<(), Error> {
    let Some(journal) = &shard.results.journal else { return Ok(()) };
    for (index, cell) in shard.results.plan.cells.iter().enumerate() {
        let Some(own) = journal.provenance(cell.journal_key())? else { continue };
        let earlier = all.entry(index).or_default();
        if let Some(name) = earlier.conflict_with(&own) {
            return Err(Error::Failed(format!(
                "{} was played with another version of the file {name} than the shards before it; \
                 play each shard with --resume, then merge again",
                shard.folder.display()
            )));
        }
        earlier.add(own);
    }
    Ok(())
}

fn check_complete(
    count: u64,
    found: &BTreeMap<u64, PathBuf>,
    unfinished: &[Shard],
) -> Result<(), Error> {
    let missing = (0..count).filter(|index| !found.contains_key(index));
    let missing: Vec<_> = missing.map(|index| Shard { index, count }).collect();

    let mut problems = Vec::new();
    if !missing.is_empty() {
        problems.push(format!("missing: {}", words::numbered("shard", &missing)));
    }
    if !unfinished.is_empty() {
        problems.push(format!("unfinished: {}", words::numbered("shard", unfinished)));
    }
    if problems.is_empty() {
        return Ok(());
    }

    let problems = problems.join("; ");
    Err(Error::Failed(format!(
        "{problems}; play each with --shard I/{count} --resume, then merge again"
    )))
}
