//! Reading moves as people write them: openings files, positions and typed points.

use arena_core::model::Json;
use arena_core::text::input::{NOT_UTF8, UNREADABLE};

use super::{MAX_POINTS, Point};

pub(super) const FORMS: &str =
    "write offsets from the centre, as in `0,0, 1,-1`, or points, as in `h8i7`";

/// Reads points such as `h8i7`, or pairs of numbers that count from `origin`.
pub(super) fn read_moves(text: &str, size: usize, origin: i64) -> Result<Vec<Point>, String> {
    let tokens = tokens(text)?;
    let lettered = matches!(tokens.first(), Some(Token::Letter(_)));
    let last = size as i64 - 1;
    let read = |(number, pair): (usize, &[Token])| match *pair {
        [Token::Letter(letter), Token::Number(row)] if lettered => {
            let column = letter as i64 - 'a' as i64;
            Point::on_board(column, row - 1, size).ok_or_else(|| {
                let corner = char::from(b'a' + last as u8);
                format!(
                    "move {number} ({letter}{row}) is off the board, which runs from a1 to \
                     {corner}{size}; correct it or set `size`"
                )
            })
        }
        [Token::Number(x), Token::Number(y)] if !lettered => {
            Point::on_board(x + origin, y + origin, size).ok_or_else(|| {
                let from = if origin <= 0 { "the top left" } else { "the centre" };
                format!(
                    "move {number} ({x},{y}) is off the board, as numbers count from {from} and \
                     run from {} to {}; correct it or set `size`",
                    -origin,
                    last - origin
                )
            })
        }
        _ if lettered => Err(format!("move {number} is not a letter and a number; {FORMS}")),
        _ => Err(format!("move {number} is not a pair of numbers; {FORMS}")),
    };
    (1..).zip(tokens.chunks(2)).map(read).collect()
}

/// The pairs of numbers that a line starts with, whatever they count from.
pub(super) fn pairs(line: &str) -> Vec<(i64, i64)> {
    let pair = |tokens: &[Token]| match *tokens {
        [Token::Number(x), Token::Number(y)] => Some((x, y)),
        _ => None,
    };
    tokens(line).unwrap_or_default().chunks(2).map_while(pair).collect()
}

#[derive(Clone, Copy)]
enum Token {
    Letter(char),
    Number(i64),
}

fn tokens(text: &str) -> Result<Vec<Token>, String> {
    // Spreadsheets can write -1 as (1).
    let mut bracketed = text.split('(').skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    if let Some(number) = bracketed.find_map(|inside| inside.parse::<u8>().ok()) {
        return Err(format!("({number}) could be negative; write {number} or -{number}"));
    }

    let mut chars = text.chars().map(plain).peekable();
    let mut tokens = Vec::new();
    while let Some(char) = chars.next() {
        let signed = matches!(char, '-' | '+') && chars.peek().is_some_and(char::is_ascii_digit);
        if char.is_ascii_lowercase() {
            tokens.push(Token::Letter(char));
        } else if signed || char.is_ascii_digit() {
            let mut digits = String::from(char);
            digits.extend(std::iter::from_fn(|| chars.next_if(char::is_ascii_digit)).take(12));
            let number = digits.parse::<i32>();
            let number = number.map_err(|_| format!("{digits} is too large; {FORMS}"))?;
            tokens.push(Token::Number(number.into()));
        } else if char == UNREADABLE {
            return Err(NOT_UTF8.to_owned());
        } else if !char.is_whitespace() && !",;\"'()[]".contains(char) {
            return Err(format!("{char:?} is no part of a move; {FORMS}"));
        }

        if tokens.len() > 2 * MAX_POINTS {
            return Err("there are more moves than points; put each opening on its own line".into());
        }
    }

    Ok(tokens)
}

/// Undoes what word processors, Chinese keyboards and joined files do to plain text.
fn plain(char: char) -> char {
    let char = match char {
        '\u{ff01}'..='\u{ff5e}' => char::from((char as u32 - 0xfee0) as u8),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{2018}'..='\u{201d}' | '\u{3001}' | '\u{200b}' | '\u{feff}' => ' ',
        _ => char,
    };
    char.to_ascii_lowercase()
}

/// Reads the `moves` of a position: a list of `[x, y]`, or a text such as `h8i7`.
pub(super) fn read_json_moves(moves: &Json, size: usize) -> Result<Vec<Point>, String> {
    let items = match moves {
        Json::Array(items) => items,
        Json::String(text) => return read_moves(text, size, 0),
        _ => return Err("this is not a list; write it as [[7, 7], [8, 6]]".to_owned()),
    };
    let read = |(number, item): (usize, &Json)| {
        let Some((x, y)) = arena_core::model::position::pair(item) else {
            return Err(format!("move {number} is not two whole numbers; write it as [7, 7]"));
        };
        Point::on_board(x, y, size).ok_or_else(|| {
            format!(
                "move {number} ({x},{y}) is off the board, where x and y run from 0 to {}; \
                 correct it or set `size`",
                size - 1
            )
        })
    };

    (1..).zip(items).map(read).collect()
}
