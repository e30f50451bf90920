//! How far one cell has come.

use std::collections::VecDeque;
use std::ops::Range;

use arena_core::model::Team;

use super::{Failure, FailureKind};
use crate::spec::{Cell, Plan};
use crate::stats::{self, Decision, Tally};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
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

/// What the failure of a cell says if its agent never moved in time.
pub(super) const GIVEN_UP: &str = "it was given up on";

/// The saved games of a later window of a `[stop]` rule.
#[derive(Clone, Debug)]
pub struct SavedWindow {
    pub tally: Tally,
    pub gaps: Vec<Range<u64>>,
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
    pub tally: Tally,
    /// The windows after one with a gap. Each counts once the rule has passed those before it.
    pub ahead: VecDeque<SavedWindow>,
    pub decision: Option<Decision>,
    pub failure: Option<String>,
    typed_failure: Option<Failure>,
    /// Whether a new process played one of its games differently.
    pub unrepeatable: bool,
}

impl CellProgress {
    /// A cell that wants `games` and has none.
    pub fn new(plan: &Plan, cell: &Cell, games: Range<u64>) -> Self {
        let skipped = cell.first_deal * cell.games_per_deal();
        let games = games.start + skipped..games.end + skipped;

        let mut progress = Self {
            window: games.start..games.start,
            end: games.end,
            missing: VecDeque::new(),
            tally: Tally::new(cell),
            ahead: VecDeque::new(),
            decision: None,
            failure: None,
            typed_failure: None,
            unrepeatable: false,
        };
        progress.widen(plan, cell);
        progress
    }

    /// Tests the `[stop]` rule once the window is played, and widens the window if it says go on.
    pub fn pass_checkpoint(&mut self, plan: &Plan, cell: &Cell) {
        loop {
            let decide = |stop| {
                stats::decide(stop, &self.tally, &plan.scoring, !plan.stops_by_printed_widths)
            };
            self.decision = plan.stop.as_ref().and_then(decide);
            if self.decision.is_some() || self.window.end == self.end {
                return self.ahead.clear();
            }

            self.widen(plan, cell);
            if !self.missing.is_empty() {
                return;
            }
        }
    }

    /// Counts the games that lie beyond a gap, for a cell that stays unfinished.
    pub fn count_ahead(&mut self, plan: &Plan, cell: &Cell) {
        while !self.ahead.is_empty() {
            self.widen(plan, cell);
        }
    }

    /// The games from one checkpoint to the next.
    pub fn window_from(&self, start: u64, plan: &Plan, cell: &Cell) -> Range<u64> {
        match plan.stop {
            Some(_) => start..stats::next_checkpoint(start, cell.games_per_deal()).min(self.end),
            None => start..self.end,
        }
    }

    fn widen(&mut self, plan: &Plan, cell: &Cell) {
        let games = self.window_from(self.window.end, plan, cell);
        self.window.end = games.end;
        match self.ahead.pop_front() {
            Some(SavedWindow { tally, gaps }) => {
                self.tally.merge(&tally);
                self.missing.extend(gaps);
            }
            None => self.missing.extend(Some(games).filter(|games| !games.is_empty())),
        }
    }

    /// Why the cell cannot be played.
    pub fn failure(&self) -> Option<&Failure> {
        self.typed_failure.as_ref()
    }

    pub(crate) fn set_failure(&mut self, text: &str, cell: &Cell) {
        self.failure = Some(text.to_owned());
        self.typed_failure = Some(Failure::of_game(text.to_owned()));
        for (team, label) in Team::BOTH.into_iter().zip(cell.names()) {
            if let Some(cause) = text.strip_prefix(&format!("{label} cannot play: ")) {
                let is_given_up = cause.starts_with(GIVEN_UP);
                let kind = if is_given_up { FailureKind::GivenUp } else { FailureKind::Unusable };
                self.typed_failure = Some(Failure::of_team(team, kind, cause.to_owned()));
                break;
            }
        }
    }

    /// Whether it failed because an agent ran out of time in every game.
    pub fn is_given_up(&self) -> bool {
        self.failure.as_ref().is_some_and(|failure| failure.contains(GIVEN_UP))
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
