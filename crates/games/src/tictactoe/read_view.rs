//! A board from the view that outside agents get.

use arena_core::model::position::field;
use arena_core::model::{Json, Position};

use super::board::{Board, MARKS, Square};

pub(super) fn read(view: &Position) -> Result<Board, String> {
    let rows = field(view, "board").and_then(Json::as_array).map_or(&[][..], Vec::as_slice);
    let full_rows = rows.iter().filter_map(Json::as_str).filter(|row| row.len() == 3);
    let cells: Vec<char> = full_rows.flat_map(str::chars).collect();
    let is_known = |cell: &char| *cell == '.' || MARKS.contains(cell);
    if rows.len() != 3 || cells.len() != 9 || !cells.iter().all(is_known) {
        return Err(r#"`board` must be three rows, such as ["X..", ".O.", "..."]"#.to_owned());
    }

    let marked = |mark: char| -> Vec<Square> {
        (0..9).filter(|&cell| cells[usize::from(cell)] == mark).collect()
    };
    let marks = MARKS.map(marked);
    let count = marks[0].len() + marks[1].len();
    let fill = |board: Board, turn: usize| Some(board.after(*marks[turn % 2].get(turn / 2)?));

    // Only the last mark is in doubt: the one before it must not have won.
    let before_last = (0..count.saturating_sub(1)).try_fold(Board::default(), fill);
    let is_late = before_last.is_some_and(|board| board.winner().is_some());
    (0..count).try_fold(Board::default(), fill).filter(|_| !is_late).ok_or_else(|| {
        "no game reaches this `board`: X moves first, and a line of three ends the game".to_owned()
    })
}
