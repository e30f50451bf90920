//! Decides which games each worker plays next. It changes when games are played, never how.
//!
//! Every cell is first tried with one deal. Then the cell with the least work left gets all the
//! workers, so cheap rows are safe before a costly one begins. A first try that runs long is set
//! aside while cheaper cells wait.

use std::ops::Range;
use std::sync::Arc;

use super::{Finish, Incident, Standing};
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

struct Lane {
    standing: Standing,
    workers: usize,
    /// Games finished in this run, and their time.
    played: u64,
    seconds: f64,
    /// The longest first try that was given up.
    tried_seconds: f64,
    panics: u32,
    forfeits: u32,
}

impl Lane {
    fn has_work(&self) -> bool {
        self.standing.failure.is_none() && !self.standing.missing.is_empty()
    }

    fn games_left(&self) -> u64 {
        self.standing.expected_games() - self.standing.tally.games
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
    lanes: Vec<Lane>,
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
    pub fn new(plan: Arc<Plan>, standings: Vec<Standing>, threads: usize) -> Self {
        let lane = |standing| Lane {
            standing,
            workers: 0,
            played: 0,
            seconds: 0.0,
            tried_seconds: 0.0,
            panics: 0,
            forfeits: 0,
        };
        Self {
            plan,
            lanes: standings.into_iter().map(lane).collect(),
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
            let lane = &self.lanes[cell];
            let is_short = lane.played > 0 && lane.cost() < STAY_SECONDS;
            lane.has_work() && (is_short || self.plan.cells[cell].is_outside())
        };
        let cell = seated.filter(stays).or_else(|| self.cheapest())?;
        let per_deal = self.plan.cells[cell].games_per_deal();
        let lane = &mut self.lanes[cell];
        let free = lane.standing.missing.front_mut()?;
        let by_time = (BATCH_SECONDS * lane.played as f64 / lane.seconds.max(1e-9)) as u64;
        let fair_share = (free.end - free.start) / self.claims.len() as u64;
        let games = by_time.min(4 * lane.played).min(fair_share);
        let games =
            free.start..free.start + (games / per_deal).clamp(1, MAX_BATCH_DEALS) * per_deal;
        free.start = games.end;
        if free.is_empty() {
            lane.standing.missing.pop_front();
        }
        lane.workers += 1;
        self.claims[worker] = Some(cell);
        Some(Claim { cell, games })
    }

    fn cheapest(&self) -> Option<usize> {
        let open = self.lanes.iter().enumerate().filter(|(_, lane)| lane.has_work());
        let order =
            |a: &Lane, b: &Lane| a.cost().total_cmp(&b.cost()).then(a.workers.cmp(&b.workers));
        open.min_by(|a, b| order(a.1, b.1)).map(|(cell, _)| cell)
    }

    /// Takes a claim back, and says whether its cell has nothing more to play.
    pub fn settle(&mut self, worker: usize, cell: usize, done: Done) -> bool {
        self.claims[worker] = None;
        let lane = &mut self.lanes[cell];
        lane.workers -= 1;
        lane.standing.tally.merge(&done.tally);
        lane.played += done.tally.games;
        if done.tally.games > 0 {
            lane.seconds += done.seconds;
        } else {
            lane.tried_seconds = lane.tried_seconds.max(done.seconds);
        }
        if !done.rest.is_empty() {
            lane.standing.missing.push_front(done.rest);
        }
        done.incidents.into_iter().for_each(|incident| self.report(cell, incident));
        let lane = &mut self.lanes[cell];
        if lane.workers == 0 && lane.standing.missing.is_empty() {
            lane.standing.pass_checkpoint(&self.plan, &self.plan.cells[cell]);
        }
        lane.workers == 0 && !lane.has_work()
    }

    fn report(&mut self, cell: usize, incident: Incident) {
        let lane = &mut self.lanes[cell];
        if lane.standing.failure.is_some() {
            return;
        }
        match &incident {
            Incident::Forfeit { .. } if lane.forfeits == MAX_FORFEIT_REPORTS => return,
            Incident::Forfeit { .. } => lane.forfeits += 1,
            Incident::Panic { .. } => lane.panics += 1,
            Incident::Failure(message) => lane.standing.failure = Some(message.clone()),
            Incident::NoHeadway => {}
        }
        let gives_up = lane.panics == MAX_PANICS && lane.standing.failure.is_none();
        self.incidents.push((cell, incident));
        if gives_up {
            self.report(cell, Incident::Failure(format!("{MAX_PANICS} of its games panicked")));
        }
    }

    /// Whether a worker should drop a game of `cell` that has run for `seconds`.
    pub fn should_abandon(&self, cell: usize, seconds: f64) -> bool {
        let lane = &self.lanes[cell];
        let allowance = FIRST_TRY_SECONDS.max(4.0 * lane.tried_seconds);
        let is_cheaper =
            |other: &Lane| other.has_work() && other.cost() < seconds * lane.games_left() as f64;
        lane.standing.failure.is_some()
            || lane.played == 0
                && seconds > allowance
                && !self.plan.cells[cell].is_outside()
                && self.lanes.iter().any(is_cheaper)
    }

    /// The games of a cell that this run has finished.
    pub fn played(&self, cell: usize) -> u64 {
        self.lanes[cell].played
    }

    /// The time that went into a cell's first game before it was set aside.
    pub fn tried_seconds(&self, cell: usize) -> f64 {
        let lane = &self.lanes[cell];
        if lane.played == 0 { lane.tried_seconds } else { 0.0 }
    }

    /// Whether a worker that found no claim may yet get one.
    pub fn is_busy(&self) -> bool {
        self.claims.iter().any(Option::is_some)
    }

    /// The games that are counted, and the games expected in the end.
    pub fn progress(&self) -> (u64, u64) {
        let standings = self.lanes.iter().map(|lane| &lane.standing);
        standings.fold((0, 0), |(done, total), standing| {
            (done + standing.tally.games, total + standing.expected_games())
        })
    }

    pub fn finish(&self) -> Finish {
        Finish {
            standings: self.lanes.iter().map(|lane| lane.standing.clone()).collect(),
            seconds: self.lanes.iter().map(|lane| lane.seconds).collect(),
            sink_error: self.sink_error.clone(),
        }
    }
}
