//! Positions as JSON: a list of moves, a game record, or a diagram.

use arena_core::model::position::field;
use arena_core::model::{InputError, Json, Position, Value};
use serde_json::json;

use super::moves::{point_json, read_json_moves};
use super::read_records;
use super::record::Record;
use crate::gomoku::rules::{Board, Colour, Point, Rule, Sequence};

/// The key of a record's rule, if that is not known. Unlike `rule`, it gives way to a flag.
const UNKNOWN_RULE: &str = "ru";

/// The view that outside agents get.
pub(crate) fn write(board: &Board) -> Json {
    let glyph = |x, y| match board.stones().at(Point::new(x, y)) {
        Some(Colour::Black) => 'x',
        Some(Colour::White) => 'o',
        None => '.',
    };
    let row = |y| (0..board.size()).map(|x| glyph(x, y)).collect::<String>();

    json!({
        "size": board.size(),
        "rule": board.rule().name(),
        "to_move": board.to_move().name(),
        "moves": Json::from_iter(board.moves().iter().copied().map(point_json)),
        "board": Json::from_iter((0..board.size()).map(row)),
        "forbidden": Json::from_iter(board.forbidden().map(point_json)),
    })
}

pub(crate) fn read(position: &Position, size: usize, rule: Rule) -> Result<Board, InputError> {
    let to_move = field(position, "to_move").map(read_colour).transpose()?;
    if let Some((key, moves)) = moves_field(position) {
        return read_sequence(moves, size, to_move)
            .and_then(|sequence| Board::from_sequence(size, rule, &sequence))
            .map_err(|cause| cause.at(format!("`{key}`")));
    }

    let missing = "`moves` is missing; write it as {\"moves\": [[7, 7], [8, 6]]}";
    let rows = field(position, "board").ok_or(missing)?;
    read_diagram(rows, size, to_move)
        .and_then(|stones| Board::from_stones(size, rule, &stones))
        .map_err(|cause| cause.at("`board`"))
}

/// What a record or a diagram says of the set-up. An unknown rule is passed on for the set-up to
/// refuse, unless the user gives another.
pub(super) fn implied_setup(position: &Position) -> Vec<(&'static str, Value)> {
    let Some((_, moves)) = moves_field(position) else {
        return match field(position, "board").and_then(Json::as_array) {
            Some(rows) => vec![("size", Value::Int(rows.len() as i64))],
            None => Vec::new(),
        };
    };

    let record = single_record(moves).and_then(Result::ok);
    let mut setup = record.as_ref().map(Record::setup).unwrap_or_default();
    let unknown_rule = match &record {
        Some(record) => record.unknown_rule(),
        None => position.get(UNKNOWN_RULE).and_then(Json::as_str),
    };
    if let Some(name) = unknown_rule
        && field(position, "rule").is_none()
    {
        setup.push(("rule", name.into()));
    }
    setup
}

/// The last position of a game.
pub(super) fn of_record(record: &Record) -> Position {
    let mut position = Position::new();
    for (key, value) in record.setup() {
        position.insert(key.to_owned(), json!(value));
    }
    if let Some(name) = record.unknown_rule() {
        position.insert(UNKNOWN_RULE.to_owned(), name.into());
    }
    let moves = record.sequence.moves.iter().copied().map(point_json).collect();
    position.insert("moves".to_owned(), moves);
    position.insert("to_move".to_owned(), record.sequence.to_move().name().into());
    position
}

fn moves_field(position: &Position) -> Option<(&'static str, &Json)> {
    ["moves", "sgf", "psq"].into_iter().find_map(|key| Some((key, field(position, key)?)))
}

fn read_colour(json: &Json) -> Result<Colour, InputError> {
    match json.as_str().map(str::to_ascii_lowercase).as_deref() {
        Some("black" | "b" | "x") => Ok(Colour::Black),
        Some("white" | "w" | "o") => Ok(Colour::White),
        _ => Err("`to_move` must be \"black\" or \"white\"".into()),
    }
}

/// A record says itself who is to move.
fn read_sequence(
    moves: &Json,
    size: usize,
    to_move: Option<Colour>,
) -> Result<Sequence, InputError> {
    match single_record(moves) {
        Some(record) => record?.into_sequence(size),
        None => Ok(Sequence::ending_with(read_json_moves(moves, size)?, to_move)),
    }
}

/// The game in `moves`, if that is the text of a record.
fn single_record(moves: &Json) -> Option<Result<Record, InputError>> {
    let only = |records: Vec<Record>| match <[Record; 1]>::try_from(records) {
        Ok([record]) => Ok(record),
        Err(all) => Err(format!("it holds {} games; give one a line", all.len()).into()),
    };
    Some(read_records(moves.as_str()?)?.and_then(only))
}

/// The stones in rows such as `..xo.`.
fn read_diagram(rows: &Json, size: usize, to_move: Option<Colour>) -> Result<Sequence, InputError> {
    let malformed =
        || format!("it must be {size} rows of {size} signs: x for black, o for white, or .");
    let rows = rows.as_array().filter(|rows| rows.len() == size).ok_or_else(malformed)?;

    let mut black = Vec::new();
    let mut white = Vec::new();
    for (y, row) in rows.iter().enumerate() {
        let row = row.as_str().filter(|row| row.len() == size).ok_or_else(malformed)?;
        for (x, sign) in row.bytes().enumerate() {
            match sign.to_ascii_lowercase() {
                b'x' => black.push(Point::new(x, y)),
                b'o' => white.push(Point::new(x, y)),
                b'.' => {}
                _ => return Err(malformed().into()),
            }
        }
    }

    Sequence::of_stones(&black, &white, to_move).ok_or_else(|| {
        let order = to_move
            .map_or("black first".to_owned(), |colour| format!("and {} is to move", colour.name()));
        InputError::new(format!(
            "it has {} black and {} white stones, but the colours take turns, {order}",
            black.len(),
            white.len()
        ))
    })
}
