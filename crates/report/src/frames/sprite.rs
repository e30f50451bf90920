//! What each shape looks like. Lengths are in hundredths of a tile, and the origin is its centre.

use arena_core::model::{Arrow, Icon, Ink, Shape, Tile};

use super::board::Directions;
use super::{Board, Piece, Surface, marks};
use crate::draw::{Align, Colour, Drawing, Path, Point, TextStyle};

/// The side of an icon in a key, in a drawing's units.
pub const ICON_SIZE: f64 = 22.0;

const CENTRE: Point = [0.0, 0.0];
/// From the centre to a side.
const EDGE: f64 = 50.0;
/// Half the thickness of a wall or a snake.
const BODY_RADIUS: f64 = 32.0;
const DARK: Colour = Colour::hex(0x15171c);
/// Tiles that are smaller than this, in a drawing's units, have no room for lines between them.
const MIN_LINED_TILE_SIZE: f64 = 10.0;

impl Board {
    /// A piece on one tile, without the background.
    pub fn sprite(&self, piece: Piece) -> Drawing {
        let size = self.tile_size;
        let mut sprite = Drawing::default();
        draw_grid_lines(piece, self.surface, size, &mut sprite);
        draw_shape(piece, self.surface, &mut sprite);
        if let Some(kind) = piece.mark {
            // At full size, it would pass for an X or an O.
            let scale = if self.surface == Surface::Paper { 0.5 } else { 1.0 };
            sprite.place(&marks::outline(kind, self.surface), CENTRE, scale);
        }

        let mut drawing = Drawing::new(size, size);
        drawing.place(&sprite, [size / 2.0, size / 2.0], size / (2.0 * EDGE));
        drawing
    }
}

/// A tile or a mark on a patch of its surface, for a key.
pub fn key_icon(icon: Icon, surface: Surface) -> Drawing {
    let mut sprite = Drawing::default();
    match icon {
        Icon::Tile(tile) => {
            let joins = Directions::filter(|direction| tile.shape == Shape::Link(direction));
            draw_shape(Piece::new(tile, joins), surface, &mut sprite);
        }
        Icon::Mark(kind) => sprite = marks::outline(kind, surface),
    }

    let size = ICON_SIZE;
    let mut icon = Drawing::new(size, size);
    icon.fill(Path::rounded_rectangle([0.0, 0.0], [size, size], size / 6.0), surface.background());
    icon.place(&sprite, [size / 2.0, size / 2.0], 0.85 * size / (2.0 * EDGE));
    icon
}

/// A path that was drawn facing right, turned to face a direction.
fn rotated(path: &Path, direction: Arrow) -> Path {
    path.mapped(&|[x, y]| match direction {
        Arrow::Right => [x, y],
        Arrow::Down => [-y, x],
        Arrow::Left => [-x, -y],
        Arrow::Up => [y, -x],
    })
}

/// A rotated copy of a path for each of some directions.
fn repeated(path: &Path, directions: Directions) -> Path {
    let mut copies = Path::default();
    for direction in directions.iter() {
        copies.append(&rotated(path, direction));
    }
    copies
}

/// A part of a wall or a snake: a disc with an arm to each neighbour that it joins.
fn body(piece: Piece, radius: f64) -> Path {
    let arm = Path::rectangle([0.0, -radius], [EDGE, radius]);
    let corner = Path::rectangle(CENTRE, [EDGE, EDGE]);
    Path::disc(CENTRE, radius)
        .and(repeated(&arm, piece.joins))
        .and(repeated(&corner, piece.solid_corners))
}

fn draw_grid_lines(piece: Piece, surface: Surface, tile_size: f64, sprite: &mut Drawing) {
    let pixel = 2.0 * EDGE / tile_size;
    let border = |width: f64| Path::rectangle([EDGE - width, -EDGE], [EDGE, EDGE]);
    match surface {
        Surface::Squares if tile_size >= MIN_LINED_TILE_SIZE => {
            let sides = Directions::filter(|side| matches!(side, Arrow::Right | Arrow::Down));
            sprite.fill(repeated(&border(pixel), sides), Colour::hex(0x232836));
        }
        Surface::Wood => {
            let arm = Path::rectangle([-pixel / 2.0, -pixel / 2.0], [EDGE, pixel / 2.0]);
            sprite.fill(repeated(&arm, piece.grid_lines), Colour::hex(0x6f5526));
        }
        Surface::Paper => {
            sprite.fill(repeated(&border(2.0 * pixel), piece.grid_lines), Colour::hex(0x3a404d));
        }
        Surface::Squares | Surface::Maze | Surface::Cloth => {}
    }
}

fn draw_shape(piece: Piece, surface: Surface, sprite: &mut Drawing) {
    let Tile { glyph, shape, ink } = piece.tile;
    let colour = surface.colour_of(ink);
    match shape {
        Shape::Blank | Shape::Crossing | Shape::Square => {}
        Shape::Block => {
            sprite.fill(body(piece, BODY_RADIUS), colour);
            sprite.fill(body(piece, 23.0), colour.towards(surface.background(), 0.8));
        }
        Shape::Link(_) => sprite.fill(body(piece, BODY_RADIUS), colour),
        Shape::Dot => {
            let radius = match ink {
                Ink::Grey => 5.0,
                Ink::White => 10.0,
                _ => 28.0,
            };
            sprite.fill(Path::disc(CENTRE, radius), colour);
        }
        Shape::Capsule => sprite.fill(Path::disc(CENTRE, 26.0), colour),
        Shape::Disc | Shape::Marked => draw_stone(piece, colour, surface, sprite),
        Shape::Cross => {
            let bar = Path::through(&[[-26.0, -26.0], [26.0, 26.0]]).stroke_outline(11.0);
            let other_bar = rotated(&bar, Arrow::Down);
            sprite.fill(bar.and(other_bar), colour);
        }
        Shape::Ring => sprite.fill(Path::ring(CENTRE, 32.0, 21.0), colour),
        Shape::Head(direction) => {
            let eyes = Path::disc([15.0, -18.0], 8.0).and(Path::disc([15.0, 18.0], 8.0));
            sprite.fill(body(piece, BODY_RADIUS), surface.colour_of(Ink::Green));
            sprite.fill(Path::disc(CENTRE, 44.0), colour);
            sprite.fill(rotated(&eyes, direction), DARK);
        }
        Shape::Pacman(direction) => {
            let mouth = Path::through(&[[-8.0, 0.0], [46.0, -34.0], [46.0, 34.0]]);
            sprite.fill(Path::disc(CENTRE, 44.0), colour);
            sprite.fill(rotated(&mouth, direction), surface.background());
        }
        Shape::Ghost(direction) => draw_ghost(direction, colour, sprite),
        Shape::ScaredGhost => draw_scared_ghost(colour, sprite),
        Shape::Glyph => {
            let style = TextStyle::new(76.0, colour).aligned(Align::Middle).bold();
            sprite.text([0.0, 27.0], style, &glyph.to_string());
        }
    }
}

fn draw_stone(piece: Piece, colour: Colour, surface: Surface, sprite: &mut Drawing) {
    if piece.joins != Directions::NONE {
        sprite.fill(body(piece, BODY_RADIUS), colour);
    }

    let rim = if surface.is_light() { colour.towards(DARK, 0.55) } else { colour };
    sprite.fill(Path::disc(CENTRE, 46.0), rim);
    sprite.fill(Path::disc(CENTRE, 43.0), colour);
    if piece.tile.shape == Shape::Marked {
        let dot = if piece.tile.ink == Ink::Red { Ink::White } else { Ink::Red };
        sprite.fill(Path::disc(CENTRE, 16.0), Surface::Squares.colour_of(dot));
    }
}

/// A dome over a skirt with a zigzag hem.
fn ghost_body() -> Path {
    let dome = Path::disc([0.0, -4.0], 40.0).mapped(&|[x, y]| [x, y.min(20.0)]);
    let mut skirt = vec![[-40.0, -4.0], [40.0, -4.0]];
    for bend in 0..=6 {
        skirt.push([40.0 - 80.0 * f64::from(bend) / 6.0, 44.0 - 14.0 * f64::from(bend % 2)]);
    }
    dome.and(Path::through(&skirt))
}

/// Two discs, moved by an offset from where a ghost's eyes are.
fn ghost_eyes([right, down]: Point, radius: f64) -> Path {
    let left_eye = Path::disc([right - 16.0, down - 9.0], radius);
    let right_eye = Path::disc([right + 16.0, down - 9.0], radius);
    left_eye.and(right_eye)
}

fn draw_ghost(direction: Arrow, colour: Colour, sprite: &mut Drawing) {
    let pupil_offset = match direction {
        Arrow::Up => [0.0, -5.0],
        Arrow::Right => [5.0, 0.0],
        Arrow::Down => [0.0, 5.0],
        Arrow::Left => [-5.0, 0.0],
    };
    sprite.fill(ghost_body(), colour);
    sprite.fill(ghost_eyes(CENTRE, 13.0), Colour::WHITE);
    sprite.fill(ghost_eyes(pupil_offset, 7.0), Colour::hex(0x1b2a8f));
}

fn draw_scared_ghost(colour: Colour, sprite: &mut Drawing) {
    let mut mouth = Vec::new();
    for bend in 0..=6 {
        mouth.push([8.0 * f64::from(bend) - 24.0, 18.0 - 7.0 * f64::from(bend % 2)]);
    }
    sprite.fill(ghost_body(), colour);
    sprite.fill(ghost_eyes(CENTRE, 7.0).and(Path::through(&mouth).stroke_outline(5.0)), DARK);
}
