//! Joining shards into the run that one machine would have made.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_core::text::words;

use super::manifest::Manifest;
use super::shard::SHARDS;
use super::{FaultLog, Results, Shard, Writer, changes, costs, play_alike};
use crate::runner::{Batch, Sink, Status};
use crate::spec::Plan;

const BATCH_GAMES: usize = 16_384;
const BATCH_MOVES: usize = 1 << 20;

/// A full set of shards of one plan, each with all its games.
pub struct Shards {
    folders: Vec<PathBuf>,
    pub plan: Arc<Plan>,
    /// By cell, why some shard could not play it.
    pub failures: BTreeMap<usize, String>,
}

impl Shards {
    /// Checks that every game is there exactly once. A run's folder stands for the shards in it.
    pub fn check(catalogue: &Catalogue, folders: &[PathBuf]) -> Result<Self, Error> {
        let mut found: BTreeMap<u64, PathBuf> = BTreeMap::new();
        let mut first: Option<(PathBuf, Results)> = None;
        let mut unfinished = Vec::new();
        let mut failures = BTreeMap::new();
        for folder in folders.iter().flat_map(|folder| shards_in(folder)) {
            let results = Results::load(&folder)?;
            if let Some((other, model)) = &first {
                check_alike(catalogue, (other, model), (&folder, &results))?;
            }
            if let Some(twin) = found.insert(results.shard.index, folder.clone()) {
                let shard = results.shard;
                let twin = twin.display();
                let folder = folder.display();
                return Err(Error::Failed(format!(
                    "shard {shard} is there twice, in {twin} and {folder}; name each shard once"
                )));
            }

            if results.cells.iter().any(|progress| progress.status() == Status::Partial) {
                unfinished.push(results.shard);
            }
            let failed = results.cells.iter().zip(0..);
            failures.extend(
                failed.filter_map(|(progress, cell)| Some((cell, progress.failure.clone()?))),
            );
            first.get_or_insert((folder, results));
        }

        let Some((_, first)) = first else {
            return Err(Error::Usage("name the shards' folders".to_owned()));
        };

        let count = first.shard.count;
        let missing = (0..count)
            .filter(|index| !found.contains_key(index))
            .map(|index| Shard { index, count });
        let lacks = [("missing", missing.collect()), ("unfinished", unfinished)];
        let lacks = lacks.iter().filter(|(_, shards)| !shards.is_empty());
        let lacks: Vec<_> = lacks
            .map(|(state, shards)| format!("{state}: {}", words::numbered("shard", shards)))
            .collect();
        if !lacks.is_empty() {
            let lacks = lacks.join("; ");
            return Err(Error::Failed(format!(
                "{lacks}; play each with --shard I/{count} --resume, then merge again"
            )));
        }

        Ok(Self { folders: found.into_values().collect(), plan: first.playable_plan()?, failures })
    }

    pub fn includes(&self, folder: &Path) -> bool {
        let folder = folder.canonicalize().ok();
        folder.is_some() && self.folders.iter().any(|shard| shard.canonicalize().ok() == folder)
    }

    /// Copies every game into the journal of the run in `target`, and every fault into its log.
    pub fn copy_to(&self, journal: &Writer, target: &Path) -> Result<(), Error> {
        for folder in &self.folders {
            FaultLog::new(target).add_all_of(folder)?;
            let results = Results::load(folder)?;
            for (index, cell) in self.plan.cells.iter().enumerate() {
                let keeps_moves = self.plan.conditions(cell).keep_moves;
                let mut batch = Batch::default();
                let mut move_count = 0;
                let save = |batch: &Batch| {
                    if batch.records.is_empty() {
                        Ok(())
                    } else {
                        journal.save(cell.journal_key(), batch).map_err(Error::Failed)
                    }
                };

                results.for_each_game(index, &mut |run, record, moves| {
                    let is_full = batch.records.len() >= BATCH_GAMES || move_count >= BATCH_MOVES;
                    let follows = run == batch.start + batch.records.len() as u64;
                    if !follows || is_full && run.is_multiple_of(cell.games_per_deal()) {
                        save(&batch)?;
                        batch = Batch { start: run, ..Batch::default() };
                        move_count = 0;
                    }
                    batch.records.push(record.clone());
                    batch.moves.extend(keeps_moves.then(|| moves.clone()));
                    move_count += moves.len();
                    Ok(())
                })?;
                save(&batch)?;

                costs::copy(&results, index, journal)?;
                if results.cells[index].unrepeatable {
                    journal.mark_unrepeatable(cell.journal_key()).map_err(Error::Failed)?;
                }
            }
        }
        Ok(())
    }
}

/// The shards that have begun inside a run's folder, or else the folder itself.
fn shards_in(folder: &Path) -> Vec<PathBuf> {
    let holder = if folder.ends_with(SHARDS) { folder.to_owned() } else { folder.join(SHARDS) };
    let inside =
        std::fs::read_dir(holder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut inside: Vec<_> = inside.filter(|path| Manifest::read(path).is_ok()).collect();
    inside.sort();
    if inside.is_empty() { vec![folder.to_owned()] } else { inside }
}

fn check_alike(
    catalogue: &Catalogue,
    first: (&Path, &Results),
    second: (&Path, &Results),
) -> Result<(), Error> {
    let a = first.1;
    let b = second.1;
    let cause = if a.shard.count != b.shard.count {
        format!("one is shard {} and the other shard {}", a.shard, b.shard)
    } else if play_alike(&a.plan, &b.plan, catalogue) {
        return Ok(());
    } else {
        let game = catalogue.game(&b.plan.game)?;
        let change = changes::describe(&a.plan, &b.plan, game.info()).into_keys().next();
        change.unwrap_or_else(|| "their cells or `runs` differ".to_owned())
    };

    let first = first.0.display();
    let second = second.0.display();
    Err(Error::Failed(format!(
        "{first} and {second} are not shards of the same run: {cause}; play all shards from one spec"
    )))
}
