//! Where the tiles of a grid lie, and how each joins its neighbours.

use arena_core::model::{Arrow, Ink, Picture, Shape, Tile};

use super::sprite;
use crate::draw::{Align, Colour, Drawing, Lettering, Path, Spot};

/// The room that a board fills, if its tiles stay within [`TILE_SIZES`].
const ROOM: Spot = [720.0, 520.0];
const TILE_SIZES: [f64; 2] = [2.0, 96.0];
/// The rim that holds the numbers of the rows and columns.
const RIM: f64 = 22.0;

/// What a game is played on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// Dark squares.
    Squares,
    /// Dark corridors.
    Maze,
    /// Lines on wood, with numbers.
    Wood,
    /// Squares on paper, with numbers.
    Paper,
}

impl Surface {
    /// The one that suits the tiles.
    pub fn of(picture: &Picture) -> Self {
        let Picture::Grid { tiles, .. } = picture else { return Self::Squares };
        tiles.iter().find_map(|&tile| Self::called_for(tile)).unwrap_or(Self::Squares)
    }

    fn called_for(tile: Tile) -> Option<Self> {
        match tile.shape {
            Shape::Blank => None,
            Shape::Square | Shape::Cross | Shape::Ring => Some(Self::Paper),
            Shape::Crossing => Some(Self::Wood),
            _ if tile.ink == Ink::Black => Some(Self::Wood),
            Shape::Block => Some(Self::Maze),
            _ => None,
        }
    }

    pub fn ground(self) -> Colour {
        Colour::hex(match self {
            Self::Squares => 0x12151d,
            Self::Maze => 0x05060c,
            Self::Wood => 0xe0b873,
            Self::Paper => 0xf7f5ef,
        })
    }

    /// Whether moves name its rows and columns.
    pub fn is_numbered(self) -> bool {
        matches!(self, Self::Wood | Self::Paper)
    }

    fn rim(self) -> f64 {
        if self.is_numbered() { RIM } else { 0.0 }
    }
}

/// A tile with all that its look depends on. The arrays are in the order of [`Arrow::ALL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    pub(super) tile: Tile,
    /// Where it runs on into a neighbour, as a wall or a snake does.
    pub(super) joins: [bool; 4],
    /// Where the corner that follows clockwise is solid wall.
    pub(super) corners: [bool; 4],
    /// Where the board's lines go on.
    pub(super) lines: [bool; 4],
}

/// The layout of a grid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Board {
    pub columns: usize,
    pub rows: usize,
    /// The side of a tile, which is a whole and even number of units.
    pub tile: f64,
    pub surface: Surface,
}

impl Board {
    pub fn new(width: usize, tiles: usize, surface: Surface) -> Self {
        let columns = width.max(1);
        let rows = tiles.div_ceil(columns).max(1);
        let fitting = (ROOM[0] / columns as f64).min(ROOM[1] / rows as f64);
        let tile = (2.0 * (fitting / 2.0).floor()).clamp(TILE_SIZES[0], TILE_SIZES[1]);
        Self { columns, rows, tile, surface }
    }

    /// The top left corner of a tile.
    pub fn corner(&self, index: usize) -> Spot {
        [index % self.columns, index / self.columns]
            .map(|at| self.surface.rim() + self.tile * at as f64)
    }

    /// The empty surface, with its rows and columns numbered as moves name them.
    pub fn backdrop(&self) -> Drawing {
        let rim = self.surface.rim();
        let size = [self.columns, self.rows].map(|count| 1.5 * rim + self.tile * count as f64);
        let mut drawing = Drawing::new(size[0], size[1]);
        drawing.fill(Path::rectangle([0.0; 2], size), self.surface.ground());
        if rim == 0.0 {
            return drawing;
        }

        let lettering = Lettering::new(12.0, Colour::hex(0x54421f)).aligned(Align::Middle);
        let middle = |number: usize| rim + self.tile * (number as f64 + 0.5);
        let stride = (RIM / self.tile).ceil() as usize;
        for x in (0..self.columns).step_by(stride) {
            drawing.text([middle(x), rim - 5.0], lettering, &x.to_string());
        }
        for y in (0..self.rows).step_by(stride) {
            drawing.text([rim / 2.0 + 1.0, middle(y) + 4.0], lettering, &y.to_string());
        }
        drawing
    }

    /// The index of the next tile that way.
    pub fn beside(&self, index: usize, way: Arrow) -> Option<usize> {
        let x = index % self.columns;
        let y = index / self.columns;
        match way {
            Arrow::Up => (y > 0).then(|| index - self.columns),
            Arrow::Right => (x + 1 < self.columns).then_some(index + 1),
            Arrow::Down => (y + 1 < self.rows).then_some(index + self.columns),
            Arrow::Left => (x > 0).then(|| index - 1),
        }
    }

    /// Whether a tile runs on into the next one that way.
    pub fn is_joined(&self, tiles: &[Tile], index: usize, way: Arrow) -> bool {
        let next = self.beside(index, way).and_then(|next| tiles.get(next));
        match (tiles[index].shape, next.map(|tile| tile.shape)) {
            (Shape::Block, Some(Shape::Block)) => true,
            (own, next) => own == Shape::Link(way) || next == Some(Shape::Link(way.opposite())),
        }
    }

    pub fn piece(&self, tiles: &[Tile], index: usize) -> Piece {
        let tile = tiles[index];
        let joins = Arrow::ALL.map(|way| self.is_joined(tiles, index, way));
        let is_solid = |side: usize| {
            let next = (side + 1) % 4;
            let goes_on = |beside| self.is_joined(tiles, beside, Arrow::ALL[next]);
            joins[side] && joins[next] && self.beside(index, Arrow::ALL[side]).is_some_and(goes_on)
        };

        let corners =
            if tile.shape == Shape::Block { [0, 1, 2, 3].map(is_solid) } else { [false; 4] };
        let lines = match self.surface {
            Surface::Wood | Surface::Paper => {
                Arrow::ALL.map(|way| self.beside(index, way).is_some())
            }
            Surface::Squares | Surface::Maze => [false; 4],
        };
        Piece { tile, joins, corners, lines }
    }

    /// A piece on its own, without the ground.
    pub fn sprite(&self, piece: Piece) -> Drawing {
        sprite::draw(piece, self.surface, self.tile)
    }
}
