//! What each shape looks like. The measures are in hundredths of a tile, from its centre.

use arena_core::model::{Arrow, Ink, Shape, Tile};

use super::board::{Piece, Surface};
use crate::draw::{Align, Colour, Drawing, Lettering, Path, Spot};

const CENTRE: Spot = [0.0; 2];
/// From the centre to a side.
const EDGE: f64 = 50.0;
const DARK: Colour = Colour::hex(0x15171c);
/// Smaller tiles have no room for lines between them.
const LINED_TILE: f64 = 10.0;

/// A piece on a tile with a side of `size`.
pub(super) fn draw(piece: Piece, surface: Surface, size: f64) -> Drawing {
    let mut sprite = Drawing::default();
    lines(piece, surface, size, &mut sprite);
    figure(piece, surface, &mut sprite);

    let mut drawing = Drawing::new(size, size);
    drawing.place(&sprite, [size / 2.0; 2], size / (2.0 * EDGE));
    drawing
}

/// A tile on a patch of its ground, for a key.
pub fn sample(tile: Tile, surface: Surface, size: f64) -> Drawing {
    let joins = Arrow::ALL.map(|way| tile.shape == Shape::Link(way));
    let mut sprite = Drawing::default();
    figure(Piece { tile, joins, corners: [false; 4], lines: [false; 4] }, surface, &mut sprite);

    let mut drawing = Drawing::new(size, size);
    drawing.fill(Path::rounded([0.0; 2], [size; 2], size / 6.0), surface.ground());
    drawing.place(&sprite, [size / 2.0; 2], 0.85 * size / (2.0 * EDGE));
    drawing
}

fn shade(ink: Ink, surface: Surface) -> Colour {
    let (on_dark, on_light) = match ink {
        Ink::Black => (0x15171c, 0x15171c),
        Ink::White => (0xf7f5ef, 0xfdfcf8),
        Ink::Red => (0xf2555a, 0xd1342f),
        Ink::Green => (0x3ecf8e, 0x0b8457),
        Ink::Blue => (0x4d7cfe, 0x1f5fc4),
        Ink::Yellow => (0xffd23f, 0xffe680),
        Ink::Cyan => (0x5fdcf2, 0x0a7f96),
        Ink::Magenta => (0xee82d9, 0xa8329a),
        _ => (0x6b7280, 0x6b7280),
    };
    Colour::hex(if matches!(surface, Surface::Wood | Surface::Paper) { on_light } else { on_dark })
}

/// A path that was drawn facing right, made to face another way.
fn turned(path: Path, way: Arrow) -> Path {
    path.mapped(&|[x, y]| match way {
        Arrow::Right => [x, y],
        Arrow::Down => [-y, x],
        Arrow::Left => [-x, -y],
        Arrow::Up => [y, -x],
    })
}

/// Adds a path, which faces right, for each of the ways that are chosen.
fn around(start: Path, chosen: [bool; 4], path: &Path) -> Path {
    let ways = Arrow::ALL.into_iter().zip(chosen).filter(|way| way.1);
    ways.fold(start, |all, (way, _)| all.and(turned(path.clone(), way)))
}

/// A disc with arms to the neighbours that the piece joins.
fn limbs(piece: Piece, radius: f64) -> Path {
    let arms = around(
        Path::disc(CENTRE, radius),
        piece.joins,
        &Path::rectangle([0.0, -radius], [EDGE, radius]),
    );
    around(arms, piece.corners, &Path::rectangle(CENTRE, [EDGE; 2]))
}

fn lines(piece: Piece, surface: Surface, size: f64, sprite: &mut Drawing) {
    let pixel = 2.0 * EDGE / size;
    let (path, colour) = match surface {
        Surface::Squares if size >= LINED_TILE => {
            let side = Path::rectangle([EDGE - pixel, -EDGE], [EDGE; 2]);
            (around(Path::default(), [false, true, true, false], &side), 0x232836)
        }
        Surface::Wood => {
            let arm = Path::rectangle([-pixel / 2.0; 2], [EDGE, pixel / 2.0]);
            (around(Path::default(), piece.lines, &arm), 0x6f5526)
        }
        Surface::Paper => {
            let side = Path::rectangle([EDGE - 2.0 * pixel, -EDGE], [EDGE; 2]);
            (around(Path::default(), piece.lines, &side), 0x3a404d)
        }
        Surface::Squares | Surface::Maze => return,
    };
    sprite.fill(path, Colour::hex(colour));
}

fn figure(piece: Piece, surface: Surface, sprite: &mut Drawing) {
    let Tile { glyph, shape, ink } = piece.tile;
    let colour = shade(ink, surface);
    match shape {
        Shape::Blank | Shape::Crossing | Shape::Square => {}
        Shape::Block => {
            sprite.fill(limbs(piece, 32.0), colour);
            sprite.fill(limbs(piece, 23.0), colour.towards(surface.ground(), 0.8));
        }
        Shape::Link(_) => sprite.fill(limbs(piece, 32.0), colour),
        Shape::Dot => {
            let radius = match ink {
                Ink::Grey => 5.0,
                Ink::White => 10.0,
                _ => 28.0,
            };
            sprite.fill(Path::disc(CENTRE, radius), colour);
        }
        Shape::Capsule => sprite.fill(Path::disc(CENTRE, 26.0), colour),
        Shape::Disc | Shape::Marked => stone(piece, colour, surface, sprite),
        Shape::Cross => {
            let bar = Path::through(&[[-26.0, -26.0], [26.0, 26.0]]).thickened(11.0);
            sprite.fill(bar.clone().and(turned(bar, Arrow::Down)), colour);
        }
        Shape::Ring => sprite.fill(Path::ring(CENTRE, 32.0, 21.0), colour),
        Shape::Head(way) => {
            sprite.fill(limbs(piece, 32.0), shade(Ink::Green, surface));
            sprite.fill(Path::disc(CENTRE, 44.0), colour);
            let eyes = Path::disc([15.0, -18.0], 8.0).and(Path::disc([15.0, 18.0], 8.0));
            sprite.fill(turned(eyes, way), DARK);
        }
        Shape::Pacman(way) => {
            sprite.fill(Path::disc(CENTRE, 44.0), colour);
            let mouth = Path::through(&[[-8.0, 0.0], [46.0, -34.0], [46.0, 34.0]]);
            sprite.fill(turned(mouth, way), surface.ground());
        }
        Shape::Ghost(way) => ghost(way, colour, sprite),
        Shape::ScaredGhost => scared_ghost(colour, sprite),
        _ => {
            let lettering = Lettering::new(76.0, colour).aligned(Align::Middle).bold();
            sprite.text([0.0, 27.0], lettering, &glyph.to_string());
        }
    }
}

fn stone(piece: Piece, colour: Colour, surface: Surface, sprite: &mut Drawing) {
    if piece.joins.contains(&true) {
        sprite.fill(limbs(piece, 32.0), colour);
    }

    let is_light = matches!(surface, Surface::Wood | Surface::Paper);
    sprite
        .fill(Path::disc(CENTRE, 46.0), if is_light { colour.towards(DARK, 0.55) } else { colour });
    sprite.fill(Path::disc(CENTRE, 43.0), colour);
    if piece.tile.shape == Shape::Marked {
        let mark = if piece.tile.ink == Ink::Red { Ink::White } else { Ink::Red };
        sprite.fill(Path::disc(CENTRE, 16.0), shade(mark, Surface::Squares));
    }
}

/// A dome with a ragged hem.
fn sheet() -> Path {
    let hem = (0..=6)
        .map(|tooth| [40.0 - 80.0 * f64::from(tooth) / 6.0, 44.0 - 14.0 * f64::from(tooth % 2)]);
    let skirt: Vec<_> = [[-40.0, -4.0], [40.0, -4.0]].into_iter().chain(hem).collect();
    let dome = Path::disc([0.0, -4.0], 40.0).mapped(&|[x, y]| [x, y.min(20.0)]);
    dome.and(Path::through(&skirt))
}

fn eyes([right, down]: Spot, radius: f64) -> Path {
    Path::disc([right - 16.0, down - 9.0], radius)
        .and(Path::disc([right + 16.0, down - 9.0], radius))
}

fn ghost(way: Arrow, colour: Colour, sprite: &mut Drawing) {
    let glance = match way {
        Arrow::Up => [0.0, -5.0],
        Arrow::Right => [5.0, 0.0],
        Arrow::Down => [0.0, 5.0],
        Arrow::Left => [-5.0, 0.0],
    };
    sprite.fill(sheet(), colour);
    sprite.fill(eyes(CENTRE, 13.0), Colour::WHITE);
    sprite.fill(eyes(glance, 7.0), Colour::hex(0x1b2a8f));
}

fn scared_ghost(colour: Colour, sprite: &mut Drawing) {
    let mouth: Vec<_> = (0..=6)
        .map(|bend| [8.0 * f64::from(bend) - 24.0, 18.0 - 7.0 * f64::from(bend % 2)])
        .collect();
    sprite.fill(sheet(), colour);
    sprite.fill(eyes(CENTRE, 7.0).and(Path::through(&mouth).thickened(5.0)), DARK);
}
