//! Smart Game Format. Of each game the main line is read, which takes the first of all variations.

use arena_core::text::names;

use super::Record;
use crate::gomoku::{Colour, MAX_POINTS, Point, Rule};

/// Some Gomoku programs mark their games as Go, which is not played on these boards.
const NOT_GO: [usize; 2] = [15, 20];

pub(super) fn read(text: &str) -> Result<Vec<Record>, String> {
    let mut reader = Reader { rest: text, line: 1 };
    let mut records = Vec::new();
    // Text between games is ignored, as the format says.
    while let Some(start) = reader.rest.find('(') {
        reader.take(start);
        let record = reader.game();
        records.push(record.map_err(|cause| format!("line {}: {cause}", reader.line))?);
    }

    Ok(records)
}

struct Reader<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Reader<'a> {
    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.line += taken.matches('\n').count();
        self.rest = rest;
        taken
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !is_wanted(c)).unwrap_or(self.rest.len()))
    }

    /// Reads from a game's opening bracket to its closing one.
    fn game(&mut self) -> Result<Record, String> {
        let mut game = Tree::default();
        game.record.line = self.line;
        let mut depth = 0_usize;
        let mut is_main_line = true;
        let mut name = None;

        loop {
            self.take_while(char::is_whitespace);
            match (self.rest.chars().next(), name) {
                (Some('['), Some(name)) => {
                    let value = self.value()?;
                    if is_main_line {
                        game.note(name, value.trim())?;
                    }
                }
                (Some(letter), _) if letter.is_ascii_alphabetic() => {
                    name = Some(self.take_while(|c| c.is_ascii_alphabetic()));
                }
                (Some(sign @ ('(' | ';' | ')')), _) => {
                    self.take(1);
                    name = None;
                    depth = depth + usize::from(sign == '(') - usize::from(sign == ')');
                    is_main_line &= sign != ')';
                    if depth == 0 {
                        return game.finish();
                    }
                }
                (Some(other), _) => return Err(format!("{other:?} has no place here in SGF")),
                (None, _) => return Err("the game has no closing `)`; is it cut short?".into()),
            }
        }
    }

    /// What stands between square brackets, with its escapes.
    fn value(&mut self) -> Result<&'a str, String> {
        let mut is_escaped = false;
        let end = self.rest.find(|c| {
            let closes = c == ']' && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            closes
        });
        let value = self.take(end.ok_or("a `[` is never closed; is the file cut short?")? + 1);
        Ok(&value[1..value.len() - 1])
    }
}

/// A game as far as it has been read.
#[derive(Default)]
struct Tree {
    record: Record,
    /// The stones of each colour that are set up before any move.
    placed: [Vec<Point>; 2],
    is_go: bool,
}

impl Tree {
    fn note(&mut self, name: &str, value: &str) -> Result<(), String> {
        let name = name.to_ascii_uppercase();
        let colour = if name.ends_with('B') { Colour::Black } else { Colour::White };
        match &*name {
            "GM" if value == "1" => self.is_go = true,
            "GM" if value != "4" => return Err("this is not a game of Gomoku, GM[4]".to_owned()),
            "SZ" => self.record.set_size(value, ':')?,
            "RU" => {
                let named = |rule: &Rule| rule.name() == names::fold(value);
                self.record.rule = Rule::ALL.into_iter().find(named);
            }
            "AB" | "AW" if self.record.moves.is_empty() => {
                let point = self.point(value)?;
                if self.placed[colour as usize].len() == MAX_POINTS {
                    return Err("there are more stones than points".to_owned());
                }
                self.placed[colour as usize].push(point);
            }
            "AB" | "AW" | "AE" => {
                return Err(format!("{name} changes the board, which no move does; remove it"));
            }
            "B" | "W" => {
                self.play_placed()?;
                let number = self.record.moves.len() + 1;
                if Colour::after(number - 1) != colour {
                    let colour = colour.name();
                    return Err(format!("move {number} is {colour}'s; {TURNS}"));
                }
                self.record.push(self.point(value)?)?;
            }
            _ => {}
        }

        Ok(())
    }

    fn point(&self, value: &str) -> Result<Point, String> {
        let place = |letter: u8| i64::from(letter.to_ascii_lowercase()) - i64::from(b'a');
        let point = match *value.as_bytes() {
            [x, y] => self.record.point(place(x), place(y)),
            _ => None,
        };
        point.ok_or_else(|| {
            let shown: String = value.chars().take(10).collect();
            format!("[{shown}] is no point of the board; a point is like [hh], and nobody passes")
        })
    }

    /// Turns the stones that were set up into moves.
    fn play_placed(&mut self) -> Result<(), String> {
        let [black, white] = std::mem::take(&mut self.placed);
        if !matches!(black.len().checked_sub(white.len()), Some(0 | 1)) {
            let black = black.len();
            let white = white.len();
            return Err(format!("it sets up {black} black and {white} white stones; {TURNS}"));
        }

        let turns = 0..black.len() + white.len();
        turns
            .into_iter()
            .try_for_each(|turn| self.record.push([&black, &white][turn % 2][turn / 2]))
    }

    fn finish(mut self) -> Result<Record, String> {
        if self.is_go && !self.record.size.is_some_and(|size| NOT_GO.contains(&size)) {
            return Err("GM[1] marks a game of Go; if it is Gomoku, write GM[4]".to_owned());
        }
        self.play_placed()?;
        Ok(self.record)
    }
}

const TURNS: &str = "the colours must take turns, black first";
