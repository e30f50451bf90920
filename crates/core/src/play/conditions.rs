//! What is the same for all the games of a cell.

use serde::{Deserialize, Serialize};

use super::Seating;
use crate::model::{Purpose, Rng};

/// What is the same for all the games of a cell.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Conditions {
    /// Decides all chance.
    pub seed: u64,
    /// Where the agent sits.
    pub seating: Seating,
    /// No agent has memory or randomness.
    pub memoryless: bool,
    /// The moves of each game are kept.
    pub keep_moves: bool,
    /// Each move is timed.
    pub timed: bool,
    /// What the two seats' scores must add up to, if the opponent's result is to be inferred.
    pub score_sum: Option<i64>,
}

impl Conditions {
    /// Games of which only the result is kept, between agents that may remember.
    pub fn new(seed: u64, seating: Seating) -> Self {
        Self { seed, seating, memoryless: false, keep_moves: false, timed: false, score_sum: None }
    }

    /// The agents' stream for a game.
    pub fn agents_stream(&self, run: u64) -> Rng {
        Rng::for_game(self.seed, Purpose::Agents, run)
    }

    /// Whether each move has to pass through the general loop.
    #[inline]
    pub(super) fn watches_moves(&self) -> bool {
        self.keep_moves | self.timed
    }
}

/// What the coming games of a cell with an outside learner are.
#[derive(Clone, Copy, Debug)]
pub struct TrainingPhase {
    /// Decides their chance.
    pub seed: u64,
    /// Whether they are training for the agent, and for the opponent.
    pub training: [bool; 2],
}
