//! Where the tiles of a grid lie, and how each joins its neighbours.

use arena_core::model::{Arrow, MarkKind, MoveMark, Origin, Shape, Tile};

use super::{Look, Surface};
use crate::draw::{Align, Drawing, Point, TextStyle};

/// The room that a board fills, as far as the limits on the size of a tile allow.
const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 520.0;
const MIN_TILE_SIZE: f64 = 2.0;
const MAX_TILE_SIZE: f64 = 96.0;
/// The margin that holds the numbers of the rows and columns.
const NUMBER_MARGIN: f64 = 22.0;
const MIN_NUMBER_SIZE: f64 = 12.0;
const MAX_NUMBER_SIZE: f64 = 16.0;

/// A set of directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Directions(u8);

impl Directions {
    pub const NONE: Self = Self(0);

    /// The directions that pass a test.
    pub fn filter(test: impl Fn(Arrow) -> bool) -> Self {
        let mut bits = 0;
        for direction in Arrow::ALL {
            bits |= u8::from(test(direction)) << direction as u8;
        }
        Self(bits)
    }

    pub fn contains(self, direction: Arrow) -> bool {
        self.0 & (1 << direction as u8) != 0
    }

    /// Clockwise from the top.
    pub fn iter(self) -> impl Iterator<Item = Arrow> {
        Arrow::ALL.into_iter().filter(move |&direction| self.contains(direction))
    }
}

/// A tile with all that its look depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    pub(super) tile: Tile,
    /// Where it continues into a neighbour, as a wall or a snake does.
    pub(super) joins: Directions,
    /// The sides after which, going clockwise, the corner is solid wall.
    pub(super) solid_corners: Directions,
    /// Where the lines of a light board continue.
    pub(super) grid_lines: Directions,
    pub(super) mark: Option<MarkKind>,
}

impl Piece {
    pub(super) fn new(tile: Tile, joins: Directions) -> Self {
        Self {
            tile,
            joins,
            solid_corners: Directions::NONE,
            grid_lines: Directions::NONE,
            mark: None,
        }
    }
}

/// The layout of a grid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Board {
    pub columns: usize,
    pub rows: usize,
    /// The side of a tile, which is an even number of units.
    pub tile_size: f64,
    pub surface: Surface,
    origin: Option<Origin>,
}

impl Board {
    pub fn new(columns: usize, tile_count: usize, Look { surface, origin }: Look) -> Self {
        let columns = columns.max(1);
        let rows = tile_count.div_ceil(columns).max(1);
        let largest = (WIDTH / columns as f64).min(HEIGHT / rows as f64);
        let tile_size = (2.0 * (largest / 2.0).floor()).clamp(MIN_TILE_SIZE, MAX_TILE_SIZE);
        Self { columns, rows, tile_size, surface, origin }
    }

    fn margin(&self) -> f64 {
        if self.origin.is_some() { NUMBER_MARGIN } else { 0.0 }
    }

    /// The top left corner of a tile.
    pub fn corner(&self, index: usize) -> Point {
        let x = self.margin() + self.tile_size * (index % self.columns) as f64;
        let y = self.margin() + self.tile_size * (index / self.columns) as f64;
        [x, y]
    }

    /// The empty board, with any numbers of its rows and columns.
    pub fn background(&self) -> Drawing {
        let margin = self.margin();
        let width = 1.5 * margin + self.tile_size * self.columns as f64;
        let height = 1.5 * margin + self.tile_size * self.rows as f64;
        let mut drawing = Drawing::with_background(width, height, self.surface.background());
        let Some(origin) = self.origin else { return drawing };

        let size = (self.tile_size / 2.0).clamp(MIN_NUMBER_SIZE, MAX_NUMBER_SIZE);
        let style = TextStyle::new(size, self.surface.number_colour()).aligned(Align::Middle);
        let middle = |number: usize| margin + self.tile_size * (number as f64 + 0.5);
        let stride = (NUMBER_MARGIN / self.tile_size).ceil() as usize;
        for x in (0..self.columns).step_by(stride) {
            drawing.text([middle(x), margin - 5.0], style, &x.to_string());
        }
        for y in (0..self.rows).step_by(stride) {
            let baseline = middle(origin.row_number(y, self.rows)) + size / 3.0;
            drawing.text([margin / 2.0 + 1.0, baseline], style, &y.to_string());
        }
        drawing
    }

    /// The index of the next tile in a direction.
    pub fn neighbour(&self, index: usize, direction: Arrow) -> Option<usize> {
        let x = index % self.columns;
        let y = index / self.columns;
        match direction {
            Arrow::Up => (y > 0).then(|| index - self.columns),
            Arrow::Right => (x + 1 < self.columns).then_some(index + 1),
            Arrow::Down => (y + 1 < self.rows).then_some(index + self.columns),
            Arrow::Left => (x > 0).then(|| index - 1),
        }
    }

    /// A tile and the eight around it, whose pieces may depend on it.
    pub fn neighbourhood(self, index: usize) -> impl Iterator<Item = usize> {
        let column =
            [self.neighbour(index, Arrow::Up), self.neighbour(index, Arrow::Down), Some(index)];
        let row = move |index| {
            [self.neighbour(index, Arrow::Left), self.neighbour(index, Arrow::Right), Some(index)]
        };
        column.into_iter().flatten().flat_map(row).flatten()
    }

    /// The directions in which a tile continues into the next.
    pub fn joins(&self, tiles: &[Tile], index: usize) -> Directions {
        Directions::filter(|direction| self.is_joined(tiles, index, direction))
    }

    fn is_joined(&self, tiles: &[Tile], index: usize, direction: Arrow) -> bool {
        let own = tiles[index].shape;
        let next = self.neighbour(index, direction).and_then(|next| tiles.get(next));
        let next = next.map(|tile| tile.shape);
        own == Shape::Block && next == Some(Shape::Block)
            || own == Shape::Link(direction)
            || next == Some(Shape::Link(direction.opposite()))
    }

    pub fn piece(&self, tiles: &[Tile], marks: &[MoveMark], index: usize) -> Piece {
        let tile = tiles[index];
        let joins = self.joins(tiles, index);
        let mut piece = Piece { mark: MoveMark::on_tile(marks, index), ..Piece::new(tile, joins) };
        if tile.shape == Shape::Block {
            piece.solid_corners = Directions::filter(|side| {
                let next_side = clockwise(side);
                let turns_corner = |neighbour| self.is_joined(tiles, neighbour, next_side);
                joins.contains(side)
                    && joins.contains(next_side)
                    && self.neighbour(index, side).is_some_and(turns_corner)
            });
        }
        if self.surface.is_light() {
            piece.grid_lines = Directions::filter(|side| self.neighbour(index, side).is_some());
        }
        piece
    }
}

fn clockwise(direction: Arrow) -> Arrow {
    match direction {
        Arrow::Up => Arrow::Right,
        Arrow::Right => Arrow::Down,
        Arrow::Down => Arrow::Left,
        Arrow::Left => Arrow::Up,
    }
}
