//! The candidates of both planners' beam searches.

use crate::snake::Square;

/// A route of the beam, extended by one move. It is packed into one integer so that candidates sort
/// quickly: by penalty, then by parent, then by square.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate(u64);

impl Candidate {
    #[inline]
    pub fn new(penalty: u32, parent: usize, square: Square) -> Self {
        Self(u64::from(penalty) << 32 | (parent as u64) << 16 | u64::from(square.0))
    }

    /// How much the whole route fragments the free squares.
    #[inline]
    pub fn penalty(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// The index in the beam of the route that it extends.
    #[inline]
    pub fn parent(self) -> usize {
        usize::from((self.0 >> 16) as u16)
    }

    /// The square that it moves to.
    #[inline]
    pub fn square(self) -> Square {
        Square(self.0 as u16)
    }
}
