//! What is the same for all the games of a cell.

use serde::{Deserialize, Serialize};

use crate::model::{Params, Purpose, Rng, Seat, Side, Team, Value};

/// Which side a cell's agent takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Seating {
    /// Games 2k and 2k + 1 share a deal, with the sides swapped.
    Both,
    /// Always the first side.
    First,
    /// Always the second side.
    Second,
}

impl Seating {
    /// What a set-up's `seat` asks for.
    pub fn of(setup: &Params) -> Self {
        match setup.get("seat") {
            Some(Value::Text(seat)) if seat == "both" => Self::Both,
            Some(Value::Text(seat)) if seat == "second" => Self::Second,
            _ => Self::First,
        }
    }

    /// The agent's side in a game.
    #[inline]
    pub fn side(self, run: u64) -> Side {
        match self {
            Self::Both if run % 2 == 1 => Side::Second,
            Self::Second => Side::Second,
            _ => Side::First,
        }
    }

    /// The team that holds a seat in a game.
    #[inline]
    pub fn team(self, run: u64, seat: Seat) -> Team {
        if Side::of(seat) == self.side(run) { Team::Agent } else { Team::Opponent }
    }

    /// How many games share a deal and count as one observation.
    #[inline]
    pub fn games_per_deal(self) -> u64 {
        if self == Self::Both { 2 } else { 1 }
    }

    #[inline]
    pub(super) fn deal(self, run: u64) -> u64 {
        if self == Self::Both { run / 2 } else { run }
    }
}

/// What is the same for all the games of a cell.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Conditions {
    /// Decides all chance.
    pub seed: u64,
    /// Which side the agent takes.
    pub seating: Seating,
    /// No agent has memory or randomness.
    pub memoryless: bool,
    /// The moves of each game are kept.
    pub keep_moves: bool,
    /// Each move is timed.
    pub timed: bool,
}

impl Conditions {
    /// Games of which only the result is kept, between agents that may remember.
    pub fn new(seed: u64, seating: Seating) -> Self {
        Self { seed, seating, memoryless: false, keep_moves: false, timed: false }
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
