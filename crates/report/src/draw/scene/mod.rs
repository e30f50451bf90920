//! The one drawing of a game's frame, for the page, the GIF and the still pictures.

mod board;
mod cards;
mod poster;
mod sprite;

use std::collections::HashMap;

use arena_core::model::{Frame, Picture, Tile};
pub use board::{Board, Piece, Surface};
pub use poster::Poster;
pub use sprite::sample;

use super::{Align, Colour, Drawing, Image, Lettering, Mark, Path, Spot};

/// A frame's picture: what lies below, and in a grid the pieces on it.
pub struct Scene<'a> {
    pub backdrop: Drawing,
    grid: Option<(Board, &'a [Tile])>,
}

/// The pixels of the pieces that have been painted, by the size of their tiles.
type Sprites = HashMap<(Piece, usize), Image>;

impl<'a> Scene<'a> {
    pub fn new(picture: &'a Picture, surface: Surface) -> Self {
        match picture {
            Picture::Grid { width, tiles } => {
                let board = Board::new(*width, tiles.len(), surface);
                Self { backdrop: board.backdrop(), grid: Some((board, tiles)) }
            }
            Picture::Cards(piles) => Self { backdrop: cards::draw(piles), grid: None },
            Picture::Text(lines) => Self { backdrop: typed(lines), grid: None },
        }
    }

    /// Like marks of all pieces are joined, so that no seams show between the tiles.
    pub fn drawing(&self) -> Drawing {
        let mut drawing = self.backdrop.clone();
        let Some((board, tiles)) = self.grid else { return drawing };

        let mut layers: Vec<(usize, Colour, Path)> = Vec::new();
        for index in 0..tiles.len() {
            let mut placed = Drawing::default();
            placed.place(&board.sprite(board.piece(tiles, index)), board.corner(index), 1.0);
            for (depth, mark) in placed.marks.into_iter().enumerate() {
                let Mark::Fill { path, colour, .. } = mark else {
                    drawing.marks.push(mark);
                    continue;
                };
                match layers.iter_mut().find(|layer| (layer.0, layer.1) == (depth, colour)) {
                    Some(layer) => layer.2.0.extend(path.0),
                    None => layers.push((depth, colour, path)),
                }
            }
        }

        let letters = drawing.marks.split_off(self.backdrop.marks.len());
        layers.sort_by_key(|layer| layer.0);
        layers.into_iter().for_each(|(_, colour, path)| drawing.fill(path, colour));
        drawing.marks.extend(letters);
        drawing
    }

    /// Paints the pieces on a backdrop that has its top left corner on a pixel, and fits.
    fn paint_pieces(&self, image: &mut Image, corner: Spot, sprites: &mut Sprites) {
        let Some((board, tiles)) = self.grid else { return };

        for index in 0..tiles.len() {
            let piece = board.piece(tiles, index);
            let sprite = (sprites.entry((piece, board.tile as usize)))
                .or_insert_with(|| Image::of(&board.sprite(piece), 1.0, board.surface.ground()));
            let within = board.corner(index);
            image.paste(sprite, [0, 1].map(|axis| (corner[axis] + within[axis]) as usize));
        }
    }
}

/// Lines of text, with each letter in a column of its own.
fn typed(lines: &[String]) -> Drawing {
    const PITCH: Spot = [11.0, 21.0];
    const LETTERING: Lettering = Lettering::new(16.0, Colour::WHITE).aligned(Align::Middle);
    let columns = lines.iter().map(|line| line.chars().count()).max().unwrap_or(0).max(40);
    let size = [PITCH[0] * (columns + 2) as f64, PITCH[1] * (lines.len() + 1) as f64];
    let mut drawing = Drawing::new(size[0], size[1]);
    drawing.fill(Path::rectangle([0.0; 2], size), Surface::Squares.ground());

    for (y, line) in lines.iter().enumerate() {
        for (x, letter) in line.chars().enumerate() {
            let spot = [PITCH[0] * (x as f64 + 1.5), PITCH[1] * (y as f64 + 1.25)];
            drawing.text(spot, LETTERING, &letter.to_string());
        }
    }
    drawing
}

impl Image {
    /// A frame's board or table in pixels, as a replay shows it, without the caption.
    pub fn of_frame(frame: &Frame) -> Self {
        let scene = Scene::new(&frame.picture, Surface::of(&frame.picture));
        let mut image = Self::of(&scene.backdrop, 1.0, Colour::WHITE);
        scene.paint_pieces(&mut image, [0.0; 2], &mut Sprites::new());
        image
    }
}
