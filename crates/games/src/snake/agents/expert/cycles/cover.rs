//! A cycle cover of the board, with the snake's body along one of its cycles.

use std::hint::select_unpredictable;

use itertools::iproduct;

use super::{NEVER, NO_SQUARE, Time, block_span};
use crate::snake::{Snake, Square};

/// What a [`Cover`] knows of one square.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// The first move that may enter it: 0 if it is free, 1 for the tail's, and never for a wall.
    pub opens_at: Time,
    /// The square before it on its cycle.
    pub predecessor: Square,
}

/// A snake, and disjoint directed cycles that cover the board. Two squares are enough for a cycle.
///
/// A search's *horizon* is the earliest move at which the snake can eat. A square that opens after
/// the horizon is still part of the body then, so the edge into it is fixed. Other edges may
/// change.
pub(super) struct Cover {
    pub slots: Box<[Slot]>,
    /// Cycles have even lengths, so on a board of odd area one square lies on none.
    pub uncovered: Square,
}

impl Cover {
    /// An empty board, with a clockwise cycle round each [block](block_span).
    pub fn new(game: &Snake) -> Self {
        let wall = Slot { opens_at: NEVER, predecessor: NO_SQUARE };
        let mut cover = Self { slots: vec![wall; game.slots()].into(), uncovered: NO_SQUARE };

        for (x, y) in iproduct!(0..game.width(), 0..game.height()) {
            let square = game.at(x, y);
            let (x0, x1) = block_span(x, game.width());
            let (y0, y1) = block_span(y, game.height());
            let [right, left, down, up] = game.around(square);
            let predecessor = if y == y0 && x > x0 {
                left
            } else if x == x1 {
                up
            } else if y == y1 {
                right
            } else if x == x0 {
                down
            } else {
                // The middle of the 3×3 block.
                cover.uncovered = square;
                NO_SQUARE
            };
            cover[square] = Slot { opens_at: 0, predecessor };
        }

        cover
    }

    /// The square after `square` on its cycle.
    #[inline]
    pub fn successor(&self, game: &Snake, square: Square) -> Square {
        let mut successor = NO_SQUARE;
        for next in game.around(square) {
            successor = select_unpredictable(self[next].predecessor == square, next, successor);
        }
        successor
    }

    /// Moves the clock on by `moves`, which frees the squares that the tail has left by then.
    pub fn advance(&mut self, moves: Time) {
        for slot in &mut self.slots {
            slot.opens_at =
                if slot.opens_at == NEVER { NEVER } else { slot.opens_at.saturating_sub(moves) };
        }
    }
}

impl Clone for Cover {
    fn clone(&self) -> Self {
        Self { slots: self.slots.clone(), uncovered: self.uncovered }
    }

    /// Reuses the memory. Both covers must be of one board.
    #[inline]
    fn clone_from(&mut self, other: &Self) {
        self.slots.copy_from_slice(&other.slots);
        self.uncovered = other.uncovered;
    }
}

impl std::ops::Index<Square> for Cover {
    type Output = Slot;

    #[inline]
    fn index(&self, square: Square) -> &Slot {
        &self.slots[square.index()]
    }
}

impl std::ops::IndexMut<Square> for Cover {
    #[inline]
    fn index_mut(&mut self, square: Square) -> &mut Slot {
        &mut self.slots[square.index()]
    }
}
