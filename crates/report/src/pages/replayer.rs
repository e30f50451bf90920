//! Brings saved games back for a page, within limits on time and size.

use std::time::{Duration, Instant};

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::playback::{ReplayedGame, SavedGame, replay_within};
use arena_lab::store::Results;

use super::player::MAX_PAGE_BYTES;

/// A longer game would take too much memory and time to follow.
const MAX_STEPS: u32 = 2_000_000;

/// How a page gets its games.
pub struct Replayer<'a> {
    catalogue: &'a Catalogue,
    time_limit: Duration,
}

impl<'a> Replayer<'a> {
    /// All the games of one page together may take `time_limit`.
    pub fn new(catalogue: &'a Catalogue, time_limit: Duration) -> Self {
        Self { catalogue, time_limit }
    }

    /// Brings a game back, unless it is too long or the time is up.
    pub(super) fn replay(
        &self,
        results: &Results,
        cell: usize,
        run: u64,
        deadline: Instant,
    ) -> Result<ReplayedGame, Omission> {
        let time_left =
            deadline.checked_duration_since(Instant::now()).ok_or(Omission::OutOfTime)?;
        if SavedGame::find(results, cell, run)?.record.outcome.steps > MAX_STEPS {
            return Err(Omission::TooManySteps);
        }
        Ok(replay_within(self.catalogue, results, cell, run, time_left)?)
    }
}

/// What is left for a page's replays and heat maps.
pub(super) struct ReplayBudget<'a> {
    pub replayer: &'a Replayer<'a>,
    pub time: Duration,
    pub bytes: usize,
}

impl<'a> ReplayBudget<'a> {
    pub fn new(replayer: &'a Replayer) -> Self {
        Self { replayer, time: replayer.time_limit, bytes: MAX_PAGE_BYTES }
    }

    pub fn spend_time_since(&mut self, start: Instant) {
        self.time = self.time.saturating_sub(start.elapsed());
    }
}

/// Why games are left out of a page.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub(super) enum Omission {
    #[error("{0}")]
    Failed(String),
    #[error("playing them again would take too long")]
    OutOfTime,
    #[error("they take over {} steps", words::grouped(MAX_STEPS.into()))]
    TooManySteps,
    #[error("they would make the page too large")]
    OutOfRoom,
}

impl From<Error> for Omission {
    fn from(error: Error) -> Self {
        match error {
            Error::Interrupted => Self::OutOfTime,
            other => Self::Failed(other.to_string()),
        }
    }
}

/// The work that playing one of a cell's games again takes, as its agents count it.
pub(super) fn replay_cost(results: &Results, cell: usize) -> u128 {
    let plan = &results.plan;
    if plan.conditions(&plan.cells[cell]).keep_moves {
        return 0;
    }
    let tally = &results.cells[cell].tally;
    tally.counter_total(&plan.cells[cell]) / u128::from(tally.games.max(1))
}
