//! Frames as lines of text that fit a window, with or without a terminal's colours.

mod grid;
mod palette;

use std::io::{self, Write};

use arena_core::model::{
    Controls, Frame, Icon, Ink, KeyEntry, MarkKind, MoveMark, Origin, Picture, Pile,
};
use grid::Grid;
use itertools::Itertools;
use textwrap::WordSplitter;
use unicode_width::UnicodeWidthStr;

use super::marks::PileMark;
use super::{GameFrames, Look};

/// Between two entries of a key.
const KEY_GAP: &str = "   ";

/// How pictures are turned into text.
#[derive(Clone, Copy, Debug)]
pub struct TextOptions {
    /// Whether to use a terminal's colours, and symbols beyond ASCII.
    pub colour: bool,
    /// Whether a grid is a board of wood, and not dark.
    pub is_wooden: bool,
    /// Where the numbers of a grid's rows and columns start, if they are shown.
    pub origin: Option<Origin>,
    /// The tile to put in brackets.
    pub cursor: Option<Cursor>,
}

impl TextOptions {
    /// No colour and no cursor. A game that is played by pointing gets numbers.
    pub fn plain(controls: Controls) -> Self {
        let is_wooden = controls == Controls::Cursor;
        Self {
            colour: false,
            is_wooden,
            origin: is_wooden.then_some(Origin::TopLeft),
            cursor: None,
        }
    }

    /// The same for a finished game, which always gets numbers.
    pub fn of_replay(game: &GameFrames) -> Self {
        Self { origin: Some(game.origin()), ..Self::plain(game.controls()) }
    }
}

/// A tile of a grid, counted from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    /// The column.
    pub x: usize,
    /// The row.
    pub y: usize,
}

/// The room for some text.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    /// Characters in a line.
    pub columns: usize,
    /// Lines.
    pub rows: usize,
}

impl Window {
    const UNLIMITED: Self = Self { columns: usize::MAX, rows: usize::MAX };
}

/// A picture as text.
#[derive(Debug)]
pub struct TextPicture {
    /// From the top.
    pub lines: Vec<String>,
    /// Whether a part had to be left out.
    pub is_cropped: bool,
}

impl TextPicture {
    /// Of a grid that is too large for the window, the part around the action is shown. Of any
    /// other picture, the last lines are.
    pub fn new(
        picture: &Picture,
        marks: &[MoveMark],
        options: TextOptions,
        window: Window,
    ) -> Self {
        let mut lines: Vec<String> = match picture {
            Picture::Grid { width, tiles } => {
                return Grid::new(*width, tiles, marks, options).fit(window);
            }
            Picture::Cards(piles) => {
                let lines_of = |(index, pile)| {
                    let marks = PileMark::all(marks, index, pile);
                    pile_lines(pile, piles, &marks, options, window.columns)
                };
                piles.iter().enumerate().flat_map(lines_of).collect()
            }
            Picture::Text(text) | Picture::Image { lines: text, .. } => {
                text.iter().flat_map(|line| wrap(line, window.columns)).collect()
            }
        };

        let excess = lines.len().saturating_sub(window.rows);
        lines.drain(..excess);
        Self { lines, is_cropped: excess > 0 }
    }
}

/// A pile, and below it a line for each marked move. In colour each card is a white tile, with an
/// edge where there is room for one.
fn pile_lines(
    pile: &Pile,
    all: &[Pile],
    marks: &[(MarkKind, PileMark)],
    options: TextOptions,
    columns: usize,
) -> Vec<String> {
    let lead = pile.lead(all);
    let indent = lead.chars().count();
    let most_cards = all.iter().map(|pile| pile.cards.chars().count()).max().unwrap_or(0);
    let room = columns.saturating_sub(indent);
    let has_tiles = options.colour && most_cards <= room;
    let edge = if has_tiles && 2 * most_cards <= room { "▏" } else { "" };

    let mut lines = if has_tiles {
        vec![lead + &card_tiles(pile, edge)]
    } else {
        wrap(&(lead + &pile.cards), columns)
    };
    for (kind, mark) in marks {
        let text = marked_text(pile, mark, 1 + edge.width());
        let [open, close] = brackets(*kind);
        let indent = indent + text.len() - text.trim_start().len() - 1;
        lines.push(format!("{:indent$}{open}{}{close}", "", text.trim()));
    }
    lines
}

/// A marked move's word, or its cards in the columns that they have in the pile.
fn marked_text(pile: &Pile, mark: &PileMark, card_width: usize) -> String {
    match mark {
        PileMark::Word(word) => (*word).to_owned(),
        PileMark::Cards(is_marked) => {
            let shown =
                pile.cards.chars().zip(is_marked).map(|(card, &is)| if is { card } else { ' ' });
            shown.map(|card| format!("{card:>card_width$}")).join("")
        }
    }
}

/// What a marked move stands between.
fn brackets(kind: MarkKind) -> [char; 2] {
    match kind {
        MarkKind::Played => ['(', ')'],
        MarkKind::Advised => ['[', ']'],
    }
}

fn card_tiles(pile: &Pile, edge: &str) -> String {
    let mut line = String::new();
    for letter in pile.cards.chars() {
        let (face, ink) = match letter {
            Pile::FACE_DOWN => ('▒', Ink::Blue),
            'R' => (letter, Ink::Red),
            _ => (letter, Ink::Black),
        };
        let style = palette::card_style(ink);
        line += &format!("{style}{edge}{face}{style:#}");
    }
    line
}

/// The key to a picture, with as many entries in a line as fit.
pub fn key_lines(entries: &[KeyEntry], options: TextOptions, columns: usize) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    let mut used = 0;
    for KeyEntry { icon, text } in entries {
        let (mut entry, mut width) = match *icon {
            Some(Icon::Tile(tile)) => (grid::key_symbol(tile, options) + " ", 2),
            Some(Icon::Mark(kind)) => (brackets(kind).iter().join(" ") + " ", 4),
            None => (String::new(), 0),
        };
        let first_line = wrap(text, columns.saturating_sub(width)).swap_remove(0);
        entry += &first_line;
        width += first_line.width();

        match lines.last_mut() {
            Some(line) if used + KEY_GAP.len() + width <= columns => {
                *line += KEY_GAP;
                *line += &entry;
                used += KEY_GAP.len() + width;
            }
            _ => {
                lines.push(entry);
                used = width;
            }
        }
    }

    lines
}

/// Breaks a text into one or more lines of at most `columns`, at spaces where it can. Control
/// characters, which a terminal would obey, become spaces.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    let text = text.replace(char::is_control, " ");
    let options = textwrap::Options::new(columns).word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(&text, options).into_iter().map(String::from).collect()
}

/// A frame's picture and caption in plain letters and signs, as a replay prints them.
pub fn frame_text(frame: &Frame) -> String {
    let origin = Look::of(&frame.picture).origin;
    let options = TextOptions { origin, ..TextOptions::plain(Controls::Typed) };
    let picture = TextPicture::new(&frame.picture, &[], options, Window::UNLIMITED);
    picture.lines.join("\n") + "\n" + &frame.caption
}

/// Writes a frame's picture and caption as plain text.
pub fn write_frame(
    frame: &Frame,
    marks: &[MoveMark],
    options: TextOptions,
    out: &mut dyn Write,
) -> io::Result<()> {
    let picture = TextPicture::new(&frame.picture, marks, options, Window::UNLIMITED);
    for line in &picture.lines {
        writeln!(out, "{line}")?;
    }
    writeln!(out, "{}", frame.caption)
}

/// Writes a key as plain text, if it has any entry.
pub fn write_key(entries: &[KeyEntry], out: &mut dyn Write) -> io::Result<()> {
    for line in key_lines(entries, TextOptions::plain(Controls::Typed), usize::MAX) {
        writeln!(out, "Key: {line}")?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use arena_core::model::{Place, Shape, Tile};
    use itertools::iproduct;

    use super::*;

    /// A square of dots, with one marked stone.
    fn board(width: usize, stone: usize) -> Picture {
        let mut tiles = vec![Tile::new('.', Shape::Dot, Ink::Grey); width * width];
        tiles[stone] = Tile::new('X', Shape::Marked, Ink::Black);
        Picture::Grid { width, tiles }
    }

    #[test]
    fn a_board_has_numbers_and_a_cursor() {
        let cursor = Some(Cursor { x: 2, y: 1 });
        let options = TextOptions { cursor, ..TextOptions::plain(Controls::Cursor) };
        let picture = TextPicture::new(&board(3, 0), &[], options, Window::UNLIMITED);
        assert_eq!(picture.lines, ["   0 1 2", " 0 X . .", " 1 . .[.]", " 2 . . ."]);
        assert!(!picture.is_cropped);
    }

    #[test]
    fn marks_side_by_side_share_a_bar_and_rows_may_count_upwards() {
        let marks = [
            MoveMark { kind: MarkKind::Played, place: Place::Tile(3) },
            MoveMark { kind: MarkKind::Advised, place: Place::Tile(4) },
        ];
        let options = TextOptions {
            origin: Some(Origin::BottomLeft),
            ..TextOptions::plain(Controls::Arrows)
        };
        let picture = TextPicture::new(&board(3, 0), &marks, options, Window::UNLIMITED);
        assert_eq!(picture.lines, ["   0 1 2", " 2 X . .", " 1(.|.].", " 0 . . ."]);
    }

    #[test]
    fn a_board_fits_any_window_and_shows_the_last_move() {
        let options = TextOptions::plain(Controls::Cursor);
        for (columns, rows) in iproduct!(0..50, 0..25) {
            let TextPicture { lines, is_cropped } =
                TextPicture::new(&board(20, 377), &[], options, Window { columns, rows });
            assert!(lines.len() <= rows);
            assert!(lines.iter().all(|line| line.width() <= columns.max(2)));
            assert_eq!(is_cropped, columns < 43 || rows < 22);
            assert_eq!(lines.concat().contains('X'), columns >= 5 && rows >= 3);
        }
    }

    #[test]
    fn text_wraps_at_spaces_and_obeys_no_escape() {
        assert_eq!(wrap("one two three", 7), ["one two", "three"]);
        assert_eq!(wrap("蛇蛇蛇", 5), ["蛇蛇", "蛇"]);
        assert_eq!(wrap("a\x1b[2J", 80), ["a [2J"]);
        assert_eq!(wrap("", 0), [""]);
    }
}
