//! One cell's place in the schedule: what it still costs, and how it has fared in this run.

use std::ops::Range;

use arena_core::model::{FaultKind, Team};

use super::ClaimResult;
use crate::host::{Pace, block_of};
use crate::runner::CellProgress;
use crate::runner::recheck::RecentGames;

/// Long enough to hide the cost of a batch, and short enough to end all workers together.
const BATCH_SECONDS: f64 = 0.02;
const MAX_BATCH_DEALS: u64 = 8192;
/// A batch has at most so many times the games that its size was estimated from.
const MAX_BATCH_GROWTH: u64 = 4;
/// After so many postponed deals in a row, the rest of a cell is left for another run too.
const MAX_POSTPONED: u32 = 10;

pub(super) struct CellQueue {
    pub progress: CellProgress,
    /// How many claims are out.
    pub workers: usize,
    /// For a cell that a host may play, it is unknown until one has loaded the agents.
    pub pace: Option<Pace>,
    /// The deals that are left for another run.
    pub postponed: Vec<Range<u64>>,
    postponed_in_a_row: u32,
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
    /// The longest that any first try has run so far.
    pub first_try_seconds: f64,
    pub panics: u32,
    pub reported_forfeits: usize,
    /// What the machine ran out of. The cell then waits for a round with fewer threads.
    pub shortage: Option<&'static str>,
    /// Those of the players that have played most.
    pub recent_games: RecentGames,
}

impl CellQueue {
    pub fn new(progress: CellProgress, awaited_slots: Vec<usize>, pace: Option<Pace>) -> Self {
        Self {
            progress,
            awaited_slots,
            workers: 0,
            pace,
            postponed: Vec::new(),
            postponed_in_a_row: 0,
            is_reserved: false,
            played: 0,
            seconds: 0.0,
            abandoned_seconds: 0.0,
            first_try_seconds: 0.0,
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
        let is_given_up = self.has_failed() || self.postponed_in_a_row >= MAX_POSTPONED;
        !is_given_up && !self.progress.missing.is_empty()
    }

    /// Whether one worker plays many of its claims at once.
    pub fn is_concurrent(&self) -> bool {
        matches!(self.pace, Some(Pace::Concurrent(_)))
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

    /// The work that is left, as far as it has been timed. A deal takes at least as long as a first
    /// try that has not ended. Games that overlap are not timed.
    pub fn timed_seconds_left(&self, games_per_deal: u64) -> f64 {
        match self.played {
            _ if self.is_over() || self.is_concurrent() => 0.0,
            0 => self.first_try_seconds * (self.games_left() / games_per_deal) as f64,
            _ => self.seconds_left(),
        }
    }

    /// Takes the games of one batch out of the missing ones.
    pub fn take_games(&mut self, games_per_deal: u64, threads: u64) -> Option<Range<u64>> {
        let free = self.progress.missing.pop_front()?;
        let games = match self.pace {
            Some(Pace::OneByOne) => self.games_by_time((free.end - free.start) / threads),
            Some(Pace::Batched(open)) => block_of(free.start, open).end.min(free.end) - free.start,
            Some(Pace::Concurrent(_)) | None => 0,
        };
        let deals = (games / games_per_deal).clamp(1, MAX_BATCH_DEALS);

        // Only the first deal of a batch can be half played.
        let mut end = free.start + deals * games_per_deal;
        if let Some((&run, _)) =
            self.progress.half_deals.range(free.start + games_per_deal..end).next()
        {
            end = run - run % games_per_deal;
        }
        if end < free.end {
            self.progress.missing.push_front(end..free.end);
        }
        Some(free.start..end)
    }

    fn games_by_time(&self, fair_share: u64) -> u64 {
        let by_time = (BATCH_SECONDS * self.played as f64 / self.seconds.max(1e-9)) as u64;
        by_time.min(MAX_BATCH_GROWTH * self.played).min(fair_share)
    }

    /// Counts what a worker played, and takes back what it did not.
    pub fn take_back(&mut self, mut result: ClaimResult, games_per_deal: u64) {
        self.workers -= 1;
        if result.pace.is_some() {
            self.pace = result.pace;
            self.is_reserved = self.is_concurrent();
        }
        self.is_reserved &= result.keeps_players;
        self.shortage = self.shortage.or(result.shortage);

        self.progress.tally.merge(&result.tally);
        self.played += result.tally.games;
        if result.tally.games > 0 {
            self.seconds += result.seconds;
            self.postponed_in_a_row = 0;
        } else {
            self.abandoned_seconds = self.abandoned_seconds.max(result.seconds);
        }

        if result.is_postponed {
            let deal = result.unplayed.start..result.unplayed.start + games_per_deal;
            result.unplayed.start = deal.end;
            self.postponed.push(deal);
            self.postponed_in_a_row += 1;
        }
        if !result.unplayed.is_empty() {
            self.progress.missing.push_front(result.unplayed);
        }
        for game in result.half_deal {
            self.progress.add_half_deal(game);
        }
        self.recent_games.keep_longer(result.recent_games);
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
