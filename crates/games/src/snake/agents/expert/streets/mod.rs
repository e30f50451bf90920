//! The planner for large boards: one-way streets on which a snake cannot die.
//!
//! The board is tiled with blocks of 2×2 cells; along an odd side the first blocks are 3 wide.
//! Traffic circles each block clockwise, and from any cell it may turn left instead, into the next
//! block. So streets meet in junctions, where two cells lead to the same two cells:
//!
//! ```text
//! a → d      a and c both lead to b and d,
//! ↓   ↑      and no other cell does.
//! b ← c
//! ```
//!
//! With the head on `a`, a body cell on `b` or `d` is the tail or came from `c`. Only one can have
//! come from `c`, so the other is open. By a wall a cell has one exit, to which nothing else leads.
//!
//! If both sides are odd, the corner block is 3×3. Its middle cell (1, 1) is a twin of the corner
//! (0, 0): both lead from the fork (0, 1) to (1, 0). Holding both is fatal unless it wins.

mod beam;
mod planner;
#[cfg(test)]
mod tests;
mod timetable;

pub(super) use self::planner::StreetPlanner;
use super::{NOWHERE, block};
use crate::snake::{Snake, Square, State};

/// An exit or an entrance that a cell lacks is [`NOWHERE`].
struct Streets {
    exits: Vec<[Square; 2]>,
    entrances: Vec<[Square; 2]>,
    twins: Option<[Square; 2]>,
}

impl Streets {
    pub fn new(game: &Snake) -> Self {
        let none = vec![[NOWHERE; 2]; game.slots()];
        let mut streets = Self { exits: none.clone(), entrances: none, twins: None };
        for (x, y) in (0..game.width()).flat_map(|x| (0..game.height()).map(move |y| (x, y))) {
            let cell = game.at(x, y);
            let (x0, x1) = block(x, game.width());
            let (y0, y1) = block(y, game.height());
            let [right, left, down, up] = game.around(cell);
            let ring_and_turn = match () {
                _ if y == y0 && x < x1 => [right, up],
                _ if x == x1 && y < y1 => [down, right],
                _ if y == y1 && x > x0 => [left, down],
                _ if x == x0 => [up, left],
                _ => {
                    streets.twins = Some([game.at(0, 0), cell]);
                    streets.link(left, cell);
                    [up, NOWHERE]
                }
            };

            for exit in ring_and_turn.into_iter().filter(|&exit| game.floor.contains(exit)) {
                streets.link(cell, exit);
            }
        }

        streets
    }

    fn link(&mut self, from: Square, to: Square) {
        let add = |pair: &mut [Square; 2], cell| pair[usize::from(pair[0] != NOWHERE)] = cell;
        add(&mut self.exits[from.index()], to);
        add(&mut self.entrances[to.index()], from);
    }

    /// The cells that `cell` leads to. One may be a wall.
    #[inline]
    pub fn exits(&self, cell: Square) -> [Square; 2] {
        self.exits[cell.index()]
    }

    /// The cells that lead to `cell`. One may be a wall.
    #[inline]
    pub fn entrances(&self, cell: Square) -> [Square; 2] {
        self.entrances[cell.index()]
    }

    pub fn are_twins(&self, a: Square, b: Square) -> bool {
        self.twins == Some([a, b]) || self.twins == Some([b, a])
    }

    /// The invariant: the body runs along the streets, and does not hold both twins.
    pub fn carry(&self, state: &State) -> bool {
        let mut links = state.body().zip(state.body().skip(1));
        links.all(|(ahead, cell)| self.exits(cell).contains(&ahead))
            && !self.are_twins(state.head(), state.tail())
    }
}
