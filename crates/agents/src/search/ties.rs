//! Choosing among equally good moves.

use arena_core::model::{Param, Params, Rng};

/// Which of several best moves is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ties {
    /// The first in the order of the moves.
    First,
    /// A uniformly random one.
    Random,
}

impl Ties {
    /// Declares the parameter `ties`, with this rule as its default.
    pub fn param(self) -> Param {
        Param::choice("ties", &["first", "random"], "Which of several equally good moves is played")
            .default(if self == Self::First { "first" } else { "random" })
    }

    /// Reads the parameter `ties`.
    pub fn of(params: &Params) -> Self {
        if params.text("ties") == "first" { Self::First } else { Self::Random }
    }
}

/// The best of the moves offered so far.
pub struct Best<M, V> {
    ties: Ties,
    leader: Option<(M, V)>,
    tied: u32,
}

impl<M: Copy, V: Copy + PartialOrd> Best<M, V> {
    /// A choice among no moves yet.
    pub fn new(ties: Ties) -> Self {
        Self { ties, leader: None, tied: 0 }
    }

    /// The best move and its value, once a move has been offered.
    pub fn get(&self) -> Option<(M, V)> {
        self.leader
    }

    /// Weighs one more move. Only a tie draws from `rng`.
    #[inline]
    pub fn offer(&mut self, mv: M, value: V, rng: &mut Rng) {
        match self.leader {
            Some((_, best)) if value < best => {}
            Some((_, best)) if value == best => {
                // The nth of equal moves takes the lead with chance 1/n, which is uniform.
                self.tied += 1;
                if self.ties == Ties::Random && rng.below(self.tied) == 0 {
                    self.leader = Some((mv, value));
                }
            }
            _ => {
                self.leader = Some((mv, value));
                self.tied = 1;
            }
        }
    }
}
