//! The strategy for large boards: one-way streets on which a snake cannot die.
//!
//! The board is tiled with blocks of 2×2 squares; along an odd side the first blocks are 3 wide.
//! Traffic circles each block clockwise, and from any square it may turn left instead, into the
//! next block. So streets meet in junctions, where two squares lead to the same two squares:
//!
//! ```text
//! a → d      a and c both lead to b and d,
//! ↓   ↑      and no other square does.
//! b ← c
//! ```
//!
//! With the head on `a`, a body square on `b` or `d` is the tail or came from `c`. Only one can
//! have come from `c`, so the other is open. By a wall a square has one exit, to which nothing else
//! leads.
//!
//! If both sides are odd, the corner block is 3×3. Its middle square (1, 1) is a twin of the corner
//! (0, 0): both lead from the fork (0, 1) to (1, 0). Holding both is fatal unless it wins.

mod beam;
mod occupancy;
mod planner;
#[cfg(test)]
mod tests;

use itertools::iproduct;

pub(super) use self::planner::OnStreets;
use super::{NO_SQUARE, block_span};
use crate::snake::{Snake, Square, State};

/// The directed graph of the streets. An exit or an entrance that a square lacks is [`NO_SQUARE`].
struct Streets {
    exits: Vec<[Square; 2]>,
    entrances: Vec<[Square; 2]>,
    twins: Option<[Square; 2]>,
}

impl Streets {
    pub fn new(game: &Snake) -> Self {
        let none = vec![[NO_SQUARE; 2]; game.slots()];
        let mut streets = Self { exits: none.clone(), entrances: none, twins: None };
        for (x, y) in iproduct!(0..game.width(), 0..game.height()) {
            let square = game.at(x, y);
            let (x0, x1) = block_span(x, game.width());
            let (y0, y1) = block_span(y, game.height());
            let [right, left, down, up] = game.around(square);
            let exits = if y == y0 && x < x1 {
                [right, up]
            } else if x == x1 && y < y1 {
                [down, right]
            } else if y == y1 && x > x0 {
                [left, down]
            } else if x == x0 {
                [up, left]
            } else {
                // The middle of the 3×3 block.
                streets.twins = Some([game.at(0, 0), square]);
                streets.add_edge(left, square);
                [up, NO_SQUARE]
            };

            for exit in exits.into_iter().filter(|&exit| game.floor.contains(exit)) {
                streets.add_edge(square, exit);
            }
        }

        streets
    }

    fn add_edge(&mut self, from: Square, to: Square) {
        let add = |pair: &mut [Square; 2], square| pair[usize::from(pair[0] != NO_SQUARE)] = square;
        add(&mut self.exits[from.index()], to);
        add(&mut self.entrances[to.index()], from);
    }

    /// The squares that `square` leads to. One may be a wall.
    #[inline]
    pub fn exits(&self, square: Square) -> [Square; 2] {
        self.exits[square.index()]
    }

    /// The squares that lead to `square`. One may be a wall.
    #[inline]
    pub fn entrances(&self, square: Square) -> [Square; 2] {
        self.entrances[square.index()]
    }

    pub fn are_twins(&self, a: Square, b: Square) -> bool {
        self.twins == Some([a, b]) || self.twins == Some([b, a])
    }

    /// Whether the body runs along the streets, and does not hold both twins.
    pub fn invariant_holds(&self, state: &State) -> bool {
        let mut edges = state.body().zip(state.body().skip(1));
        edges.all(|(ahead, square)| self.exits(square).contains(&ahead))
            && !self.are_twins(state.head(), state.tail())
    }
}
