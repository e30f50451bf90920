//! A run's games and sums, whether just played or read from a folder.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use arena_core::model::move_codes::MoveCodes;
use arena_core::model::{Ending, Error, Outcome, Record};

use super::journal::Visit;
use super::manifest::{self, Manifest};
use super::{JOURNAL, Reader, Shard};
use crate::runner::{CellProgress, Preparations, SavedWindow, Status};
use crate::spec::{Cell, Plan};
use crate::stats::Tally;

/// How many saved games are counted between two looks for a cancellation.
const GAMES_PER_LOOK: u64 = 1 << 14;

/// A way to single out one of a cell's games. Among equals, the earliest is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    /// The quickest of the wins with the highest score
    Best,
    /// The middle one, from best to worst
    Median,
    /// The lowest score, among losses if there are any
    Worst,
    /// The first game that was lost, or not completed
    FirstLoss,
}

impl Pick {
    /// All of them, in the order of `--help`.
    pub const ALL: [Self; 4] = [Self::Best, Self::Median, Self::Worst, Self::FirstLoss];

    /// The one with this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|pick| pick.name().eq_ignore_ascii_case(name))
    }

    /// What a user calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::Median => "median",
            Self::Worst => "worst",
            Self::FirstLoss => "first-loss",
        }
    }

    /// One line for `--help`.
    pub fn description(self) -> &'static str {
        match self {
            Self::Best => "The quickest of the wins with the highest score",
            Self::Median => "The middle one, from best to worst",
            Self::Worst => "The lowest score, among losses if there are any",
            Self::FirstLoss => "The first game that was lost, or not completed",
        }
    }
}

/// What a run has come to.
pub struct Results {
    pub plan: Arc<Plan>,
    pub shard: Shard,
    pub cells: Vec<CellProgress>,
    /// The games, if any were played and kept.
    pub journal: Option<Reader>,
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
        let manifest = Manifest::read(folder).map_err(|cause| cause.error(folder))?;
        let journal = Reader::open(&folder.join(JOURNAL))?;
        let mut results = Self::recover(manifest.plan, manifest.shard, Some(journal), cancel)?;
        for (cell, progress) in results.plan.cells.iter().zip(&mut results.cells) {
            progress.count_ahead(&results.plan, cell);
        }

        results.mark_failures(&manifest.failures);
        Ok(Self { folder: Some(folder.to_owned()), ..results })
    }

    /// A run before its first game.
    pub fn unplayed(plan: Arc<Plan>, shard: Shard) -> Self {
        let progress = |(index, cell)| CellProgress::new(&plan, cell, shard.games(index, cell));
        let cells = plan.cells.iter().enumerate().map(progress).collect();
        Self { plan, shard, cells, journal: None, folder: None, preparations: Arc::default() }
    }

    /// Counts the games of `plan` that a journal holds, just as playing them would have.
    pub fn recover(
        plan: Arc<Plan>,
        shard: Shard,
        journal: Option<Reader>,
        cancel: &AtomicBool,
    ) -> Result<Self, Error> {
        let mut results = Self::unplayed(plan.clone(), shard);
        let Some(journal) = journal else { return Ok(results) };
        journal.make_index(cancel)?;

        let mut seen = 0;
        for (cell, progress) in plan.cells.iter().zip(&mut results.cells) {
            let mut count = |games| count(&journal, cell, games, &mut seen, cancel);
            while let Some(games) = progress.missing.pop_front() {
                let SavedWindow { tally, gaps } = count(games)?;
                progress.tally.merge(&tally);
                if !gaps.is_empty() {
                    progress.missing = gaps.into();
                    break;
                }
                progress.pass_checkpoint(&plan, cell);
            }

            // A gap keeps a `[stop]` rule from going on, but must not cost the games after it.
            let end = journal.end_of(cell.journal_key())?.min(progress.end);
            let mut start = progress.window.end;
            while start < end && !progress.missing.is_empty() {
                let games = progress.window_from(start, &plan, cell);
                start = games.end;
                progress.ahead.push_back(count(games)?);
            }
            progress.unrepeatable = journal.is_marked_unrepeatable(cell.journal_key())?;
        }

        Ok(Self { journal: Some(journal), ..results })
    }

    /// Restores, by cell, why it could not be played.
    pub fn mark_failures(&mut self, failures: &BTreeMap<usize, String>) {
        for (cell, progress) in self.cells.iter_mut().enumerate() {
            if let Some(text) = failures.get(&cell) {
                progress.set_failure(text, &self.plan.cells[cell]);
            }
        }
    }

    pub fn cells_that_are(&self, status: Status) -> Vec<usize> {
        (0..self.cells.len()).filter(|&cell| self.cells[cell].status() == status).collect()
    }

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

    /// Ranges, which may overlap, of the games that a cell has.
    pub fn saved_ranges(&self, cell: usize) -> Result<Vec<Range<u64>>, Error> {
        let Some(journal) = &self.journal else { return Ok(Vec::new()) };
        let window = &self.cells[cell].window;
        let batches = journal.batches(self.plan.cells[cell].journal_key())?;
        let within = batches.map(|games| games.start.max(window.start)..games.end.min(window.end));
        Ok(within.filter(|games| !games.is_empty()).collect())
    }

    /// How many games count so far, in all cells.
    pub fn game_count(&self) -> u64 {
        self.cells.iter().map(|progress| progress.tally.games).sum()
    }

    /// Visits a cell's games in order.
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
        let window = &self.cells[cell].window;
        let games = games.start.max(window.start)..games.end.min(window.end);
        journal.read(self.plan.cells[cell].journal_key(), games, visit).map(drop)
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

    /// The number of the game that each pick means, if there is one.
    pub fn pick<const N: usize>(
        &self,
        cell: usize,
        picks: [Pick; N],
    ) -> Result<[Option<u64>; N], Error> {
        let is_match = self.plan.scoring.is_match();
        let is_loss = |outcome: &Outcome| {
            outcome.ending != Ending::WIN && !(is_match && outcome.ending == Ending::DRAW)
        };

        // By merit: the first game of that merit, and how many there are.
        let mut games = BTreeMap::new();
        let mut first_loss = None;
        self.for_each_game(cell, &mut |run, Record { outcome, .. }, _| {
            let won = outcome.ending == Ending::WIN;
            let steps = i64::from(outcome.steps);
            games
                .entry((won, outcome.score, if won { -steps } else { steps }))
                .or_insert((run, 0))
                .1 += 1;
            first_loss = first_loss.or(is_loss(outcome).then_some(run));
            Ok(())
        })?;

        let half = self.cells[cell].tally.games.div_ceil(2);
        let mut seen = 0;
        let median = games.values().find(|(_, count)| {
            seen += count;
            seen >= half
        });

        Ok(picks.map(|pick| match pick {
            Pick::Best => games.values().next_back().map(|game| game.0),
            Pick::Median => median.map(|game| game.0),
            Pick::Worst => games.values().next().map(|game| game.0),
            Pick::FirstLoss => first_loss,
        }))
    }
}

/// Sums those of a cell's `games` that a journal holds. `seen` counts the games of all cells.
fn count(
    journal: &Reader,
    cell: &Cell,
    games: Range<u64>,
    seen: &mut u64,
    cancel: &AtomicBool,
) -> Result<SavedWindow, Error> {
    let per_deal = cell.games_per_deal();
    let mut deal = Vec::new();
    let mut tally = Tally::default();
    let cycle = cell.cycle();
    let gaps = journal.read(cell.journal_key(), games, &mut |run, record, moves| {
        *seen += 1;
        if seen.is_multiple_of(GAMES_PER_LOOK) && cancel.load(Relaxed) {
            return Err(Error::Interrupted);
        }

        if let Some(cycle) = &cycle {
            tally.repeats.add(cycle, run, record, moves);
        }

        deal.push(record.clone());
        if deal.len() as u64 == per_deal {
            tally.add(&deal);
            deal.clear();
        }
        Ok(())
    })?;

    Ok(SavedWindow { tally, gaps })
}
