//! Loops that cover the board, with the body along one of them.

use std::hint::select_unpredictable;

use crate::snake::agents::expert::{NEVER, NOWHERE, Time, block};
use crate::snake::{Snake, Square};

/// What a [`Cover`] knows of one square.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// The first move that may enter it: 0 if it is free, 1 for the tail's, and never for a wall.
    pub opens: Time,
    /// The square that leads to it along its loop.
    pub before: Square,
}

/// A snake, and directed loops that pass each square once. Two squares are enough for a loop.
///
/// A search works towards a meal that is at least some moves away, its *horizon*. The link into a
/// square that opens after the horizon is part of the body then, so it is fixed. All others may
/// change.
#[derive(Clone, Default)]
pub(super) struct Cover {
    pub slots: Box<[Slot]>,
    /// A loop has an even length, so a board with an odd area has one square that is on none.
    pub spare: Square,
}

impl Cover {
    /// An empty board, with a clockwise loop round each [`block`].
    pub fn new(game: &Snake) -> Self {
        let wall = Slot { opens: NEVER, before: NOWHERE };
        let mut cover = Self { slots: vec![wall; game.slots()].into(), spare: NOWHERE };

        for (x, y) in (0..game.width()).flat_map(|x| (0..game.height()).map(move |y| (x, y))) {
            let square = game.at(x, y);
            let (x0, x1) = block(x, game.width());
            let (y0, y1) = block(y, game.height());
            let [right, left, down, up] = game.around(square);
            let before = match () {
                _ if y == y0 && x > x0 => left,
                _ if x == x1 => up,
                _ if y == y1 => right,
                _ if x == x0 => down,
                _ => {
                    cover.spare = square;
                    NOWHERE
                }
            };
            cover[square] = Slot { opens: 0, before };
        }

        cover
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.slots.copy_from_slice(&other.slots);
        self.spare = other.spare;
    }

    /// The square that `square` leads to.
    #[inline]
    pub fn after(&self, game: &Snake, square: Square) -> Square {
        let mut after = NOWHERE;
        for next in game.around(square) {
            after = select_unpredictable(self[next].before == square, next, after);
        }
        after
    }

    /// Counts time from `moves` later, when the tail has moved that far.
    pub fn advance(&mut self, moves: Time) {
        for slot in &mut self.slots {
            slot.opens = if slot.opens == NEVER { NEVER } else { slot.opens.saturating_sub(moves) };
        }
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

/// Covers that are no longer needed, kept so that a search need not allocate.
#[derive(Default)]
pub(super) struct Pool(Vec<Cover>);

impl Pool {
    #[inline]
    pub fn copy_of(&mut self, cover: &Cover) -> Cover {
        let Some(mut copy) = self.0.pop() else { return cover.clone() };
        copy.copy_from(cover);
        copy
    }

    /// Takes a cover back, unless it is the blank that [`std::mem::take`] leaves.
    #[inline]
    pub fn give(&mut self, cover: Cover) {
        if !cover.slots.is_empty() {
            self.0.push(cover);
        }
    }
}
