//! What a game is played on.

use arena_core::model::{Ink, Origin, Picture, Shape, Tile};

use crate::draw::Colour;

/// What all the frames of a game have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    pub surface: Surface,
    /// Where the numbers of the rows and columns start, if they are shown.
    pub origin: Option<Origin>,
}

impl Look {
    /// For a picture on its own. Only a board that is played by pointing gets numbers.
    pub fn of(picture: &Picture) -> Self {
        let surface = Surface::of(picture);
        Self { surface, origin: surface.is_light().then_some(Origin::TopLeft) }
    }
}

/// The look of a board below its pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// Dark squares.
    Squares,
    /// Dark corridors.
    Maze,
    /// Lines on wood.
    Wood,
    /// Squares on paper.
    Paper,
    /// The cloth of a card table.
    Cloth,
}

impl Surface {
    /// The surface that suits a picture's tiles.
    pub fn of(picture: &Picture) -> Self {
        match picture {
            Picture::Grid { tiles, .. } => {
                tiles.iter().find_map(|&tile| Self::implied_by(tile)).unwrap_or(Self::Squares)
            }
            Picture::Cards(_) => Self::Cloth,
            Picture::Text(_) | Picture::Image { .. } => Self::Squares,
        }
    }

    fn implied_by(tile: Tile) -> Option<Self> {
        match tile.shape {
            Shape::Blank => None,
            Shape::Square | Shape::Cross | Shape::Ring => Some(Self::Paper),
            Shape::Crossing => Some(Self::Wood),
            _ if tile.ink == Ink::Black => Some(Self::Wood),
            Shape::Block => Some(Self::Maze),
            _ => None,
        }
    }

    pub fn background(self) -> Colour {
        Colour::hex(match self {
            Self::Squares => 0x12151d,
            Self::Maze => 0x05060c,
            Self::Wood => 0xe0b873,
            Self::Paper => 0xf7f5ef,
            Self::Cloth => 0x17603f,
        })
    }

    /// The colour of the numbers of its rows and columns.
    pub fn number_colour(self) -> Colour {
        Colour::hex(if self.is_light() { 0x54421f } else { 0xa1a9b6 })
    }

    pub fn is_light(self) -> bool {
        matches!(self, Self::Wood | Self::Paper)
    }

    /// The shade of an ink that shows well on this surface.
    pub fn colour_of(self, ink: Ink) -> Colour {
        let (on_dark, on_light) = match ink {
            Ink::Black => (0x15171c, 0x15171c),
            Ink::White => (0xf7f5ef, 0xfdfcf8),
            Ink::Grey => (0x6b7280, 0x6b7280),
            Ink::Red => (0xf2555a, 0xd1342f),
            Ink::Green => (0x3ecf8e, 0x0b8457),
            Ink::Blue => (0x4d7cfe, 0x1f5fc4),
            Ink::Yellow => (0xffd23f, 0xffe680),
            Ink::Cyan => (0x5fdcf2, 0x0a7f96),
            Ink::Magenta => (0xee82d9, 0xa8329a),
        };
        Colour::hex(if self.is_light() { on_light } else { on_dark })
    }
}
