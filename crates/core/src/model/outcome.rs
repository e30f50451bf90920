//! How a game ended, and the record that is kept of it.

use super::{Contest, FaultKind, MAX_COUNTERS, Seat};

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

/// A way to end: an index into [`Contest::endings`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ending(pub u8);

impl Ending {
    /// A won match or a completed solo game.
    pub const WIN: Self = Self(0);
    /// A lost match, or a solo game's first way to fail.
    pub const LOSS: Self = Self(1);
    /// A drawn match.
    pub const DRAW: Self = Self(2);
}

/// The result of one game. A game reports it for the first side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// How it ended.
    pub ending: Ending,
    /// Points in a solo game, stakes in a match for stakes, and half points in other matches.
    pub score: i32,
    /// How many moves it took.
    pub steps: u32,
    /// Which of a match's two roles this side played.
    pub role: u8,
}

impl Outcome {
    /// The result of a solo game.
    #[inline]
    pub fn solo(ending: Ending, score: i32, steps: u32) -> Self {
        Self { ending, score, steps, role: 0 }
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
    pub fn for_stake(winner: Side, stake: i32, role: u8, steps: u32) -> Self {
        let score = if winner == Side::First { stake } else { -stake };
        Self { score, role, ..Self::duel(Some(winner), steps) }
    }

    /// The same game as `side` would report it.
    #[inline]
    pub fn seen_by(self, side: Side, contest: &Contest) -> Self {
        if side == Side::First { self } else { self.mirrored(contest.is_for_points()) }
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

/// A game that was lost through a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Forfeit {
    pub kind: FaultKind,
    pub by_opponent: bool,
}

/// What is kept of one game, from the side of the cell's agent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub outcome: Outcome,
    pub forfeit: Option<Forfeit>,
    /// Whether the game drew any randomness.
    pub random: bool,
    /// The agent's work counters, then the opponent's.
    pub counters: [[u64; MAX_COUNTERS]; 2],
}
