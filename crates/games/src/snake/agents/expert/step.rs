//! What the beam searches of both strategies rank.

use crate::snake::Square;

/// A move that may extend a route of a beam. It is packed into one integer so that steps sort
/// quickly: by penalty, then by route, then by square.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Step(u64);

impl Step {
    #[inline]
    pub fn new(route: usize, square: Square) -> Self {
        Self((route as u64) << 16 | u64::from(square.0))
    }

    #[inline]
    pub fn with_penalty(self, penalty: u32) -> Self {
        Self(u64::from(penalty) << 32 | self.0)
    }

    #[inline]
    pub fn penalty(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// The index in the beam of the route that it extends.
    #[inline]
    pub fn route(self) -> usize {
        usize::from((self.0 >> 16) as u16)
    }

    #[inline]
    pub fn square(self) -> Square {
        Square(self.0 as u16)
    }
}
