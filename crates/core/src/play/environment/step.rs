//! What a caller gives to a step, and gets from it.

use std::sync::atomic::AtomicBool;

use crate::model::{Outcome, Seat};

/// What happens to an environment whose game has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Autoreset {
    /// It waits for a reset, and a step is an error.
    Never,
    /// The next step ignores its action and deals the next game. Until then every action is legal.
    NextStep,
    /// The step that ends the game deals the next one.
    SameStep,
}

/// What one environment reports of a step, besides its arrays.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Step {
    /// For the seat that moved or, against an opponent, for its side.
    pub reward: f32,
    /// In a match, for each seat.
    pub rewards: Box<[f32]>,
    /// Whether the game ended by its rules.
    pub terminated: bool,
    /// Whether the game ended by a limit on its length.
    pub truncated: bool,
    /// Whether the action was not legal, which lost the game.
    pub illegal: bool,
    /// The result that `reward` is for, if the game ended.
    pub outcome: Outcome,
    /// The seat whose observation is given.
    pub seat: Seat,
    /// The number that `arena run` gives the game in the observation.
    pub run: u64,
    /// The game that ended, if it did so under [`Autoreset::SameStep`].
    pub replaced: Box<ReplacedGame>,
}

/// What a step would have shown of a game that it ended, had it not dealt the next one.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReplacedGame {
    /// What `seat` sees at the end.
    pub observation: Vec<u8>,
    /// The learner's seat that moved last.
    pub seat: Seat,
    /// The number that `arena run` gives the game.
    pub run: u64,
}

/// Where a step writes, with a row for each environment. Every byte arrives as 0.
pub struct Arrays<'a> {
    /// What the seat to move sees or, once the game is over, the seat that moved.
    pub observations: &'a mut [u8],
    /// A 1 for each legal action.
    pub masks: &'a mut [u8],
}

/// One step or reset of some environments.
pub struct StepRequest<'a> {
    /// An action for each, or `None` to deal their next games.
    pub actions: Option<&'a [i64]>,
    /// Where they write what they show.
    pub arrays: Arrays<'a>,
    /// Where they write all else.
    pub steps: &'a mut [Step],
    /// What follows the end of a game.
    pub autoreset: Autoreset,
    /// Stops an opponent that is thinking.
    pub cancel: &'a AtomicBool,
}

impl Step {
    /// Whether the step ended a game.
    #[inline]
    pub fn has_ended(&self) -> bool {
        self.terminated | self.truncated
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.reward = 0.0;
        // Only the end of a game sets the rest.
        if self.has_ended() {
            self.rewards.fill(0.0);
            self.terminated = false;
            self.truncated = false;
            self.illegal = false;
        }
    }
}
