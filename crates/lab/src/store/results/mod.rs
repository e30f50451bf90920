//! A run's games and sums, whether just played or read from a folder.

mod measures;
mod pick;
mod recover;
mod snapshot;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use arena_core::model::move_codes::MoveCodes;
use arena_core::model::{Error, Record};
use arena_core::play::Cost;
pub use pick::Pick;

use super::journal::Visit;
use super::layout::JOURNAL;
use super::manifest::{self, Manifest};
use super::{JournalReader, Shard};
use crate::runner::{CellProgress, Failure, Preparations, Status};
use crate::spec::Plan;
use crate::table::Wording;

/// What a run has come to.
#[derive(Clone)]
pub struct Results {
    /// What was to be played.
    pub plan: Arc<Plan>,
    /// The part of the plan that this run plays.
    pub shard: Shard,
    /// How far each of the plan's cells has come.
    pub cells: Vec<CellProgress>,
    /// The games, if any were played and kept.
    pub journal: Option<JournalReader>,
    /// The folder that it was read from. The plan's files are then there and not in memory.
    pub folder: Option<PathBuf>,
    /// The agents that have been prepared for its games or their replays.
    pub preparations: Arc<Preparations>,
}

impl Results {
    /// Reads a saved run, finished or not.
    pub fn load(folder: &Path) -> Result<Self, Error> {
        Self::load_until(folder, &AtomicBool::new(false))
    }

    /// Like [`Results::load`], but a long reading ends as interrupted once `cancel` is set.
    pub fn load_until(folder: &Path, cancel: &AtomicBool) -> Result<Self, Error> {
        let manifest = Manifest::read(folder).map_err(|error| error.in_folder(folder))?;
        let journal = JournalReader::open(&folder.join(JOURNAL))?;
        let results = Self::from_saved(manifest, journal, cancel)?;
        Ok(Self { folder: Some(folder.to_owned()), ..results })
    }

    fn from_saved(
        manifest: Manifest,
        journal: JournalReader,
        cancel: &AtomicBool,
    ) -> Result<Self, Error> {
        journal.build_index(cancel)?;
        let stops = manifest.stops(&journal)?;

        let Manifest { plan, shard, failures, .. } = manifest;
        let mut results = Self::recover_with_stops(plan, shard, Some(journal), &stops, cancel)?;
        for (cell, progress) in results.plan.cells.iter().zip(&mut results.cells) {
            progress.count_later_windows(&results.plan, cell);
        }
        results.mark_failures(&failures);
        Ok(results)
    }

    /// A copy whose games can be read only until `cancel` is set. That ends any report on it.
    pub fn cancellable(&self, cancel: &Arc<AtomicBool>) -> Self {
        let mut results = self.clone();
        if let Some(journal) = &mut results.journal {
            journal.cancel = cancel.clone();
        }
        results
    }

    /// A copy whose reports have this wording, and for the rest that of its spec.
    pub fn worded(&self, wording: &Wording) -> Self {
        let mut results = self.clone();
        if !wording.is_empty() {
            Arc::make_mut(&mut results.plan).wording = self.plan.wording.overridden_by(wording);
        }
        results
    }

    /// Whether the flag of [`Results::cancellable`] is set.
    pub fn is_cancelled(&self) -> bool {
        self.journal.as_ref().is_some_and(|journal| journal.cancel.load(Relaxed))
    }

    /// Its folder, or else its name.
    pub fn location(&self) -> String {
        let folder = self.folder.as_ref().map(|folder| folder.display().to_string());
        folder.unwrap_or_else(|| self.plan.name.clone())
    }

    /// A run before its first game.
    pub fn unplayed(plan: Arc<Plan>, shard: Shard) -> Self {
        let progress = |(index, cell)| CellProgress::new(&plan, cell, shard.games(index, cell));
        let cells = plan.cells.iter().enumerate().map(progress).collect();
        Self { plan, shard, cells, journal: None, folder: None, preparations: Arc::default() }
    }

    /// By cell, why it could not be played.
    pub fn failures(&self) -> BTreeMap<usize, Failure> {
        let cells = self.cells.iter().enumerate();
        cells.filter_map(|(cell, progress)| Some((cell, progress.failure()?.clone()))).collect()
    }

    /// Restores what [`Results::failures`] gave.
    pub fn mark_failures(&mut self, failures: &BTreeMap<usize, Failure>) {
        for (cell, progress) in self.cells.iter_mut().enumerate() {
            if let Some(failure) = failures.get(&cell) {
                progress.fail(failure.clone());
            }
        }
    }

    /// The numbers of the cells with a status.
    pub fn cells_that_are(&self, status: Status) -> Vec<usize> {
        (0..self.cells.len()).filter(|&cell| self.cells[cell].status() == status).collect()
    }

    /// Whether every cell has all of its games.
    pub fn is_complete(&self) -> bool {
        self.cells.iter().all(|progress| progress.status() == Status::Done)
    }

    /// The plan with the contents of its mazes, openings and policies, as playing needs it.
    pub fn playable_plan(&self) -> Result<Arc<Plan>, Error> {
        match &self.folder {
            Some(folder) => manifest::with_copies(&self.plan, folder).map(Arc::new),
            None => Ok(self.plan.clone()),
        }
    }

    /// How many games count so far, in all cells.
    pub fn game_count(&self) -> u64 {
        self.cells.iter().map(|progress| progress.tally.games).sum()
    }

    /// Ranges, which may overlap, of the games that a cell has.
    pub fn saved_ranges(&self, cell: usize) -> Result<Vec<Range<u64>>, Error> {
        let Some(journal) = &self.journal else { return Ok(Vec::new()) };
        let ranges = journal.ranges(self.key(cell))?.map(|games| self.in_window(cell, games));
        Ok(ranges.filter(|games| !games.is_empty()).collect())
    }

    /// Visits a cell's games in order, each with its number, its record and its kept moves.
    pub fn for_each_game(&self, cell: usize, visit: &mut Visit) -> Result<(), Error> {
        self.for_games_in(cell, 0..u64::MAX, visit)
    }

    /// Visits those of `games` that a cell has, in order.
    pub fn for_games_in(
        &self,
        cell: usize,
        games: Range<u64>,
        visit: &mut Visit,
    ) -> Result<(), Error> {
        let Some(journal) = &self.journal else { return Ok(()) };
        let games = self.in_window(cell, games);
        journal
            .read_games(self.key(cell), games, |run, record, moves| visit(run, record, moves))?;
        Ok(())
    }

    /// Visits in order those of a cell's `games` that were measured, each with the agent's cost
    /// and the opponent's.
    pub fn for_costs_in(
        &self,
        cell: usize,
        games: Range<u64>,
        visit: &mut dyn FnMut(u64, [Cost; 2]),
    ) -> Result<(), Error> {
        let Some(journal) = &self.journal else { return Ok(()) };
        journal.read_costs(self.key(cell), self.in_window(cell, games), visit)
    }

    /// A game's record and its kept moves, if the cell has that game.
    pub fn game(&self, cell: usize, run: u64) -> Result<Option<(Record, MoveCodes)>, Error> {
        let mut found = None;
        self.for_games_in(cell, run..run.saturating_add(1), &mut |_, record, moves| {
            found = Some((record.clone(), moves.clone()));
            Ok(())
        })?;
        Ok(found)
    }

    fn key(&self, cell: usize) -> u64 {
        self.plan.cells[cell].journal_key()
    }

    /// Those of `games` that count for a cell.
    fn in_window(&self, cell: usize, games: Range<u64>) -> Range<u64> {
        let window = &self.cells[cell].window;
        games.start.max(window.start)..games.end.min(window.end)
    }
}
