//! Decides which games each worker plays next. It changes when games are played, never how.
//!
//! Every cell is first tried with one deal. Then the cell with the least work left gets all the
//! workers, so cheap rows are safe before a costly one begins. A first try that runs long is set
//! aside while cheaper cells wait. The preparation before it, such as training, never is.

use std::ops::Range;
use std::sync::Arc;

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
const MAX_FORFEIT_REPORTS: u32 = 5;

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
}

struct CellQueue {
    progress: CellProgress,
    workers: usize,
    /// The preparations that it needs, until it has them.
    awaits: Vec<usize>,
    /// Games finished in this run, and their time.
    played: u64,
    seconds: f64,
    /// The longest first try that was given up.
    tried_seconds: f64,
    panics: u32,
    forfeits: u32,
}

impl CellQueue {
    fn has_work(&self) -> bool {
        self.progress.failure.is_none() && !self.progress.missing.is_empty()
    }

    fn games_left(&self) -> u64 {
        self.progress.expected_games() - self.progress.tally.games
    }

    /// Seconds of work left: 0 for an untried cell, and unbounded during a first try.
    fn cost(&self) -> f64 {
        let per_game = match self.played {
            0 if self.workers > 0 => return f64::INFINITY,
            0 => self.tried_seconds,
            played => self.seconds / played as f64,
        };
        per_game * self.games_left() as f64
    }
}

pub(super) struct Schedule {
    plan: Arc<Plan>,
    queues: Vec<CellQueue>,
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
        let queue = |(progress, awaits)| CellQueue {
            progress,
            awaits,
            workers: 0,
            played: 0,
            seconds: 0.0,
            tried_seconds: 0.0,
            panics: 0,
            forfeits: 0,
        };
        Self {
            plan,
            queues: cells.into_iter().zip(slots).map(queue).collect(),
            claims: vec![None; threads],
            workers_left: threads,
            halted: false,
            incidents: Vec::new(),
            sink_error: None,
            task: String::new(),
        }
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
        let queue = &mut self.queues[cell];
        let free = queue.progress.missing.front_mut()?;
        let by_time = (BATCH_SECONDS * queue.played as f64 / queue.seconds.max(1e-9)) as u64;
        let fair_share = (free.end - free.start) / self.claims.len() as u64;
        let games = by_time.min(4 * queue.played).min(fair_share);
        let games =
            free.start..free.start + (games / per_deal).clamp(1, MAX_BATCH_DEALS) * per_deal;
        free.start = games.end;
        if free.is_empty() {
            queue.progress.missing.pop_front();
        }

        queue.workers += 1;
        self.claims[worker] = Some(cell);
        Some(Claim { cell, games })
    }

    fn cheapest(&self) -> Option<usize> {
        let open = self.queues.iter().enumerate().filter(|(_, queue)| queue.has_work());

        // A worker would only wait for what another is preparing, so such cells come last.
        let claimed = self.claims.iter().flatten();
        let busy: Vec<_> = claimed.flat_map(|&cell| &self.queues[cell].awaits).collect();
        let must_wait = |queue: &CellQueue| queue.awaits.iter().any(|slot| busy.contains(&slot));
        let order = |a: &CellQueue, b: &CellQueue| {
            let by_cost = a.cost().total_cmp(&b.cost()).then(a.workers.cmp(&b.workers));
            must_wait(a).cmp(&must_wait(b)).then(by_cost)
        };
        open.min_by(|a, b| order(a.1, b.1)).map(|(cell, _)| cell)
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
        let queue = &mut self.queues[cell];
        queue.workers -= 1;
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

        done.incidents.into_iter().for_each(|incident| self.report(cell, incident));
        let queue = &mut self.queues[cell];
        if queue.workers == 0 && queue.progress.missing.is_empty() {
            queue.progress.pass_checkpoint(&self.plan, &self.plan.cells[cell]);
        }
        queue.workers == 0 && !queue.has_work()
    }

    fn report(&mut self, cell: usize, incident: Incident) {
        let queue = &mut self.queues[cell];
        if queue.progress.failure.is_some() {
            return;
        }

        match &incident {
            Incident::Forfeit { .. } if queue.forfeits == MAX_FORFEIT_REPORTS => return,
            Incident::Forfeit { .. } => queue.forfeits += 1,
            Incident::Panic { .. } => queue.panics += 1,
            Incident::Failure(message) => queue.progress.failure = Some(message.clone()),
            Incident::NoHeadway => {}
        }

        let gives_up = queue.panics == MAX_PANICS && queue.progress.failure.is_none();
        self.incidents.push((cell, incident));
        if gives_up {
            self.report(cell, Incident::Failure(format!("{MAX_PANICS} of its games panicked")));
        }
    }

    /// Whether a worker should drop a game of `cell` that has run for `seconds`.
    pub fn should_abandon(&self, cell: usize, seconds: f64) -> bool {
        let queue = &self.queues[cell];
        let allowance = FIRST_TRY_SECONDS.max(4.0 * queue.tried_seconds);
        let is_cheaper = |other: &CellQueue| {
            other.has_work() && other.cost() < seconds * queue.games_left() as f64
        };

        queue.progress.failure.is_some()
            || queue.played == 0
                && seconds > allowance
                && !self.plan.cells[cell].is_outside()
                && self.queues.iter().any(is_cheaper)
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
        let cells = self.queues.iter().map(|queue| &queue.progress);
        cells.fold((0, 0), |(done, total), progress| {
            (done + progress.tally.games, total + progress.expected_games())
        })
    }

    pub fn finish(&self) -> Finish {
        Finish {
            cells: self.queues.iter().map(|queue| queue.progress.clone()).collect(),
            seconds: self.queues.iter().map(|queue| queue.seconds).collect(),
            sink_error: self.sink_error.clone(),
        }
    }
}
