//! Pictures of a game that any viewer can draw, and a person's input to it.

use serde::Serialize;

/// One moment of a game.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Frame {
    /// One line, such as the score or the last move.
    pub caption: String,
    /// The board or the table.
    pub picture: Picture,
}

/// A board or a table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Picture {
    /// Square tiles, row by row from the top left.
    Grid {
        /// Tiles in a row.
        width: usize,
        /// All the tiles.
        tiles: Vec<Tile>,
    },
    /// Lines of fixed-width text.
    Text(Vec<String>),
}

/// One square of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Tile {
    /// Stands for the tile in plain text, so it must tell tiles apart without colour.
    pub glyph: char,
    /// What a graphical viewer draws.
    pub shape: Shape,
    /// Its colour.
    pub ink: Ink,
}

impl Tile {
    /// A tile from its three parts.
    pub const fn new(glyph: char, shape: Shape, ink: Ink) -> Self {
        Self { glyph, shape, ink }
    }
}

/// What a graphical viewer draws on a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shape {
    /// Nothing.
    Blank,
    /// A filled square: a wall.
    Block,
    /// A large circle: a stone or a head.
    Disc,
    /// A large circle with a mark: the stone played last.
    Marked,
    /// A small circle: food, or a free point.
    Dot,
    /// The glyph itself.
    Glyph,
    /// A thick line to the centre of the next tile that way: part of a snake.
    Link(Arrow),
}

/// A colour. Viewers choose the shade.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Ink {
    Black,
    White,
    Grey,
    Red,
    Green,
    Blue,
    Yellow,
    Cyan,
    Magenta,
}

/// A direction on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Arrow {
    Up,
    Down,
    Left,
    Right,
}

/// How a person enters moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Controls {
    /// By steering with the arrow keys.
    Arrows,
    /// By choosing a tile with a cursor.
    Cursor,
    /// By typing the move.
    Typed,
}

/// One input from a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gesture<'a> {
    /// An arrow key.
    Arrow(Arrow),
    /// A tile, from the top left.
    Point {
        /// The column.
        x: usize,
        /// The row.
        y: usize,
    },
    /// A typed line.
    Text(&'a str),
}
