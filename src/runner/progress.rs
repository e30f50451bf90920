//! How far one cell has come.

use std::collections::VecDeque;
use std::ops::Range;

use crate::spec::{Cell, Plan};
use crate::stats::{self, Decision, Tally};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Done,
    Partial,
    Failed,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Partial => "partial",
            Self::Failed => "failed",
        }
    }
}

/// The games that a cell has, and those that it still wants.
#[derive(Clone, Debug)]
pub(crate) struct CellProgress {
    /// The games that count so far. Under a `[stop]` rule this grows one checkpoint at a time.
    pub window: Range<u64>,
    /// Where the window ends at the latest.
    pub end: u64,
    /// The games of the window that nobody has played or begun.
    pub missing: VecDeque<Range<u64>>,
    pub tally: Tally,
    pub decision: Option<Decision>,
    pub failure: Option<String>,
}

impl CellProgress {
    /// A cell that wants `games` and has none.
    pub fn new(plan: &Plan, cell: &Cell, games: Range<u64>) -> Self {
        let mut progress = Self {
            window: games.start..games.start,
            end: games.end,
            missing: VecDeque::new(),
            tally: Tally::default(),
            decision: None,
            failure: None,
        };
        progress.widen(plan, cell);
        progress
    }

    /// Tests the `[stop]` rule once the window is played, and widens the window if it says go on.
    pub fn pass_checkpoint(&mut self, plan: &Plan, cell: &Cell) {
        let decide = |stop| stats::decide(stop, &self.tally, &plan.scoring);
        self.decision = plan.stop.as_ref().and_then(decide);
        if self.decision.is_none() {
            self.widen(plan, cell);
        }
    }

    fn widen(&mut self, plan: &Plan, cell: &Cell) {
        let start = self.window.end;
        self.window.end = match plan.stop {
            Some(_) => stats::next_checkpoint(start, cell.games_per_deal()).min(self.end),
            None => self.end,
        };
        self.missing.extend(Some(start..self.window.end).filter(|games| !games.is_empty()));
    }

    /// How many games the cell will have in the end, as far as is known.
    pub fn expected_games(&self) -> u64 {
        match (&self.failure, self.decision) {
            (Some(_), _) => self.tally.games,
            (None, Some(_)) => self.window.end - self.window.start,
            (None, None) => self.end - self.window.start,
        }
    }

    pub fn status(&self) -> Status {
        match self.failure {
            Some(_) => Status::Failed,
            None if self.tally.games == self.expected_games() => Status::Done,
            None => Status::Partial,
        }
    }
}
