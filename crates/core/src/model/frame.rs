//! Pictures of a game that any viewer can draw, and a person's input to it.

use serde::{Deserialize, Serialize};

use super::{MarkKind, Seat};

/// One moment of a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// One line, such as the score or the last move.
    pub caption: String,
    /// The board or the table.
    pub picture: Picture,
}

/// A board or a table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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
    /// Playing cards, with one pile below the other.
    Cards(Vec<Pile>),
    /// Pixels, with lines of text for a viewer that cannot show them.
    Image {
        /// The pixels.
        image: Image,
        /// The text.
        lines: Vec<String>,
    },
}

/// A picture of pixels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    /// Pixels in a row.
    pub width: usize,
    /// Red, green and blue, row by row from the top left.
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// The picture in plain letters, with one for each tile or card.
    pub fn rows(&self) -> Vec<String> {
        match self {
            Self::Grid { width, tiles } => {
                let rows = tiles.chunks((*width).max(1));
                rows.map(|row| row.iter().map(|tile| tile.glyph).collect()).collect()
            }
            Self::Text(lines) | Self::Image { lines, .. } => lines.clone(),
            Self::Cards(piles) => {
                let line = |pile: &Pile| (pile.lead(piles) + &pile.cards).trim_end().to_owned();
                piles.iter().map(line).collect()
            }
        }
    }
}

/// Cards side by side, and a few words on them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pile {
    /// Whose they are, or what.
    pub label: String,
    /// A letter a card: `T` is a ten, `B` and `R` are the jokers, and `#` lies face down.
    pub cards: String,
    /// Whether a player holds them. Others lie on the table.
    pub is_held: bool,
    /// Whether it is that player's turn.
    pub is_to_move: bool,
}

impl Pile {
    /// The letter of a card that lies face down.
    pub const FACE_DOWN: char = '#';

    /// What stands before the cards in plain text, so that those of all the piles line up.
    pub fn lead(&self, all: &[Self]) -> String {
        let width = all.iter().map(|pile| pile.label.chars().count()).max().unwrap_or(0);
        format!("{} {:>width$}  ", if self.is_to_move { '>' } else { ' ' }, self.label)
    }
}

/// What a game's pictures need explained.
#[derive(Clone, Copy, Debug)]
pub struct Legend {
    /// For each seat, the tile that stands for it and that tile's name.
    pub seats: &'static [(Tile, &'static str)],
    /// Other tiles, with their names.
    pub tiles: &'static [(Tile, &'static str)],
    /// A few more words, or none.
    pub remark: &'static str,
}

/// One item of the key below a picture.
#[derive(Clone, Debug)]
pub struct KeyEntry {
    /// What it explains, unless it is a remark.
    pub icon: Option<Icon>,
    /// The explanation.
    pub text: String,
}

/// What a key can explain.
#[derive(Clone, Copy, Debug)]
pub enum Icon {
    /// A tile of a grid.
    Tile(Tile),
    /// The mark of a move.
    Mark(MarkKind),
}

impl Legend {
    /// Explains nothing.
    pub const NONE: Self = Self { seats: &[], tiles: &[], remark: "" };

    /// The key to a game. `names` are that of `lone_seat` and that of the other seats, as far as
    /// they are known.
    pub fn key(&self, names: &[&str], lone_seat: Seat) -> Vec<KeyEntry> {
        let entry = |tile: Option<Tile>, text| KeyEntry { icon: tile.map(Icon::Tile), text };
        let seat = |(seat, &(tile, word)): (usize, &(Tile, &str))| match names.get(seat.min(1)) {
            Some(name) => entry(Some(tile), format!("{word}: {name}")),
            None => entry(Some(tile), word.to_owned()),
        };

        let mut key: Vec<_> = self.seats.iter().enumerate().map(seat).collect();
        if let ([], [first, second]) = (self.seats, names) {
            key.push(entry(None, format!("seat {lone_seat}: {first}")));
            key.push(entry(None, format!("other seats: {second}")));
        }
        key.extend(self.tiles.iter().map(|&(tile, word)| entry(Some(tile), word.to_owned())));
        key.extend((!self.remark.is_empty()).then(|| entry(None, self.remark.to_owned())));
        key
    }
}

/// One square of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// Nothing.
    Blank,
    /// A filled square: a wall.
    Block,
    /// A large circle: a stone.
    Disc,
    /// A large circle with a mark: the stone played last, or one that wins.
    Marked,
    /// A small circle: food, or a free point.
    Dot,
    /// The glyph itself.
    Glyph,
    /// A thick line to the centre of the next tile that way: part of a snake.
    Link(Arrow),
    /// The head of a snake, which looks that way.
    Head(Arrow),
    /// Pac-Man, with his mouth open that way.
    Pacman(Arrow),
    /// A ghost, which looks that way.
    Ghost(Arrow),
    /// A ghost that can be eaten.
    ScaredGhost,
    /// A circle between a dot and a disc.
    Capsule,
    /// A free point where the lines of a wooden board cross.
    Crossing,
    /// A free square on paper.
    Square,
    /// An X on paper.
    Cross,
    /// An O on paper.
    Ring,
}

/// A colour. Viewers choose the shade.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ink {
    /// Black.
    Black,
    /// White.
    White,
    /// Grey.
    Grey,
    /// Red.
    Red,
    /// Green.
    Green,
    /// Blue.
    Blue,
    /// Yellow.
    Yellow,
    /// Cyan.
    Cyan,
    /// Magenta.
    Magenta,
}

/// A direction on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Arrow {
    /// Towards the top.
    Up,
    /// Towards the bottom.
    Down,
    /// To the left.
    Left,
    /// To the right.
    Right,
}

impl Arrow {
    /// Clockwise.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// The other way.
    pub fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// How a person enters moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
