//! Counting the games that a journal holds, just as playing them would have.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use arena_core::model::{Error, Record};

use super::Results;
use crate::runner::{CellProgress, SavedWindow};
use crate::spec::{Cell, Plan};
use crate::stats::{self, Tally};
use crate::store::manifest::SavedStops;
use crate::store::{JournalReader, Shard};

/// How many games are counted between two checks for a cancellation.
const GAMES_PER_CHECK: u64 = 1 << 14;

impl Results {
    /// Counts the games of `plan` that a journal holds.
    pub fn recover(
        plan: Arc<Plan>,
        shard: Shard,
        journal: Option<JournalReader>,
        cancel: &AtomicBool,
    ) -> Result<Self, Error> {
        Self::recover_with_stops(plan, shard, journal, &SavedStops::new(), cancel)
    }

    pub(in crate::store) fn recover_with_stops(
        plan: Arc<Plan>,
        shard: Shard,
        journal: Option<JournalReader>,
        stops: &SavedStops,
        cancel: &AtomicBool,
    ) -> Result<Self, Error> {
        let mut results = Self::unplayed(plan.clone(), shard);
        let Some(journal) = journal else { return Ok(results) };
        journal.build_index(cancel)?;

        let mut recovery = Recovery { plan: &plan, journal: &journal, cancel, games_read: 0 };
        for (cell, progress) in plan.cells.iter().zip(&mut results.cells) {
            progress.saved_stop = stops.get(&cell.key).copied();
            recovery.recover_cell(cell, progress)?;
        }

        results.journal = Some(journal);
        Ok(results)
    }
}

struct Recovery<'a> {
    plan: &'a Plan,
    journal: &'a JournalReader,
    cancel: &'a AtomicBool,
    /// In all cells.
    games_read: u64,
}

impl Recovery<'_> {
    fn recover_cell(&mut self, cell: &Cell, progress: &mut CellProgress) -> Result<(), Error> {
        let key = cell.journal_key();
        while let Some(games) = progress.missing.pop_front() {
            let SavedWindow { tally, gaps } = self.count(cell, games)?;
            progress.tally.merge(&tally);
            if !gaps.is_empty() {
                progress.missing = gaps.into();
                break;
            }
            progress.pass_checkpoint(self.plan, cell);
        }

        // A gap keeps a `[stop]` rule from going on, but must not cost the games after it.
        let end = self.journal.end_of(key)?.min(progress.end);
        let mut start = progress.window.end;
        while start < end && !progress.missing.is_empty() {
            let games = progress.window_from(start, self.plan, cell);
            start = games.end;
            progress.later_windows.push_back(self.count(cell, games)?);
        }

        for game in self.journal.half_deals(key)? {
            progress.keep_half_deal(game, self.plan);
        }
        progress.unrepeatable = self.journal.is_unrepeatable(key)?;
        Ok(())
    }

    /// Sums those of a cell's `games` that the journal holds.
    fn count(&mut self, cell: &Cell, games: Range<u64>) -> Result<SavedWindow, Error> {
        let repetition = cell.repetition();
        let mut tally = Tally::default();
        let mut deal = vec![Record::default(); cell.games_per_deal() as usize];
        let mut place = 0;
        let gaps = self.journal.read_games(cell.journal_key(), games, |run, record, moves| {
            self.games_read += 1;
            if self.games_read.is_multiple_of(GAMES_PER_CHECK) && self.cancel.load(Relaxed) {
                return Err(Error::Interrupted);
            }

            // A game may have lost an ending since, without a new revision.
            stats::check_outcome(&record.outcome, &self.plan.scoring).map_err(|cause| {
                Error::Failed(format!("the saved run {run} {cause}, or run without --resume"))
            })?;
            if let Some(repetition) = &repetition {
                tally.repeats.add(repetition, run, record, moves);
            }

            std::mem::swap(&mut deal[place], record);
            place += 1;
            if place == deal.len() {
                tally.add(&deal);
                place = 0;
            }
            Ok(())
        })?;

        Ok(SavedWindow { tally, gaps })
    }
}
