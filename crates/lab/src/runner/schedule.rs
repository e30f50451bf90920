//! Decides which games each worker plays next. It changes when games are played, never how.
//!
//! Every cell is first tried with one deal. Then the cell with the least work left gets all the
//! workers, so cheap rows are safe before a costly one begins. A first try that runs long is set
//! aside while cheaper cells wait. The preparation before it, such as training, never is.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::sync::Arc;

use arena_core::model::{Fault, FaultKind};

use super::progress::GIVEN_UP;
use super::queue::CellQueue;
use super::recheck::Witness;
use super::{CellProgress, Finish, Incident};
use crate::spec::Plan;
use crate::stats::Tally;

/// Long enough to hide the cost of a batch, and short enough to end all workers together.
const BATCH_SECONDS: f64 = 0.02;
const MAX_BATCH_DEALS: u64 = 8192;
/// A worker stays with a cell that has less than this left, to keep its players.
const STAY_SECONDS: f64 = 0.2;
/// How long a cell's first try may take. Each further try gets four times as long.
const FIRST_TRY_SECONDS: f64 = 1.0;
/// After this many panics the fault is not in one game.
const MAX_PANICS: u32 = 10;
/// How many of a cell's forfeits are reported one by one.
const MAX_FORFEIT_REPORTS: u32 = 20;
/// A cell is given up on once it has so many games, all lost on time.
const HOPELESS_GAMES: u64 = 10;
/// The same for an agent that has been given up on against another opponent.
const HOPELESS_GAMES_AGAIN: u64 = 2;

/// Games handed to a worker.
#[derive(Clone, Debug)]
pub(super) struct Claim {
    pub cell: usize,
    pub games: Range<u64>,
}

/// What a worker did with a claim.
#[derive(Debug, Default)]
pub(super) struct Done {
    pub tally: Tally,
    /// The games that it did not get to.
    pub rest: Range<u64>,
    pub seconds: f64,
    pub incidents: Vec<Incident>,
    /// What the machine ran out of.
    pub lacking: Option<&'static str>,
    pub witness: Witness,
    /// Whether it still has its players.
    pub is_seated: bool,
}

/// Sorts cells by their cost, then by their workers. The bits of a cost sort as it does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    cost_bits: u64,
    workers: usize,
    cell: usize,
}

pub(super) struct Schedule {
    plan: Arc<Plan>,
    /// Changed through [`Schedule::change`], which keeps the next three in step.
    queues: Vec<CellQueue>,
    /// The cells that have work for any worker.
    open: BTreeSet<Rank>,
    counted_games: u64,
    expected_games: u64,
    /// Each agent that has been given up on, with the set-up.
    hopeless: HashSet<String>,
    /// The cell of each worker's claim.
    pub claims: Vec<Option<usize>>,
    pub workers_left: usize,
    pub halted: bool,
    pub incidents: Vec<(usize, Incident)>,
    pub sink_error: Option<String>,
    /// The preparation that reported last.
    pub task: String,
}

impl Schedule {
    pub fn new(
        plan: Arc<Plan>,
        cells: Vec<CellProgress>,
        slots: Vec<Vec<usize>>,
        threads: usize,
    ) -> Self {
        let queue = |(progress, awaits)| CellQueue::new(progress, awaits);
        let mut schedule = Self {
            plan,
            queues: cells.into_iter().zip(slots).map(queue).collect(),
            open: BTreeSet::new(),
            counted_games: 0,
            expected_games: 0,
            hopeless: HashSet::new(),
            claims: vec![None; threads],
            workers_left: threads,
            halted: false,
            incidents: Vec::new(),
            sink_error: None,
            task: String::new(),
        };

        (0..schedule.queues.len()).for_each(|cell| schedule.enter(cell));
        schedule
    }

    fn rank(&self, cell: usize) -> Rank {
        let queue = &self.queues[cell];
        Rank { cost_bits: queue.cost().to_bits(), workers: queue.workers, cell }
    }

    fn enter(&mut self, cell: usize) {
        let queue = &self.queues[cell];
        self.counted_games += queue.progress.tally.games;
        self.expected_games += queue.progress.expected_games();
        if queue.has_work() && !queue.is_reserved {
            self.open.insert(self.rank(cell));
        }
    }

    fn change<T>(&mut self, cell: usize, change: impl FnOnce(&mut CellQueue) -> T) -> T {
        self.open.remove(&self.rank(cell));
        let queue = &mut self.queues[cell];
        self.counted_games -= queue.progress.tally.games;
        self.expected_games -= queue.progress.expected_games();

        let result = change(queue);
        self.enter(cell);
        result
    }

    /// The next games for a worker whose players belong to `seated`, if any are free.
    pub fn claim(&mut self, worker: usize, seated: Option<usize>) -> Option<Claim> {
        // Leaving a cell would end its outside programs, which may take long to start.
        let stays = |&cell: &usize| {
            let queue = &self.queues[cell];
            let is_short = queue.played > 0 && queue.cost() < STAY_SECONDS;
            queue.has_work() && (is_short || self.plan.cells[cell].is_outside())
        };

        let cell = seated.filter(stays).or_else(|| self.cheapest())?;
        let per_deal = self.plan.cells[cell].games_per_deal();
        let threads = self.claims.len() as u64;
        let is_sequential = self.plan.cells[cell].is_sequential();
        let games = self.change(cell, |queue| {
            let free = queue.progress.missing.pop_front()?;
            let by_time = (BATCH_SECONDS * queue.played as f64 / queue.seconds.max(1e-9)) as u64;
            let games = by_time.min(4 * queue.played).min((free.end - free.start) / threads);
            let end = free.start + (games / per_deal).clamp(1, MAX_BATCH_DEALS) * per_deal;
            if end < free.end {
                queue.progress.missing.push_front(end..free.end);
            }

            queue.workers += 1;
            queue.is_reserved = is_sequential;
            Some(free.start..end)
        })?;

        self.claims[worker] = Some(cell);
        Some(Claim { cell, games })
    }

    fn cheapest(&self) -> Option<usize> {
        let mut open = self.open.iter().map(|rank| rank.cell);
        let first = open.clone().next();

        // A worker would only wait for what another is preparing, so such cells come last.
        let claimed = self.claims.iter().flatten();
        let busy: Vec<_> = claimed.flat_map(|&cell| &self.queues[cell].awaits).collect();
        open.find(|&cell| !self.queues[cell].awaits.iter().any(|slot| busy.contains(&slot)))
            .or(first)
    }

    pub fn mark_prepared(&mut self, cell: usize) {
        self.queues[cell].awaits.clear();
    }

    pub fn is_prepared(&self, cell: usize) -> bool {
        self.queues[cell].awaits.is_empty()
    }

    /// Takes a claim back, and says whether its cell has nothing more to play.
    pub fn settle(&mut self, worker: usize, cell: usize, done: Done) -> bool {
        self.claims[worker] = None;
        self.change(cell, |queue| {
            queue.workers -= 1;
            queue.is_reserved &= done.is_seated;
            queue.progress.tally.merge(&done.tally);
            queue.played += done.tally.games;
            if done.tally.games > 0 {
                queue.seconds += done.seconds;
            } else {
                queue.tried_seconds = queue.tried_seconds.max(done.seconds);
            }
            if !done.rest.is_empty() {
                queue.progress.missing.push_front(done.rest);
            }

            queue.lacking = queue.lacking.or(done.lacking);
            if done.witness.age > queue.witness.age {
                queue.witness = done.witness;
            }
        });

        done.incidents.into_iter().for_each(|incident| self.report(cell, incident));
        let plan = self.plan.clone();
        self.change(cell, |queue| {
            if queue.workers == 0 && queue.progress.missing.is_empty() {
                queue.progress.pass_checkpoint(&plan, &plan.cells[cell]);
            }
        });

        self.give_up_if_hopeless(cell);
        self.queues[cell].is_over()
    }

    fn give_up_if_hopeless(&mut self, index: usize) {
        let cell = &self.plan.cells[index];
        let queue = &self.queues[index];
        let side = queue.side_that_always_times_out();
        let Some(entrant) = side.and_then(|side| cell.entrants().nth(side)) else { return };

        let agent = format!("{:?}", (&entrant.label, &entrant.params.values, &cell.setup.values));
        let is_known = self.hopeless.contains(&agent);
        let games = queue.progress.tally.games;
        if games >= if is_known { HOPELESS_GAMES_AGAIN } else { HOPELESS_GAMES } {
            let message = format!(
                "{} cannot play: {GIVEN_UP}, as its first {games} games all ran out of time; \
                 make it faster, or raise its limits",
                entrant.label
            );
            self.hopeless.insert(agent);
            self.report(index, Incident::Failure(Fault::new(FaultKind::Unusable, message)));
        }
    }

    /// Hands a worker the games to play again of a cell that is over, if there are any.
    pub fn claim_recheck(&mut self, worker: usize, cell: usize) -> Option<Witness> {
        let queue = &mut self.queues[cell];
        let witness = std::mem::take(&mut queue.witness);
        let is_due = witness.age > 0 && queue.progress.failure.is_none() && !self.halted;
        self.claims[worker] = is_due.then_some(cell);
        is_due.then_some(witness)
    }

    /// `difference` is a game that went differently.
    pub fn settle_recheck(&mut self, worker: usize, cell: usize, difference: Option<u64>) {
        self.claims[worker] = None;
        if let Some(run) = difference {
            self.report(cell, Incident::Unrepeatable { run });
        }
    }

    fn report(&mut self, cell: usize, incident: Incident) {
        let plan = self.plan.clone();
        let is_news = self.change(cell, |queue| {
            match &incident {
                _ if queue.progress.failure.is_some() => return false,
                Incident::Forfeit { .. } if queue.forfeits == MAX_FORFEIT_REPORTS => return false,
                Incident::Forfeit { .. } => queue.forfeits += 1,
                Incident::Panic { .. } => queue.panics += 1,
                Incident::Failure(fault) => {
                    queue.progress.set_failure(&fault.to_string(), &plan.cells[cell])
                }
                Incident::Unrepeatable { .. } => queue.progress.unrepeatable = true,
                Incident::Warning(_) | Incident::NoHeadway => {}
            }
            true
        });
        self.incidents.extend(is_news.then_some((cell, incident)));

        let queue = &self.queues[cell];
        if queue.panics == MAX_PANICS && queue.progress.failure.is_none() {
            let message = format!("{MAX_PANICS} of its games panicked");
            self.report(cell, Incident::Failure(Fault::new(FaultKind::Unusable, message)));
        }
    }

    /// Whether a worker should drop a game of `cell` that has run for `seconds`.
    pub fn should_abandon(&self, cell: usize, seconds: f64) -> bool {
        let queue = &self.queues[cell];
        let allowance = FIRST_TRY_SECONDS.max(4.0 * queue.tried_seconds);
        let is_cheaper =
            |other: &Rank| f64::from_bits(other.cost_bits) < seconds * queue.games_left() as f64;

        queue.progress.failure.is_some()
            || queue.played == 0
                && seconds > allowance
                && !self.plan.cells[cell].is_outside()
                && self.open.first().is_some_and(is_cheaper)
    }

    /// The games of a cell that this run has finished.
    pub fn played(&self, cell: usize) -> u64 {
        self.queues[cell].played
    }

    /// The time that went into a cell's first game before it was set aside.
    pub fn tried_seconds(&self, cell: usize) -> f64 {
        let queue = &self.queues[cell];
        if queue.played == 0 { queue.tried_seconds } else { 0.0 }
    }

    /// Whether a worker that found no claim may yet get one.
    pub fn is_busy(&self) -> bool {
        self.claims.iter().any(Option::is_some)
    }

    /// The games that are counted, and the games expected in the end.
    pub fn progress(&self) -> (u64, u64) {
        (self.counted_games, self.expected_games)
    }

    pub fn finish(&self) -> Finish {
        Finish {
            cells: self.queues.iter().map(|queue| queue.progress.clone()).collect(),
            seconds: self.queues.iter().map(|queue| queue.seconds).collect(),
            sink_error: self.sink_error.clone(),
            lacking: self.queues.iter().filter(|it| !it.is_over()).find_map(|it| it.lacking),
        }
    }
}
