//! Smart Game Format, versions FF\[3\] and FF\[4\]. Of each game the main line is read, which takes
//! the first of all variations.

mod charset;
mod properties;

use arena_core::text::InputError;
pub(crate) use charset::decode;
use properties::RecordBuilder;

use super::record::Record;
use crate::gomoku::rules::{Board, Colour, Status};

/// Whether a text starts as SGF does. Its first line is enough to tell.
pub(super) fn is_sgf(text: &[u8]) -> bool {
    let after_bracket = text.trim_ascii_start().strip_prefix(b"(").map(<[u8]>::trim_ascii_start);
    after_bracket.is_some_and(|rest| rest.is_empty() || rest.starts_with(b";"))
}

pub(super) fn read(text: &str) -> Result<Vec<Record>, InputError> {
    let mut parser = Parser { rest: text, line: 1 };
    let mut records = Vec::new();
    // Text between games is ignored, as the format says.
    while let Some(start) = parser.rest.find('(') {
        parser.take(start);
        let record = parser.game();
        records.push(record.map_err(|cause| cause.at(format!("line {}", parser.line)))?);
    }

    Ok(records)
}

struct Parser<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Parser<'a> {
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
    fn game(&mut self) -> Result<Record, InputError> {
        let mut builder = RecordBuilder::new(self.line);
        let mut depth = 0_usize;
        let mut is_main_line = true;
        let mut property: Option<String> = None;

        loop {
            self.take_while(char::is_whitespace);
            let next =
                self.rest.chars().next().ok_or("the game has no closing `)`; is it cut short?")?;
            if next.is_ascii_alphabetic() {
                property = Some(identifier(self.take_while(|c| c.is_ascii_alphabetic())));
                continue;
            }
            if next == '['
                && let Some(property) = &property
            {
                let value = self.value()?;
                if is_main_line {
                    builder.apply(property, value.trim())?;
                }
                continue;
            }

            match next {
                ';' => {}
                '(' => depth += 1,
                ')' => {
                    depth -= 1;
                    is_main_line = false;
                }
                _ => return Err(format!("{next:?} has no place here in SGF").into()),
            }
            self.take(1);
            property = None;
            if depth == 0 {
                return builder.finish();
            }
        }
    }

    /// What stands between square brackets, with its escapes.
    fn value(&mut self) -> Result<&'a str, InputError> {
        let mut is_escaped = false;
        let end = self.rest.find(|c| {
            let closes = c == ']' && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            closes
        });
        let end = end.ok_or("a `[` is never closed; is the file cut short?")?;
        Ok(&self.take(end + 1)[1..end])
    }
}

/// In FF\[3\] only the capitals of a name count, so `AddBlack` is `AB`. A name that is short
/// already may be in any case.
fn identifier(name: &str) -> String {
    if name.len() <= 2 {
        name.to_ascii_uppercase()
    } else {
        name.chars().filter(char::is_ascii_uppercase).collect()
    }
}

/// The game as a record of game type 4, which is Gomoku and renju.
pub(crate) fn write(board: &Board, names: [&str; 2]) -> String {
    let [black, white] = names.map(|name| name.replace('\\', "\\\\").replace(']', "\\]"));
    let result = match (board.status(), board.winner()) {
        (Status::Playing, _) => "",
        (Status::Foul, _) => "RE[W+F]",
        (_, Some(Colour::Black)) => "RE[B+]",
        (_, Some(Colour::White)) => "RE[W+]",
        (_, None) => "RE[0]",
    };

    let size = board.size();
    let rule = board.rule().name();
    let player = if board.first_colour() == Colour::White { "PL[W]" } else { "" };
    let mut text = format!(
        "(;FF[4]GM[4]CA[UTF-8]SZ[{size}]RU[{rule}]{player}PB[{black}]PW[{white}]{result}\n"
    );
    let letter = |place: usize| char::from(b'a' + place as u8);
    for (number, point) in board.moves().iter().enumerate() {
        let colour = if board.first_colour().after(number) == Colour::Black { 'B' } else { 'W' };
        text += &format!(";{colour}[{}{}]", letter(point.x()), letter(point.y()));
    }

    text + ")\n"
}
