//! One cell's place in the schedule: what it still costs, and how it has fared in this run.

use std::ops::Range;

use arena_core::model::{FaultKind, Team};

use super::ClaimResult;
use crate::runner::CellProgress;
use crate::runner::recheck::RecentGames;

/// Long enough to hide the cost of a batch, and short enough to end all workers together.
const BATCH_SECONDS: f64 = 0.02;
const MAX_BATCH_DEALS: u64 = 8192;
/// A batch has at most so many times the games that its size was estimated from.
const MAX_BATCH_GROWTH: u64 = 4;

pub(super) struct CellQueue {
    pub progress: CellProgress,
    pub workers: usize,
    /// Whether one worker has the players that must play all of its games.
    pub is_reserved: bool,
    /// The slots of the preparations that it needs, until it has them.
    pub awaited_slots: Vec<usize>,
    /// How many games this run has finished.
    pub played: u64,
    /// The time that they took.
    pub seconds: f64,
    /// The longest first try that was abandoned.
    pub abandoned_seconds: f64,
    pub panics: u32,
    pub reported_forfeits: usize,
    /// What the machine ran out of. The cell then waits for a round with fewer threads.
    pub shortage: Option<&'static str>,
    /// Those of the players that have played most.
    pub recent_games: RecentGames,
}

impl CellQueue {
    pub fn new(progress: CellProgress, awaited_slots: Vec<usize>) -> Self {
        Self {
            progress,
            awaited_slots,
            workers: 0,
            is_reserved: false,
            played: 0,
            seconds: 0.0,
            abandoned_seconds: 0.0,
            panics: 0,
            reported_forfeits: 0,
            shortage: None,
            recent_games: RecentGames::default(),
        }
    }

    pub fn has_failed(&self) -> bool {
        self.progress.failure().is_some()
    }

    fn wants_games(&self) -> bool {
        !self.has_failed() && !self.progress.missing.is_empty()
    }

    pub fn has_work(&self) -> bool {
        self.wants_games() && self.shortage.is_none()
    }

    pub fn is_over(&self) -> bool {
        self.workers == 0 && !self.wants_games()
    }

    pub fn games_left(&self) -> u64 {
        self.progress.expected_games() - self.progress.tally.games
    }

    /// It is 0 for an untried cell, and unbounded during a first try.
    pub fn seconds_left(&self) -> f64 {
        let per_game = match self.played {
            0 if self.workers > 0 => return f64::INFINITY,
            0 => self.abandoned_seconds,
            played => self.seconds / played as f64,
        };
        per_game * self.games_left() as f64
    }

    /// Takes the games of one batch out of the missing ones.
    pub fn take_games(&mut self, games_per_deal: u64, threads: u64) -> Option<Range<u64>> {
        let free = self.progress.missing.pop_front()?;
        let by_time = (BATCH_SECONDS * self.played as f64 / self.seconds.max(1e-9)) as u64;
        let fair_share = (free.end - free.start) / threads;
        let games = by_time.min(MAX_BATCH_GROWTH * self.played).min(fair_share);
        let deals = (games / games_per_deal).clamp(1, MAX_BATCH_DEALS);

        // Only the first deal of a batch can be half played.
        let mut end = free.start + deals * games_per_deal;
        if let Some((&run, _)) = self.progress.half_deals.range(free.start + 1..end).next() {
            end = run;
        }
        if end < free.end {
            self.progress.missing.push_front(end..free.end);
        }
        Some(free.start..end)
    }

    /// Counts what a worker played, and takes back what it did not.
    pub fn take_back(&mut self, result: ClaimResult) {
        self.workers -= 1;
        self.is_reserved &= result.keeps_players;
        self.shortage = self.shortage.or(result.shortage);

        self.progress.tally.merge(&result.tally);
        self.played += result.tally.games;
        if result.tally.games > 0 {
            self.seconds += result.seconds;
        } else {
            self.abandoned_seconds = self.abandoned_seconds.max(result.seconds);
        }

        if !result.unplayed.is_empty() {
            self.progress.missing.push_front(result.unplayed);
        }
        if let Some(game) = result.half_deal {
            self.progress.half_deals.insert(game.start, game);
        }
        if result.recent_games.total() > self.recent_games.total() {
            self.recent_games = result.recent_games;
        }
    }

    /// The team that has run out of time most, if every game has ended so and more are to come.
    pub fn team_that_always_times_out(&self) -> Option<Team> {
        let tally = &self.progress.tally;
        let agent = tally.forfeits(Team::Agent, FaultKind::Timeout);
        let opponent = tally.forfeits(Team::Opponent, FaultKind::Timeout);
        if self.played == 0 || agent + opponent != tally.games || !self.wants_games() {
            return None;
        }
        Some(if opponent > agent { Team::Opponent } else { Team::Agent })
    }
}
