//! Moves, positions and game records, as people and other programs write them.

pub(super) mod moves;
pub(super) mod position;
mod psq;
pub(super) mod record;
pub(super) mod sgf;

use arena_core::model::{Analysis, InputError, Notation, Position, Value};
use record::Record;

use super::{Board, Colour, Gomoku};

impl Notation for Gomoku {
    const POSITION_KEYS: &[&str] = &["moves"];

    fn analyze(&self, position: &Position) -> Result<Analysis<Board>, InputError> {
        let board = position::read(position, self.size(), self.rule())?;
        let without_winner = if board.is_over() { "draw" } else { "unfinished" };
        let result = board.winner().map_or(without_winner, Colour::name);

        let mut answer = Position::new();
        answer.insert("result".to_owned(), result.into());
        answer.insert("forbidden".to_owned(), board.forbidden().map(moves::point_json).collect());
        Ok(Analysis { answer, state: Ok(board) })
    }

    fn implied_setup(position: &Position) -> Vec<(&'static str, Value)> {
        position::implied_setup(position)
    }

    fn read_records(file: &[u8]) -> Option<Result<Vec<Position>, InputError>> {
        let text = sgf::decode(file).ok()?;
        let records = read_records(&text)?;
        Some(records.map(|records| records.iter().map(position::of_record).collect()))
    }

    fn sgf(&self, board: &Board, names: [&str; 2]) -> Option<String> {
        Some(sgf::write(board, names))
    }
}

/// The games in a text, or `None` if it is neither SGF nor `.psq`. Its first line tells.
pub(super) fn read_records(text: &str) -> Option<Result<Vec<Record>, InputError>> {
    if sgf::is_sgf(text.as_bytes()) {
        Some(sgf::read(text))
    } else if psq::is_header(text.trim_start()) {
        Some(psq::read(text))
    } else {
        None
    }
}
