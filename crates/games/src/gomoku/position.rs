//! Positions for `arena analyze`: a list of moves, a game record, or a diagram.

use arena_core::model::position::field;
use arena_core::model::{Json, Position, Value};
use serde_json::json;

use super::records::{self, Record};
use super::{Board, Colour, Gomoku, Point, notation};

pub(super) fn read(game: &Gomoku, position: &Position) -> Result<Board, String> {
    let size = game.size();
    let rule = game.rule();
    let Some((key, moves)) = moves(position) else {
        let missing = "`moves` is missing; write it as {\"moves\": [[7, 7], [8, 6]]}";
        let stones = diagram(field(position, "board").ok_or(missing)?, size);
        let board = stones.and_then(|stones| Board::from_stones(size, rule, &stones));
        return board.map_err(|cause| format!("`board`: {cause}"));
    };

    let moves = match record(moves) {
        Some(record) => record.and_then(|record| Ok(record.moves_on(size)?.to_vec())),
        None => notation::read_json_moves(moves, size),
    };
    let board = moves.and_then(|moves| Board::from_moves(size, rule, &moves));
    board.map_err(|cause| format!("`{key}`: {cause}"))
}

/// What a record or a diagram says of the set-up.
pub(super) fn implied_setup(position: &Position) -> Vec<(&'static str, Value)> {
    match (moves(position), field(position, "board").and_then(Json::as_array)) {
        (Some((_, moves)), _) => {
            record(moves).into_iter().flatten().flat_map(|r| r.setup()).collect()
        }
        (None, Some(rows)) => vec![("size", Value::Int(rows.len() as i64))],
        (None, None) => Vec::new(),
    }
}

/// The last position of each game in a file, if it is a file of records.
pub(super) fn of_records(text: &str) -> Option<Result<Vec<Position>, String>> {
    let position = |record: &Record| {
        let moves = record.moves().iter().map(|point| json!([point.x(), point.y()])).collect();
        let setup = record.setup().into_iter().map(|(key, value)| (key.to_owned(), json!(value)));
        setup.chain([("moves".to_owned(), moves)]).collect()
    };
    Some(records::read(text)?.map(|records| records.iter().map(position).collect()))
}

fn moves(position: &Position) -> Option<(&'static str, &Json)> {
    ["moves", "sgf", "psq"].into_iter().find_map(|key| Some((key, field(position, key)?)))
}

fn record(moves: &Json) -> Option<Result<Record, String>> {
    let only = |records: Vec<Record>| match <[Record; 1]>::try_from(records) {
        Ok([record]) => Ok(record),
        Err(all) => Err(format!("it holds {} games; give one a line", all.len())),
    };
    Some(records::read(moves.as_str()?)?.and_then(only))
}

/// The stones of each colour in rows such as `..xo.`.
fn diagram(rows: &Json, size: usize) -> Result<[Vec<Point>; 2], String> {
    let wrong =
        || format!("it must be {size} rows of {size} signs: x for black, o for white, or .");
    let rows = rows.as_array().filter(|rows| rows.len() == size).ok_or_else(wrong)?;

    let mut stones = [Vec::new(), Vec::new()];
    for (y, row) in rows.iter().enumerate() {
        let row = row.as_str().filter(|row| row.len() == size).ok_or_else(wrong)?;
        for (x, sign) in row.bytes().enumerate() {
            match sign.to_ascii_lowercase() {
                b'x' => stones[Colour::Black as usize].push(Point::new(x, y)),
                b'o' => stones[Colour::White as usize].push(Point::new(x, y)),
                b'.' => {}
                _ => return Err(wrong()),
            }
        }
    }

    Ok(stones)
}
