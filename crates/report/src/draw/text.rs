//! Turns a frame into lines of text that fit a space, with or without colour.

use arena_core::model::{Arrow, Controls, Ink, KeyEntry, Picture, Pile, Shape, Tile};
use crossterm::style::{Color, Stylize};
use unicode_width::UnicodeWidthChar;

use crate::draw::scene::{Board, Surface};

/// How pictures are drawn.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    pub colour: bool,
    /// Whether a grid is a board that is played by pointing, with numbered rows and columns.
    pub board: bool,
    pub cursor: Option<(usize, usize)>,
}

impl Look {
    pub fn plain(controls: Controls) -> Self {
        Self { colour: false, board: controls == Controls::Cursor, cursor: None }
    }
}

/// Columns and rows of characters.
pub type Size = (usize, usize);

pub const UNLIMITED: Size = (usize::MAX, usize::MAX);

/// The columns that a board's row numbers take.
const MARGIN: usize = 2;

/// The picture's lines, and whether a part had to be left out. Of a grid that is too large, the
/// part around the action is shown.
pub fn picture(picture: &Picture, look: Look, (columns, rows): Size) -> (Vec<String>, bool) {
    match picture {
        Picture::Grid { width, tiles } => {
            Grid { width: (*width).max(1), tiles, look }.lines((columns, rows))
        }
        Picture::Cards(piles) => last_lines(
            piles.iter().flat_map(|pile| cards(pile, piles, look, columns)).collect(),
            rows,
        ),
        Picture::Text(text) => {
            last_lines(text.iter().flat_map(|line| wrap(line, columns)).collect(), rows)
        }
    }
}

fn last_lines(mut lines: Vec<String>, rows: usize) -> (Vec<String>, bool) {
    let excess = lines.len().saturating_sub(rows);
    lines.drain(..excess);
    (lines, excess > 0)
}

/// In colour each card is a white tile, with an edge where there is room for one.
fn cards(pile: &Pile, all: &[Pile], look: Look, columns: usize) -> Vec<String> {
    let lead = pile.lead(all);
    let most = all.iter().map(|pile| pile.cards.chars().count()).max().unwrap_or(0);
    let room = columns.saturating_sub(lead.chars().count());
    if !look.colour || most > room {
        return wrap((lead + &pile.cards).trim_end(), columns);
    }

    let edge = if 2 * most <= room { "▏" } else { "" };
    let card = |letter: char| {
        let (face, ink) = match letter {
            Pile::FACE_DOWN => ('▒', Ink::Blue),
            'R' => (letter, Ink::Red),
            _ => (letter, Ink::Black),
        };
        format!("{edge}{face}").with(shade(ink, true)).on(shade(Ink::White, true)).to_string()
    };
    vec![lead + &pile.cards.chars().map(card).collect::<String>()]
}

/// The key to a picture, with as many entries in a line as fit.
pub fn key(entries: &[KeyEntry], look: Look, columns: usize) -> Vec<String> {
    const GAP: &str = "   ";
    let mut lines = Vec::<String>::new();
    let mut used = 0;
    for KeyEntry { tile, text } in entries {
        let sample = tile.map_or(String::new(), |tile| {
            let grid = Grid { width: 1, tiles: &[tile], look };
            grid.paint([grid.symbol(0, 0)].into_iter()) + " "
        });
        let indent = if tile.is_some() { 2 } else { 0 };
        let text = wrap(text, columns.saturating_sub(indent)).swap_remove(0);
        let width = indent + text.chars().filter_map(char::width).sum::<usize>();

        match lines.last_mut() {
            Some(line) if used + GAP.len() + width <= columns => {
                line.extend([GAP, &sample, &text]);
                used += GAP.len() + width;
            }
            _ => {
                lines.push(sample + &text);
                used = width;
            }
        }
    }

    lines
}

/// Breaks a text into lines of at most `columns`, at spaces where it can. Control characters,
/// which a terminal would obey, become spaces.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    let width = |text: &str| text.chars().filter_map(char::width).sum::<usize>();
    let mut lines = Vec::new();
    let mut line = String::new();
    for next in text.chars().map(|next| if next.is_control() { ' ' } else { next }) {
        line.push(next);
        if width(&line) > columns {
            let last = line.len() - next.len_utf8();
            let rest = line.split_off(line.rfind(' ').map_or(last, |space| space + 1));
            lines.push(line.trim_end().to_owned());
            line = rest;
        }
    }

    lines.push(line);
    lines
}

struct Grid<'a> {
    width: usize,
    tiles: &'a [Tile],
    look: Look,
}

impl Grid<'_> {
    /// Each tile takes two columns, to look square: a gap, then its symbol.
    fn lines(&self, (columns, rows): Size) -> (Vec<String>, bool) {
        let height = self.tiles.len() / self.width;
        let (margin, heading) =
            if self.look.board { (MARGIN, if self.width > 10 { 2 } else { 1 }) } else { (0, 0) };
        let (x, y) = self.focus();
        let across = window(self.width, columns.saturating_sub(margin + 1) / 2, x);
        let down = window(height, rows.saturating_sub(heading), y);

        let mut lines = Vec::new();
        for unit in [10, 1].into_iter().skip(2 - heading) {
            let digit =
                |x| if x < unit && unit > 1 { "  ".into() } else { format!(" {}", x / unit % 10) };
            lines.push(" ".repeat(margin) + &across.clone().map(digit).collect::<String>());
        }

        for y in down.clone() {
            let number = if self.look.board { format!("{y:>MARGIN$}") } else { String::new() };
            let tiles = across.clone().flat_map(|x| [self.gap(x, y), self.symbol(x, y)]);
            lines.push(number + &self.paint(tiles.chain([self.gap(across.end, y)])));
        }

        lines.truncate(rows);
        (lines, across.len() < self.width || down.len() < height)
    }

    /// The tile to keep in view: the cursor, the last move or the player, who is yellow.
    fn focus(&self) -> (usize, usize) {
        let stands_out = |tile: &Tile| tile.shape == Shape::Marked || tile.ink == Ink::Yellow;
        let index = self.tiles.iter().position(stands_out).unwrap_or(self.tiles.len() / 2);
        self.look.cursor.unwrap_or((index % self.width, index / self.width))
    }

    /// The tile at a place, which may have wrapped below 0.
    fn at(&self, x: usize, y: usize) -> Option<Tile> {
        let inside = x < self.width && y < self.tiles.len() / self.width;
        inside.then(|| self.tiles[y * self.width + x])
    }

    /// What stands to the left of a tile: a side of the cursor, or what joins two tiles.
    fn gap(&self, x: usize, y: usize) -> (char, Ink) {
        match (self.look.cursor, self.at(x.wrapping_sub(1), y), self.at(x, y)) {
            (Some(cursor), ..) if cursor == (x, y) => ('[', Ink::Red),
            (Some(cursor), ..) if cursor == (x.wrapping_sub(1), y) => (']', Ink::Red),
            (_, Some(left), Some(right)) if self.look.colour => match (left.shape, right.shape) {
                (Shape::Block, Shape::Block) => ('█', left.ink),
                (Shape::Link(Arrow::Right), _) => ('━', left.ink),
                (_, Shape::Link(Arrow::Left)) => ('━', right.ink),
                _ => (' ', left.ink),
            },
            _ => (' ', Ink::Grey),
        }
    }

    fn symbol(&self, x: usize, y: usize) -> (char, Ink) {
        let tile = self.tiles[y * self.width + x];
        let symbol = match tile.shape {
            _ if !self.look.colour => tile.glyph,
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
            Shape::Link(_) => {
                let board = Board::new(self.width, self.tiles.len(), Surface::Squares);
                match [Arrow::Up, Arrow::Down, Arrow::Left, Arrow::Right]
                    .map(|way| board.is_joined(self.tiles, y * self.width + x, way))
                {
                    [true, _, true, _] => '┛',
                    [true, _, _, true] => '┗',
                    [_, true, true, _] => '┓',
                    [_, true, _, true] => '┏',
                    [false, false, ..] => '━',
                    _ => '┃',
                }
            }
            _ => tile.glyph,
        };
        (symbol, tile.ink)
    }

    /// Colours are set on a background of their own, so that they show in any theme.
    fn paint(&self, symbols: impl Iterator<Item = (char, Ink)>) -> String {
        let symbols: Vec<_> = symbols.collect();
        let text = |symbols: &[(char, Ink)]| symbols.iter().map(|pair| pair.0).collect::<String>();
        if !self.look.colour {
            return text(&symbols).trim_end().to_owned();
        }

        let background = Color::AnsiValue(if self.look.board { 179 } else { 233 });
        let runs = symbols.chunk_by(|a, b| a.1 == b.1);
        runs.map(|run| {
            text(run).with(shade(run[0].1, self.look.board)).on(background).bold().to_string()
        })
        .collect()
    }
}

/// As much of `0..length` as fits in `room`, around `focus`.
fn window(length: usize, room: usize, focus: usize) -> std::ops::Range<usize> {
    let shown = length.min(room);
    let start = focus.saturating_sub(shown / 2).min(length - shown);
    start..start + shown
}

fn shade(ink: Ink, on_wood: bool) -> Color {
    let (on_black, darker) = match ink {
        Ink::Black => (240, 16),
        Ink::White => (231, 231),
        Ink::Red => (203, 124),
        Ink::Green => (77, 22),
        Ink::Blue => (27, 19),
        Ink::Yellow => (226, 229),
        Ink::Cyan => (51, 23),
        Ink::Magenta => (213, 90),
        _ => (243, 94),
    };
    Color::AnsiValue(if on_wood { darker } else { on_black })
}

#[cfg(test)]
mod tests {
    use unicode_width::UnicodeWidthStr;

    use super::*;

    /// A square of dots, with one marked stone.
    fn board(width: usize, stone: usize) -> Picture {
        let mut tiles = vec![Tile::new('.', Shape::Dot, Ink::Grey); width * width];
        tiles[stone] = Tile::new('X', Shape::Marked, Ink::Black);
        Picture::Grid { width, tiles }
    }

    #[test]
    fn a_board_has_numbers_and_a_cursor() {
        let look = Look { cursor: Some((2, 1)), ..Look::plain(Controls::Cursor) };
        let lines = ["   0 1 2", " 0 X . .", " 1 . .[.]", " 2 . . ."].map(String::from);
        assert_eq!(picture(&board(3, 0), look, UNLIMITED), (lines.to_vec(), false));
    }

    #[test]
    fn any_space_is_kept_to_and_shows_the_last_move() {
        for (columns, rows) in (0..50).flat_map(|columns| (0..25).map(move |rows| (columns, rows)))
        {
            let (lines, cut) =
                picture(&board(20, 377), Look::plain(Controls::Cursor), (columns, rows));
            assert!(
                lines.len() <= rows && lines.iter().all(|line| line.width() <= columns.max(MARGIN))
            );
            assert_eq!(cut, columns < 43 || rows < 22);
            assert_eq!(lines.concat().contains('X'), columns >= 5 && rows >= 3);
        }
    }

    #[test]
    fn text_wraps_at_spaces_and_obeys_no_escape() {
        assert_eq!(wrap("one two three", 7), ["one two", "three"]);
        assert_eq!(wrap("蛇蛇蛇", 5), ["蛇蛇", "蛇"]);
        assert_eq!(wrap("a\x1b[2J", 80), ["a [2J"]);
    }
}
