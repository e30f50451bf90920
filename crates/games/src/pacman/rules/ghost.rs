//! One ghost, and where it may move.

use crate::pacman::maze::Maze;
use crate::pacman::maze::grid::{Direction, Directions, Point};

/// A ghost. A capsule scares it, and it then moves half a square at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(4))]
pub struct Ghost {
    pub(crate) at: Point,
    pub(crate) heading: Direction,
    /// For how many more moves it is scared.
    pub(crate) timer: u8,
}

impl Ghost {
    /// Where it is, which is between two squares on every other move while it is scared.
    #[inline]
    pub fn position(self) -> Point {
        self.at
    }

    /// Its last move, or `Stop` at the start and after it has been eaten.
    #[inline]
    pub fn heading(self) -> Direction {
        self.heading
    }

    /// For how many more of its moves it is scared.
    #[inline]
    pub fn scared_time(self) -> u32 {
        self.timer.into()
    }

    /// Whether Pac-Man can eat it.
    #[inline]
    pub fn is_scared(self) -> bool {
        self.timer > 0
    }

    pub(crate) fn spawned(at: Point) -> Self {
        Self { at, heading: Direction::Stop, timer: 0 }
    }

    /// Whether it is near enough to a square to catch Pac-Man there, or to be eaten.
    #[inline(always)]
    pub(crate) fn touches(self, square: Point) -> bool {
        self.at.halves_to(square) <= 1
    }

    /// The whole ghost as one number, for keys and hashes.
    #[inline(always)]
    pub(crate) fn code(self) -> u32 {
        let [x, y] = self.at.halves();
        u32::from_le_bytes([x, y, self.heading as u8, self.timer])
    }

    /// Where a move takes it, before any snap to a square.
    #[inline]
    pub(crate) fn landing(self, direction: Direction) -> Point {
        self.at.moved(direction, if self.is_scared() { 1 } else { 2 })
    }

    /// Its legal moves: it never stops, and turns back only in a dead end.
    #[inline]
    pub(crate) fn moves(self, maze: &Maze) -> Directions {
        if self.at.is_between_cells() {
            Directions::only(self.heading)
        } else {
            maze.exits(self.at).avoiding(self.heading.reverse())
        }
    }
}
