//! How a game ended.

use serde::{Deserialize, Serialize};

use super::{Contest, Seat};

/// One of the two parties to a match. A solo game has only the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Holds seat 0.
    First,
    /// Holds every other seat.
    Second,
}

impl Side {
    /// The side that holds a seat.
    #[inline]
    pub fn of(seat: Seat) -> Self {
        if seat == 0 { Self::First } else { Self::Second }
    }

    /// The side that this one plays against.
    #[inline]
    pub fn other(self) -> Self {
        if self == Self::First { Self::Second } else { Self::First }
    }
}

/// A way to end: an index into [`Scoring::endings`](super::Scoring::endings).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Ending(pub u16);

impl Ending {
    /// A won match or a completed solo game.
    pub const WIN: Self = Self(0);
    /// A lost match, or a solo game's first way to fail.
    pub const LOSS: Self = Self(1);
    /// A drawn match.
    pub const DRAW: Self = Self(2);
}

/// The result of one game. A game reports it for the first side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Outcome {
    /// How it ended.
    pub ending: Ending,
    /// The score or the stake, in the [game's unit](super::Scoring::denominator).
    pub score: i64,
    /// How many moves it took.
    pub steps: u32,
    /// Which of a match's two roles this side played.
    pub role: u8,
}

impl Outcome {
    /// The result of a solo game.
    #[inline]
    pub fn solo(ending: Ending, score: impl Into<i64>, steps: u32) -> Self {
        Self { ending, score: score.into(), steps, role: 0 }
    }

    /// The result of a match scored 1, ½ or 0. No winner means a draw.
    #[inline]
    pub fn duel(winner: Option<Side>, steps: u32) -> Self {
        let (ending, score) = match winner {
            Some(Side::First) => (Ending::WIN, 2),
            Some(Side::Second) => (Ending::LOSS, 0),
            None => (Ending::DRAW, 1),
        };
        Self { ending, score, steps, role: 0 }
    }

    /// The result of a match in which the loser pays `stake`, with the first side in `role`.
    #[inline]
    pub fn for_stake(winner: Side, stake: impl Into<i64>, role: u8, steps: u32) -> Self {
        let stake = stake.into();
        let score = if winner == Side::First { stake } else { -stake };
        Self { score, role, ..Self::duel(Some(winner), steps) }
    }

    /// The same game as `side` would report it.
    #[inline]
    pub fn seen_by(self, side: Side, contest: Contest) -> Self {
        if side == Side::First { self } else { self.mirrored(contest == Contest::Points) }
    }

    /// The same match as the other side would report it.
    #[inline]
    pub fn mirrored(self, for_points: bool) -> Self {
        let ending =
            if self.ending == Ending::DRAW { self.ending } else { Ending(self.ending.0 ^ 1) };
        let score = if for_points { 2 - self.score } else { -self.score };
        Self { ending, score, steps: self.steps, role: self.role ^ 1 }
    }
}
