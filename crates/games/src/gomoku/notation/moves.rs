//! Reading moves as people write them: openings files, positions and typed points.

use arena_core::model::{InputError, Json};
use arena_core::text::input::{NOT_UTF8, UNREADABLE};
use arena_core::text::names::to_half_width;
use serde_json::json;

use crate::gomoku::rules::{MAX_POINTS, Point};

pub(crate) const FORMS: &str =
    "write offsets from the centre, as in `0,0, 1,-1`, or points, as in `h8i7`";

/// Reads points such as `h8i7`, or pairs of numbers that count from `origin`.
pub(crate) fn read_moves(text: &str, size: usize, origin: i64) -> Result<Vec<Point>, InputError> {
    let tokens = tokens(text)?;
    let is_lettered = matches!(tokens.first(), Some(Token::Letter(_)));
    let read = |(number, pair): (usize, &[Token])| match *pair {
        [Token::Letter(letter), Token::Number(row)] if is_lettered => {
            lettered_point(number, letter, row, size)
        }
        [Token::Number(x), Token::Number(y)] if !is_lettered => {
            numbered_point(number, x, y, size, origin)
        }
        _ if is_lettered => {
            Err(format!("move {number} is not a letter and a number; {FORMS}").into())
        }
        _ => Err(format!("move {number} is not a pair of numbers; {FORMS}").into()),
    };
    (1..).zip(tokens.chunks(2)).map(read).collect()
}

fn lettered_point(number: usize, letter: char, row: i64, size: usize) -> Result<Point, InputError> {
    let column = letter as i64 - 'a' as i64;
    Point::on_board(column, row - 1, size).ok_or_else(|| {
        let last_letter = char::from(b'a' + size as u8 - 1);
        InputError::new(format!(
            "move {number} ({letter}{row}) is off the board, which runs from a1 to \
             {last_letter}{size}; correct it or set `size`"
        ))
    })
}

fn numbered_point(
    number: usize,
    x: i64,
    y: i64,
    size: usize,
    origin: i64,
) -> Result<Point, InputError> {
    Point::on_board(x + origin, y + origin, size).ok_or_else(|| {
        let from = if origin <= 0 { "the top left" } else { "the centre" };
        let lowest = -origin;
        let highest = size as i64 - 1 - origin;
        InputError::new(format!(
            "move {number} ({x},{y}) is off the board, as numbers count from {from} and \
             run from {lowest} to {highest}; correct it or set `size`"
        ))
    })
}

/// The pairs of numbers that a line starts with, whatever they count from.
pub(crate) fn pairs(line: &str) -> Vec<(i64, i64)> {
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

fn tokens(text: &str) -> Result<Vec<Token>, InputError> {
    // Spreadsheets can write -1 as (1).
    let mut bracketed = text.split('(').skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    if let Some(number) = bracketed.find_map(|inside| inside.parse::<u8>().ok()) {
        return Err(format!("({number}) could be negative; write {number} or -{number}").into());
    }

    let mut chars = text.chars().map(normalise).peekable();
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
            return Err(NOT_UTF8.into());
        } else if !char.is_whitespace() && !",;\"'()[]".contains(char) {
            return Err(format!("{char:?} is no part of a move; {FORMS}").into());
        }

        if tokens.len() > 2 * MAX_POINTS {
            return Err("there are more moves than points; put each opening on its own line".into());
        }
    }

    Ok(tokens)
}

/// Undoes what word processors, Chinese keyboards and joined files do to plain text.
fn normalise(char: char) -> char {
    let char = match char {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{2018}'..='\u{201d}' | '\u{3001}' | '\u{200b}' | '\u{feff}' => ' ',
        _ => to_half_width(char),
    };
    char.to_ascii_lowercase()
}

/// Reads the `moves` of a position: a list of `[x, y]`, or a text such as `h8i7`.
pub(crate) fn read_json_moves(moves: &Json, size: usize) -> Result<Vec<Point>, InputError> {
    let items = match moves {
        Json::Array(items) => items,
        Json::String(text) => return read_moves(text, size, 0),
        _ => return Err("this is not a list; write it as [[7, 7], [8, 6]]".into()),
    };
    let read = |(number, item): (usize, &Json)| {
        let Some((x, y)) = arena_core::model::position::pair(item) else {
            return Err(
                format!("move {number} is not two whole numbers; write it as [7, 7]").into()
            );
        };
        Point::on_board(x, y, size).ok_or_else(|| {
            InputError::new(format!(
                "move {number} ({x},{y}) is off the board, where x and y run from 0 to {}; \
                 correct it or set `size`",
                size - 1
            ))
        })
    };

    (1..).zip(items).map(read).collect()
}

pub(crate) fn point_json(point: Point) -> Json {
    json!([point.x(), point.y()])
}
