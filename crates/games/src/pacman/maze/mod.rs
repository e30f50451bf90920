//! Mazes: their geometry, and how they are read, found, imported and generated.

pub(crate) mod bundled;
pub(crate) mod distances;
mod generator;
pub(crate) mod grid;
mod import;
pub mod library;
mod parse;

use itertools::iproduct;

pub use self::generator::MazeGenerator;
use self::grid::{Direction, Directions, Point, SquareSet};
pub use self::import::{ImportedMazes, NewFile};

/// The most squares on a side.
pub const MAX_SIDE: usize = 100;
/// The most ghosts in a maze.
pub const MAX_GHOSTS: usize = 64;
/// The largest maze file that is read.
const MAX_FILE_BYTES: u64 = 256 << 10;

/// Walls, and where everything starts.
#[derive(Clone, Debug)]
pub struct Maze {
    /// The columns, with the border.
    pub width: usize,
    /// The rows, with the border.
    pub height: usize,
    pub(crate) walls: SquareSet,
    /// The squares that start with food.
    pub food: SquareSet,
    /// The squares that start with a capsule.
    pub capsules: SquareSet,
    pub(crate) pacman: Point,
    /// Where the ghosts start, in the order that they move.
    pub ghosts: Vec<Point>,
    /// The maze as text, the same however its file was saved.
    pub(crate) text: String,
    /// The first character that has no meaning and so is floor, with its place in words.
    pub(crate) unknown_symbol: Option<String>,
    /// By [`Maze::index`], the directions that do not lead into a wall.
    exits: Vec<Directions>,
    /// By [`Maze::index`], 1 for a wall. Every observation starts with a copy.
    pub(crate) wall_layer: Vec<u8>,
}

impl Maze {
    /// How many squares there are, walls included.
    #[inline]
    pub(crate) fn area(&self) -> usize {
        self.exits.len()
    }

    /// A square's index, below [`Maze::area`]. A point between squares has the lower one's.
    #[inline]
    pub(crate) fn index(&self, square: Point) -> usize {
        square.y() * self.width + square.x()
    }

    /// The directions that do not lead into a wall.
    #[inline]
    pub(crate) fn exits(&self, square: Point) -> Directions {
        self.exits[self.index(square)]
    }

    /// The floor squares next to a square.
    #[inline]
    pub(crate) fn neighbours(&self, square: Point) -> impl Iterator<Item = Point> + use<> {
        self.exits(square).map(move |direction| square.step(direction))
    }

    /// Every square, walls included, in the order of [`Maze::index`].
    pub(crate) fn squares(&self) -> impl Iterator<Item = Point> + use<> {
        iproduct!(0..self.height, 0..self.width).map(|(y, x)| Point::square(x, y))
    }

    /// Fills in the tables that follow from the walls, which must close the border.
    fn index_walls(&mut self) {
        self.exits = self.squares().map(|square| self.find_exits(square)).collect();
        self.wall_layer = self.squares().map(|square| self.walls.contains(square).into()).collect();
    }

    fn find_exits(&self, square: Point) -> Directions {
        if self.walls.contains(square) {
            return Directions::default();
        }
        let is_open = |&direction: &Direction| {
            direction != Direction::Stop && !self.walls.contains(square.step(direction))
        };
        Direction::ALL.into_iter().filter(is_open).fold(Directions::default(), Directions::with)
    }
}
