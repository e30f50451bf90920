//! What is saved of an environment.

use serde::{Deserialize, Serialize};

use crate::model::{Error, Position, RngMark};

/// The games that an environment is to play.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Schedule {
    /// Decides their chance.
    pub seed: u64,
    /// The number of the next one.
    pub next_run: u64,
    /// What each game adds to that number.
    pub stride: u64,
}

/// How far an environment has come.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    /// The games to come. Its seed is also that of the game in play.
    pub schedule: Schedule,
    /// The number of the game in play.
    pub run: u64,
    /// Against an opponent, the legal actions of all seats so far. A replay of them also brings
    /// back what it remembers.
    pub actions: Vec<u32>,
    /// Without one, the whole position and the chance to come, as a log would slow every step.
    pub position: Option<(Position, RngMark)>,
    /// Whether the learner is to move. An illegal action ends a game that its rules have not.
    pub is_playing: bool,
}

impl Progress {
    /// The error for one that is not of these rules.
    pub(crate) fn misfit() -> Error {
        let cause = "the saved games do not fit this set-up";
        Error::Usage(format!("{cause}; put back any file of it that has changed, such as a maze"))
    }
}
