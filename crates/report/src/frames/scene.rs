//! The one drawing of a frame's board or table, for pages, GIFs and still pictures.

use std::collections::HashMap;

use arena_core::model::{Frame, MoveMark, Picture, Tile};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{Board, Look, Piece, Surface, cards, pixels};
use crate::draw::{Align, Colour, Drawing, Element, Image, Path, Point, TextStyle};

/// Of a picture that is fixed-width text.
const COLUMN_WIDTH: f64 = 11.0;
const LINE_HEIGHT: f64 = 21.0;
const MIN_COLUMNS: usize = 40;
const LETTER_STYLE: TextStyle = TextStyle::new(16.0, Colour::WHITE).aligned(Align::Middle);

/// A frame's picture: a background, and in a grid the pieces on it.
pub struct Scene<'a> {
    /// For a picture that is no grid, this is all of it.
    pub background: Drawing,
    grid: Option<Grid<'a>>,
}

struct Grid<'a> {
    board: Board,
    tiles: &'a [Tile],
    marks: &'a [MoveMark],
}

/// The shapes of one colour that lie at one depth in their sprites.
struct Layer {
    depth: usize,
    colour: Colour,
    path: Path,
}

/// The pixels of each piece that has been painted on one surface, by the size of its tile.
pub(super) type SpriteCache = HashMap<(Piece, usize), Image>;

impl<'a> Scene<'a> {
    pub fn new(picture: &'a Picture, marks: &'a [MoveMark], look: Look) -> Self {
        match picture {
            Picture::Grid { width, tiles } => {
                let board = Board::new(*width, tiles.len(), look);
                Self { background: board.background(), grid: Some(Grid { board, tiles, marks }) }
            }
            Picture::Cards(piles) => Self { background: cards::draw(piles, marks), grid: None },
            Picture::Image { image, .. } => Self { background: pixels::draw(image), grid: None },
            Picture::Text(lines) => Self { background: fixed_width_text(lines), grid: None },
        }
    }

    /// The whole scene. The pieces' shapes are merged into layers, so that no seams show.
    pub(super) fn drawing(&self) -> Drawing {
        let mut drawing = self.background.clone();
        let Some(Grid { board, tiles, marks }) = self.grid else { return drawing };

        let mut layers: Vec<Layer> = Vec::new();
        let mut letters = Vec::new();
        for index in 0..tiles.len() {
            let sprite = board.sprite(board.piece(tiles, marks, index));
            for (depth, element) in sprite.elements.iter().enumerate() {
                match element.transformed(board.corner(index), 1.0) {
                    Element::Fill { path, colour, .. } => {
                        merge(Layer { depth, colour, path }, &mut layers);
                    }
                    letter => letters.push(letter),
                }
            }
        }

        layers.sort_by_key(|layer| layer.depth);
        for layer in layers {
            drawing.fill(layer.path, layer.colour);
        }
        drawing.elements.extend(letters);
        drawing
    }

    /// Paints the pieces on an image that holds the background, with its top left corner on a pixel.
    pub(super) fn paint_pieces(
        &self,
        image: &mut Image,
        [left, top]: Point,
        cache: &mut SpriteCache,
    ) {
        let Some(Grid { board, tiles, marks }) = self.grid else { return };

        for index in 0..tiles.len() {
            let piece = board.piece(tiles, marks, index);
            let sprite = cache.entry((piece, board.tile_size as usize)).or_insert_with(|| {
                Image::of_drawing(&board.sprite(piece), board.surface.background())
            });
            let [x, y] = board.corner(index);
            image.paste(sprite, (left + x) as usize, (top + y) as usize);
        }
    }
}

fn merge(new: Layer, layers: &mut Vec<Layer>) {
    match layers.iter_mut().find(|layer| layer.depth == new.depth && layer.colour == new.colour) {
        Some(layer) => layer.path.append(&new.path),
        None => layers.push(new),
    }
}

/// Lines of text in the columns of a terminal, where a Chinese letter or an emoji takes two.
fn fixed_width_text(lines: &[String]) -> Drawing {
    let longest = lines.iter().map(|line| line.width()).max().unwrap_or(0);
    let width = COLUMN_WIDTH * (longest.max(MIN_COLUMNS) + 2) as f64;
    let height = LINE_HEIGHT * (lines.len() + 1) as f64;
    let mut drawing = Drawing::with_background(width, height, Surface::Squares.background());

    for (row, line) in lines.iter().enumerate() {
        let baseline = LINE_HEIGHT * (row as f64 + 1.25);
        let mut left = COLUMN_WIDTH;
        for letter in letters_with_accents(line) {
            let room = COLUMN_WIDTH * letter.width() as f64;
            drawing.text([left + room / 2.0, baseline], LETTER_STYLE, &letter);
            left += room;
        }
    }
    drawing
}

fn letters_with_accents(line: &str) -> Vec<String> {
    let mut letters: Vec<String> = Vec::new();
    for character in line.chars() {
        match letters.last_mut() {
            Some(letter) if character.width() == Some(0) => letter.push(character),
            _ => letters.push(character.into()),
        }
    }
    letters
}

impl Image {
    /// A frame's board or table in pixels, as a replay shows it, without the caption.
    pub fn of_frame(frame: &Frame) -> Self {
        let scene = Scene::new(&frame.picture, &[], Look::of(&frame.picture));
        let mut image = Self::of_drawing(&scene.background, Colour::WHITE);
        scene.paint_pieces(&mut image, [0.0, 0.0], &mut SpriteCache::new());
        image
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_keeps_the_columns_that_it_has_in_a_terminal() {
        let lines = ["....|", "車🔴|", "e\u{301}..\u{301}.|"].map(String::from);
        let bars = fixed_width_text(&lines).elements.into_iter().filter_map(|it| match it {
            Element::Text { anchor: [x, _], text, .. } if text == "|" => Some(x),
            _ => None,
        });
        assert_eq!(bars.collect::<Vec<_>>(), [5.5 * COLUMN_WIDTH; 3]);
    }
}
