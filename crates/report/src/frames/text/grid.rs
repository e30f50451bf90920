//! A grid as text. Each tile takes two columns, to look square: a gap, then its symbol.

use std::ops::Range;

use arena_core::model::{Arrow, Ink, MarkKind, MoveMark, Place, Shape, Tile};

use super::{Cursor, TextOptions, TextPicture, Window, brackets, palette};
use crate::frames::{Board, Look, Surface};

/// One column of one line.
#[derive(Clone, Copy)]
struct Symbol {
    character: char,
    ink: Ink,
}

pub struct Grid<'a> {
    width: usize,
    height: usize,
    tiles: &'a [Tile],
    marks: &'a [MoveMark],
    options: TextOptions,
}

/// A tile's symbol on its own.
pub fn key_symbol(tile: Tile, options: TextOptions) -> String {
    let tiles = [tile];
    let grid = Grid::new(1, &tiles, &[], options);
    let mut text = String::new();
    grid.append(&[grid.symbol(0, 0)], &mut text);
    text
}

impl<'a> Grid<'a> {
    pub fn new(
        width: usize,
        tiles: &'a [Tile],
        marks: &'a [MoveMark],
        options: TextOptions,
    ) -> Self {
        let width = width.max(1);
        Self { width, height: tiles.len() / width, tiles, marks, options }
    }

    /// The columns that the numbers of the rows take.
    fn margin(&self) -> usize {
        match self.options.origin {
            None => 0,
            Some(_) if self.height <= 100 => 2,
            Some(_) => 3,
        }
    }

    /// As much of the grid as fits a window, around its focus.
    pub fn fit(&self, window: Window) -> TextPicture {
        let margin = self.margin();
        let focus = self.focus();
        let columns = visible(self.width, window.columns.saturating_sub(margin + 1) / 2, focus.x);
        let mut lines = self.column_numbers(&columns);
        let rows = visible(self.height, window.rows.saturating_sub(lines.len()), focus.y);
        let is_cropped = columns.len() < self.width || rows.len() < self.height;

        lines.extend(rows.map(|y| self.row(y, &columns)));
        lines.truncate(window.rows);
        TextPicture { lines, is_cropped }
    }

    /// The tile to keep in view: the cursor, a mark, the last move or the player, who is yellow.
    fn focus(&self) -> Cursor {
        let stands_out = |tile: &Tile| tile.shape == Shape::Marked || tile.ink == Ink::Yellow;
        let marked = self.marks.iter().find_map(|mark| match mark.place {
            Place::Tile(index) => Some(index),
            _ => None,
        });
        let index = marked
            .or_else(|| self.tiles.iter().position(stands_out))
            .unwrap_or(self.tiles.len() / 2);
        self.options.cursor.unwrap_or(Cursor { x: index % self.width, y: index / self.width })
    }

    /// The lines above a numbered board: the tens, if it needs them, and the units.
    fn column_numbers(&self, columns: &Range<usize>) -> Vec<String> {
        if self.options.origin.is_none() {
            return Vec::new();
        }

        let digit = |number: usize| char::from(b'0' + (number % 10) as u8);
        let mut tens = " ".repeat(self.margin());
        let mut units = " ".repeat(self.margin());
        for x in columns.clone() {
            tens.extend([' ', if x < 10 { ' ' } else { digit(x / 10) }]);
            units.extend([' ', digit(x)]);
        }
        if self.width > 10 { vec![tens, units] } else { vec![units] }
    }

    fn row(&self, y: usize, columns: &Range<usize>) -> String {
        let margin = self.margin();
        let mut line = String::with_capacity(margin + 2 * columns.len() + 1);
        if let Some(origin) = self.options.origin {
            line += &format!("{:>margin$}", origin.row_number(y, self.height));
        }

        // A long replay is millions of plain rows, so they take the shortest way.
        if !self.options.colour && self.options.cursor.is_none() && self.marks.is_empty() {
            for tile in &self.tiles[y * self.width..][columns.clone()] {
                line.push(' ');
                line.push(tile.glyph);
            }
            line.truncate(line.trim_end().len());
            return line;
        }

        let mut symbols = Vec::new();
        for x in columns.clone() {
            symbols.push(self.gap(x, y));
            symbols.push(self.symbol(x, y));
        }
        symbols.push(self.gap(columns.end, y));
        self.append(&symbols, &mut line);
        line
    }

    /// Appends symbols in their colours, or else without trailing spaces.
    fn append(&self, symbols: &[Symbol], line: &mut String) {
        if !self.options.colour {
            line.extend(symbols.iter().map(|symbol| symbol.character));
            line.truncate(line.trim_end().len());
            return;
        }

        for run in symbols.chunk_by(|a, b| a.ink == b.ink) {
            let style = palette::tile_style(run[0].ink, self.options.is_wooden);
            let text: String = run.iter().map(|symbol| symbol.character).collect();
            *line += &format!("{style}{text}{style:#}");
        }
    }

    /// What stands to the left of a tile: a side of the cursor or of a mark, or what joins two tiles.
    fn gap(&self, x: usize, y: usize) -> Symbol {
        if let Some(cursor) = self.options.cursor.filter(|cursor| cursor.y == y) {
            if x == cursor.x {
                return Symbol { character: '[', ink: Ink::Red };
            }
            if x == cursor.x + 1 {
                return Symbol { character: ']', ink: Ink::Red };
            }
        }
        if let Some(bracket) = self.bracket(x, y) {
            return bracket;
        }
        if !self.options.colour || x == 0 || x == self.width {
            return Symbol { character: ' ', ink: Ink::Grey };
        }

        let left = self.tiles[y * self.width + x - 1];
        let right = self.tiles[y * self.width + x];
        match (left.shape, right.shape) {
            (Shape::Block, Shape::Block) => Symbol { character: '█', ink: left.ink },
            (Shape::Link(Arrow::Right), _) => Symbol { character: '━', ink: left.ink },
            (_, Shape::Link(Arrow::Left)) => Symbol { character: '━', ink: right.ink },
            _ => Symbol { character: ' ', ink: left.ink },
        }
    }

    /// The side of a mark that stands to the left of a tile. Two marks side by side share a bar.
    fn bracket(&self, x: usize, y: usize) -> Option<Symbol> {
        let mark =
            |x: usize| MoveMark::on_tile(self.marks, y * self.width + x).filter(|_| x < self.width);
        let (kind, character) = match (x.checked_sub(1).and_then(mark), mark(x)) {
            (None, None) => return None,
            (None, Some(kind)) => (kind, brackets(kind)[0]),
            (Some(kind), None) => (kind, brackets(kind)[1]),
            (Some(kind), Some(_)) => (kind, '|'),
        };
        let ink = if kind == MarkKind::Played { Ink::Red } else { Ink::Cyan };
        Some(Symbol { character, ink })
    }

    fn symbol(&self, x: usize, y: usize) -> Symbol {
        let index = y * self.width + x;
        let tile = self.tiles[index];
        let character = if self.options.colour { self.pictogram(index) } else { tile.glyph };
        Symbol { character, ink: tile.ink }
    }

    /// The character that looks most like a tile's shape.
    fn pictogram(&self, index: usize) -> char {
        let tile = self.tiles[index];
        match tile.shape {
            Shape::Crossing | Shape::Square => '·',
            Shape::Blank | Shape::Dot if tile.ink == Ink::Grey => '·',
            Shape::Blank => ' ',
            Shape::Block => '█',
            Shape::Disc | Shape::Capsule | Shape::Head(_) => '●',
            Shape::Pacman(Arrow::Left) => 'ᗤ',
            Shape::Pacman(_) => 'ᗧ',
            Shape::Ghost(_) | Shape::ScaredGhost => 'ᗣ',
            Shape::Marked => '◉',
            Shape::Dot => '•',
            Shape::Link(_) => self.box_drawing_character(index),
            Shape::Glyph | Shape::Cross | Shape::Ring => tile.glyph,
        }
    }

    /// The line or the corner that joins a part of a snake to its neighbours.
    fn box_drawing_character(&self, index: usize) -> char {
        let board = Board::new(
            self.width,
            self.tiles.len(),
            Look { surface: Surface::Squares, origin: None },
        );
        let joins = board.joins(self.tiles, index);
        let up = joins.contains(Arrow::Up);
        let down = joins.contains(Arrow::Down);
        let left = joins.contains(Arrow::Left);
        let right = joins.contains(Arrow::Right);
        match (up, down, left, right) {
            (true, _, true, _) => '┛',
            (true, _, _, true) => '┗',
            (_, true, true, _) => '┓',
            (_, true, _, true) => '┏',
            (false, false, ..) => '━',
            _ => '┃',
        }
    }
}

/// As much of `0..length` as fits in `room`, around `focus`.
fn visible(length: usize, room: usize, focus: usize) -> Range<usize> {
    let shown = length.min(room);
    let start = focus.saturating_sub(shown / 2).min(length - shown);
    start..start + shown
}
