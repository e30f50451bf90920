//! Decides which games each worker plays next. It changes when games are played, never how.
//!
//! Every cell is first tried with one deal. Then the cell with the least work left gets all the
//! workers, so cheap rows are safe before a costly one begins. A first try that runs long is
//! abandoned while cheaper cells wait. The preparation before it, such as training, never is.

mod claim;
mod incidents;
mod queue;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::time::Duration;

use arena_core::model::Error;
pub(super) use claim::{Claim, ClaimResult};
use itertools::izip;
use queue::CellQueue;

use super::recheck::RecentGames;
use super::{CellProgress, Incident, RunReport};
use crate::host::{Pace, can_be_hosted};
use crate::spec::Plan;

/// A worker stays with a cell that has less than this left, to keep its players.
const STAY_SECONDS: f64 = 0.2;
/// How long a cell's first try may take.
const FIRST_TRY_SECONDS: f64 = 1.0;
/// Each further try gets so many times as long.
const RETRY_FACTOR: f64 = 4.0;

/// Sorts cells by the work left, then by their workers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    /// The bits of a positive float sort as it does.
    seconds_left_bits: u64,
    workers: usize,
    cell: usize,
}

pub(super) struct Schedule {
    plan: Arc<Plan>,
    /// Changed through [`Schedule::update`], which keeps the next three in step.
    queues: Vec<CellQueue>,
    /// The cells that have work for any worker.
    ready: BTreeSet<Priority>,
    counted_games: u64,
    expected_games: u64,
    given_up: HashSet<incidents::SlowAgent>,
    /// The cell that each worker is playing.
    claims: Vec<Option<usize>>,
    sink_error: Option<Error>,
    pub active_workers: usize,
    pub is_halted: bool,
    /// Those that the listener has yet to hear, each with its cell.
    pub incidents: Vec<(usize, Incident)>,
    /// The preparation that reported last.
    pub task: String,
}

impl Schedule {
    /// `slots` has the preparations that each cell needs.
    pub fn new(
        plan: Arc<Plan>,
        cells: Vec<CellProgress>,
        slots: Vec<Vec<usize>>,
        threads: usize,
    ) -> Self {
        let queue = |(progress, slots, cell)| {
            CellQueue::new(progress, slots, (!can_be_hosted(&plan, cell)).then_some(Pace::OneByOne))
        };
        let mut schedule = Self {
            queues: izip!(cells, slots, &plan.cells).map(queue).collect(),
            plan,
            ready: BTreeSet::new(),
            counted_games: 0,
            expected_games: 0,
            given_up: HashSet::new(),
            claims: vec![None; threads],
            sink_error: None,
            active_workers: threads,
            is_halted: false,
            incidents: Vec::new(),
            task: String::new(),
        };

        for cell in 0..schedule.queues.len() {
            schedule.add_to_totals(cell);
        }
        schedule
    }

    /// The next games for a worker whose players belong to the cell `current`, if any are free.
    pub fn claim(&mut self, worker: usize, current: Option<usize>) -> Option<Claim> {
        let cell = current.filter(|&cell| self.should_stay(cell)).or_else(|| self.cheapest())?;
        self.claim_from(worker, cell)
    }

    /// More games of a cell, for the worker that plays it.
    pub fn claim_from(&mut self, worker: usize, cell: usize) -> Option<Claim> {
        if self.is_halted || !self.queues[cell].has_work() || self.is_on_probation(cell) {
            return None;
        }

        let games_per_deal = self.plan.cells[cell].games_per_deal();
        let is_sequential = self.plan.cells[cell].is_sequential();
        let threads = self.claims.len() as u64;
        let claim = self.update(cell, |queue| {
            let games = queue.take_games(games_per_deal, threads)?;
            queue.workers += 1;
            queue.is_reserved = is_sequential || queue.pace.is_none() || queue.is_concurrent();
            let first_deal = games.start..games.start + games_per_deal;
            let half_deal =
                first_deal.filter_map(|run| queue.progress.half_deals.remove(&run)).collect();
            Some(Claim { cell, games, half_deal, pace: queue.pace })
        })?;

        self.claims[worker] = Some(cell);
        Some(claim)
    }

    /// Takes a claim back, and says whether its cell has nothing more to play.
    pub fn settle(
        &mut self,
        worker: usize,
        cell: usize,
        result: ClaimResult,
        incidents: Vec<Incident>,
    ) -> bool {
        let games_per_deal = self.plan.cells[cell].games_per_deal();
        self.update(cell, |queue| queue.take_back(result, games_per_deal));
        if !self.queues[cell].is_concurrent() || self.queues[cell].workers == 0 {
            self.claims[worker] = None;
        }
        for incident in incidents {
            self.report(cell, incident);
        }

        let plan = self.plan.clone();
        self.update(cell, |queue| {
            let has_gaps = !queue.progress.missing.is_empty() || !queue.postponed.is_empty();
            if queue.workers == 0 && !has_gaps {
                queue.progress.pass_checkpoint(&plan, &plan.cells[cell]);
            }
        });
        self.give_up_if_too_slow(cell);
        self.queues[cell].is_over()
    }

    /// Hands a worker the games to play again of a cell that is over, if there are any.
    pub fn claim_recheck(&mut self, worker: usize, cell: usize) -> Option<RecentGames> {
        let queue = &mut self.queues[cell];
        let games = std::mem::take(&mut queue.recent_games);
        if !games.are_worth_checking() || queue.has_failed() || self.is_halted {
            return None;
        }

        self.claims[worker] = Some(cell);
        Some(games)
    }

    /// `difference` is a game that went differently.
    pub fn settle_recheck(&mut self, worker: usize, cell: usize, difference: Option<u64>) {
        self.claims[worker] = None;
        if let Some(run) = difference {
            self.report(cell, Incident::Unrepeatable { run });
        }
    }

    /// Ends the run, as its games cannot be saved.
    pub fn halt_for(&mut self, sink_error: Error) {
        self.is_halted = true;
        self.sink_error.get_or_insert(sink_error);
    }

    pub fn mark_prepared(&mut self, cell: usize) {
        self.queues[cell].awaited_slots.clear();
    }

    pub fn is_prepared(&self, cell: usize) -> bool {
        self.queues[cell].awaited_slots.is_empty()
    }

    /// Whether a worker should drop a game of `cell` that has run for `seconds`.
    pub fn should_abandon(&self, cell: usize, seconds: f64) -> bool {
        let queue = &self.queues[cell];
        if queue.has_failed() {
            return true;
        }

        let allowance = FIRST_TRY_SECONDS.max(RETRY_FACTOR * queue.abandoned_seconds);
        let is_slow_first_try = queue.played == 0 && seconds > allowance;
        let seconds_left = seconds * queue.games_left() as f64;
        let is_cheaper = |other: &Priority| f64::from_bits(other.seconds_left_bits) < seconds_left;
        is_slow_first_try
            && !self.plan.cells[cell].is_outside()
            && !self.plan.in_python
            && self.ready.first().is_some_and(is_cheaper)
    }

    /// The cell that a worker is playing.
    pub fn cell_of(&self, worker: usize) -> Option<usize> {
        self.claims[worker]
    }

    /// The games of a cell that this run has finished.
    pub fn played(&self, cell: usize) -> u64 {
        self.queues[cell].played
    }

    /// The time that went into a cell's first game before it was abandoned.
    pub fn abandoned_seconds(&self, cell: usize) -> f64 {
        let queue = &self.queues[cell];
        if queue.played == 0 { queue.abandoned_seconds } else { 0.0 }
    }

    /// Whether a worker that found no claim may yet get one.
    pub fn is_busy(&self) -> bool {
        self.claims.iter().any(Option::is_some)
    }

    /// Notes that a game of `cell` has run for `seconds`.
    pub fn time_game(&mut self, cell: usize, seconds: f64) {
        let queue = &mut self.queues[cell];
        queue.first_try_seconds = queue.first_try_seconds.max(seconds);
    }

    /// How long the work that has been timed will take all the workers.
    pub fn time_left(&self) -> Duration {
        let mut total = 0.0;
        let mut longest_unshared: f64 = 0.0;
        for (queue, cell) in self.queues.iter().zip(&self.plan.cells) {
            let seconds = queue.timed_seconds_left(cell.games_per_deal());
            total += seconds;
            if cell.is_sequential() {
                longest_unshared = longest_unshared.max(seconds);
            }
        }
        let seconds = longest_unshared.max(total / self.claims.len() as f64);
        Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
    }

    pub fn counted_games(&self) -> u64 {
        self.counted_games
    }

    pub fn expected_games(&self) -> u64 {
        self.expected_games
    }

    /// The cells stay, as a worker that was left behind may yet settle its claim.
    pub fn take_report(&mut self) -> RunReport {
        let mut unfinished = self.queues.iter().filter(|queue| !queue.is_over());
        let progress = |queue: &CellQueue| {
            let mut progress = queue.progress.clone();
            progress.missing.extend(queue.postponed.iter().cloned());
            progress
        };
        RunReport {
            cells: self.queues.iter().map(progress).collect(),
            seconds: self.queues.iter().map(|queue| queue.seconds).collect(),
            sink_error: self.sink_error.take(),
            shortage: unfinished.find_map(|queue| queue.shortage),
        }
    }

    /// Leaving a cell would end its outside programs, which may take long to start.
    fn should_stay(&self, cell: usize) -> bool {
        let queue = &self.queues[cell];
        let is_nearly_done = queue.played > 0 && queue.seconds_left() < STAY_SECONDS;
        queue.has_work() && (is_nearly_done || self.plan.cells[cell].is_outside())
    }

    /// A worker would only wait for what another is preparing, so such cells come last.
    fn cheapest(&self) -> Option<usize> {
        let slots_of = |cell: usize| &self.queues[cell].awaited_slots;
        let claimed = self.claims.iter().flatten();
        let busy_slots: Vec<_> = claimed.flat_map(|&cell| slots_of(cell)).collect();
        let can_start =
            |ready: &&Priority| !slots_of(ready.cell).iter().any(|slot| busy_slots.contains(&slot));

        let cheapest = self.ready.iter().find(can_start).or(self.ready.first())?;
        Some(cheapest.cell)
    }

    fn priority(&self, cell: usize) -> Priority {
        let queue = &self.queues[cell];
        Priority { seconds_left_bits: queue.seconds_left().to_bits(), workers: queue.workers, cell }
    }

    fn add_to_totals(&mut self, cell: usize) {
        let queue = &self.queues[cell];
        self.counted_games += queue.progress.tally.games;
        self.expected_games += queue.progress.expected_games();
        if queue.has_work() && !queue.is_reserved {
            self.ready.insert(self.priority(cell));
        }
    }

    fn update<T>(&mut self, cell: usize, change: impl FnOnce(&mut CellQueue) -> T) -> T {
        self.ready.remove(&self.priority(cell));
        let queue = &mut self.queues[cell];
        self.counted_games -= queue.progress.tally.games;
        self.expected_games -= queue.progress.expected_games();

        let result = change(queue);
        self.add_to_totals(cell);
        result
    }
}
