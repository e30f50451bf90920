//! One cell's place in the schedule: what it still costs, and how it has fared in this run.

use arena_core::model::FaultKind;

use super::CellProgress;
use super::recheck::Witness;

pub(super) struct CellQueue {
    pub progress: CellProgress,
    pub workers: usize,
    /// Whether one worker has the players that must play all of its games.
    pub is_reserved: bool,
    /// The preparations that it needs, until it has them.
    pub awaits: Vec<usize>,
    /// Games finished in this run, and their time.
    pub played: u64,
    pub seconds: f64,
    /// The longest first try that was given up.
    pub tried_seconds: f64,
    pub panics: u32,
    pub forfeits: u32,
    /// What the machine ran out of. The cell then waits for a round with fewer threads.
    pub lacking: Option<&'static str>,
    /// The latest games of the program that has played most.
    pub witness: Witness,
}

impl CellQueue {
    pub fn new(progress: CellProgress, awaits: Vec<usize>) -> Self {
        Self {
            progress,
            awaits,
            workers: 0,
            is_reserved: false,
            played: 0,
            seconds: 0.0,
            tried_seconds: 0.0,
            panics: 0,
            forfeits: 0,
            lacking: None,
            witness: Witness::default(),
        }
    }

    fn wants_games(&self) -> bool {
        self.progress.failure.is_none() && !self.progress.missing.is_empty()
    }

    pub fn has_work(&self) -> bool {
        self.wants_games() && self.lacking.is_none()
    }

    pub fn is_over(&self) -> bool {
        self.workers == 0 && !self.wants_games()
    }

    pub fn games_left(&self) -> u64 {
        self.progress.expected_games() - self.progress.tally.games
    }

    /// Seconds of work left: 0 for an untried cell, and unbounded during a first try.
    pub fn cost(&self) -> f64 {
        let per_game = match self.played {
            0 if self.workers > 0 => return f64::INFINITY,
            0 => self.tried_seconds,
            played => self.seconds / played as f64,
        };
        per_game * self.games_left() as f64
    }

    /// The side that has run out of time most, if every game has ended so and more are to come.
    pub fn side_that_always_times_out(&self) -> Option<usize> {
        let tally = &self.progress.tally;
        let [agent, opponent] = tally.faults.map(|faults| faults[FaultKind::Timeout.index()]);
        let is_hopeless = self.played > 0 && agent + opponent == tally.games;
        (is_hopeless && self.wants_games()).then_some(usize::from(opponent > agent))
    }
}
