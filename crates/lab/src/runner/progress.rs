//! How far one cell has come.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Batch, Failure};
use crate::spec::{Cell, Plan};
use crate::stats::{self, Decision, Tally};

/// Whether a cell has its games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// It has all.
    Done,
    /// It lacks some.
    Partial,
    /// It cannot be played.
    Failed,
}

impl Status {
    /// Its word in the column `status`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Partial => "partial",
            Self::Failed => "failed",
        }
    }
}

/// The saved games between two checkpoints of a `[stop]` rule.
#[derive(Clone, Debug)]
pub struct SavedWindow {
    /// Their sums.
    pub tally: Tally,
    /// The games that are not saved.
    pub gaps: Vec<Range<u64>>,
}

/// How far a saved cell came under a `[stop]` rule that another release tested otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SavedStop {
    /// The rule is not tested before so many games.
    pub games: u64,
    /// Whether the cell stopped there.
    pub is_final: bool,
}

/// The games that a cell has, and those that it still wants.
#[derive(Clone, Debug)]
pub struct CellProgress {
    /// The games that count so far. Under a `[stop]` rule this grows one checkpoint at a time.
    pub window: Range<u64>,
    /// Where the window ends at the latest.
    pub end: u64,
    /// The games of the window that nobody has played or begun.
    pub missing: VecDeque<Range<u64>>,
    /// The sums of the games that count.
    pub tally: Tally,
    /// The windows after one with a gap. Each counts once the rule has passed those before it.
    pub later_windows: VecDeque<SavedWindow>,
    /// Why the `[stop]` rule ended the cell, if it did.
    pub decision: Option<Decision>,
    /// Whether a new process played one of its games differently.
    pub unrepeatable: bool,
    pub(crate) saved_stop: Option<SavedStop>,
    /// The finished games of pairs that were cut off, by the pair's first number. They are among
    /// the missing ones.
    pub(super) half_deals: BTreeMap<u64, Batch>,
    failure: Option<Failure>,
}

impl CellProgress {
    /// A cell that wants `games` and has none.
    pub fn new(plan: &Plan, cell: &Cell, games: Range<u64>) -> Self {
        let skipped = cell.first_run();
        let games = games.start + skipped..games.end + skipped;

        let mut progress = Self {
            window: games.start..games.start,
            end: games.end,
            missing: VecDeque::new(),
            tally: Tally::new(cell),
            later_windows: VecDeque::new(),
            decision: None,
            unrepeatable: false,
            saved_stop: None,
            half_deals: BTreeMap::new(),
            failure: None,
        };
        progress.widen(plan, cell);
        progress
    }

    /// Whether the cell has its games.
    pub fn status(&self) -> Status {
        match self.failure {
            Some(_) => Status::Failed,
            None if self.tally.games == self.expected_games() => Status::Done,
            None => Status::Partial,
        }
    }

    /// Why the cell cannot be played.
    pub fn failure(&self) -> Option<&Failure> {
        self.failure.as_ref()
    }

    /// How many games the cell will have in the end, as far as is known.
    pub fn expected_games(&self) -> u64 {
        if self.failure.is_some() {
            self.tally.games
        } else if self.decision.is_some() {
            self.window.end - self.window.start
        } else {
            self.end - self.window.start
        }
    }

    /// How many games are saved and do not count yet, as the other game of their pair is missing.
    pub fn unpaired_games(&self) -> u64 {
        self.half_deals.len() as u64
    }

    pub(crate) fn fail(&mut self, failure: Failure) {
        self.failure = Some(failure);
    }

    /// Keeps one game of a pair for whoever plays the other, if the pair is still missing.
    pub(crate) fn keep_half_deal(&mut self, game: Batch, plan: &Plan) {
        let is_missing = self.missing.iter().any(|games| games.contains(&game.start));
        // Both games of a pair have costs, or neither.
        let has_costs = !game.costs.is_empty();
        if is_missing && has_costs == plan.cost {
            self.add_half_deal(game);
        }
    }

    pub(super) fn add_half_deal(&mut self, game: Batch) {
        self.half_deals.insert(game.start, game);
    }

    /// Tests the `[stop]` rule once the window is played, and widens the window if it says go on.
    pub(crate) fn pass_checkpoint(&mut self, plan: &Plan, cell: &Cell) {
        loop {
            self.decision = self.decide(plan, cell);
            if self.decision.is_some() || self.window.end == self.end {
                self.later_windows.clear();
                return;
            }

            self.widen(plan, cell);
            if !self.missing.is_empty() {
                return;
            }
        }
    }

    /// Counts the games that lie beyond a gap, for a cell that stays unfinished.
    pub(crate) fn count_later_windows(&mut self, plan: &Plan, cell: &Cell) {
        while !self.later_windows.is_empty() {
            self.widen(plan, cell);
        }
    }

    /// The games from one checkpoint to the next.
    pub(crate) fn window_from(&self, start: u64, plan: &Plan, cell: &Cell) -> Range<u64> {
        match plan.stop {
            Some(_) => start..stats::next_checkpoint(start, cell.games_per_deal()).min(self.end),
            None => start..self.end,
        }
    }

    fn decide(&self, plan: &Plan, cell: &Cell) -> Option<Decision> {
        let estimate = |name: &str| {
            let figure = plan.mean(name)?;
            let ratio = self.tally.ratio_of(&figure, plan, cell);
            Some(figure.estimator(&plan.scoring).estimate(&ratio, self.tally.is_exact()))
        };
        let decision = stats::decide(plan.stop.as_ref()?, &self.tally, &plan.scoring, estimate);
        match self.saved_stop {
            Some(saved) if self.window.end < saved.games => None,
            Some(saved) if saved.is_final => decision.or(Some(Decision::NarrowEnough)),
            _ => decision,
        }
    }

    fn widen(&mut self, plan: &Plan, cell: &Cell) {
        let games = self.window_from(self.window.end, plan, cell);
        self.window.end = games.end;
        if let Some(saved) = self.later_windows.pop_front() {
            self.tally.merge(&saved.tally);
            self.missing.extend(saved.gaps);
        } else if !games.is_empty() {
            self.missing.push_back(games);
        }
    }
}
