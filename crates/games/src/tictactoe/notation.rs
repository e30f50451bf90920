//! Positions as JSON: a list of moves, or the rows of a board.

use arena_core::model::position::{field, pair};
use arena_core::model::{Analysis, Game, InputError, Json, Notation, Position};

use super::TicTacToe;
use super::rules::{Board, MARKS, Square, square_at};

impl Notation for TicTacToe {
    fn analyze(&self, position: &Position) -> Result<Analysis<Board>, InputError> {
        let board = match field(position, "moves") {
            None if field(position, "board").is_some() => read_board(position)?,
            moves => read_moves(moves)?,
        };
        let result = match board.winner() {
            Some(seat) => ["x", "o"][seat],
            None if board.is_over() => "draw",
            None => "unfinished",
        };

        let legal = board.free().filter(|&square| self.is_legal(&board, square));
        let mut answer = Position::new();
        answer.insert("result".to_owned(), result.into());
        answer.insert("legal".to_owned(), legal.map(|square| self.move_json(square)).collect());
        Ok(Analysis { answer, state: Ok(board) })
    }
}

fn read_moves(moves: Option<&Json>) -> Result<Board, InputError> {
    let moves = moves.and_then(Json::as_array).ok_or(
        "`moves` must be a list of [x, y] squares, such as {\"moves\": [[1, 1], [0, 2]]}, or [] for \
         the empty board",
    )?;

    let mut board = Board::default();
    for (number, mv) in (1..).zip(moves) {
        let square =
            read_move(board, mv).map_err(|cause| cause.at(format!("`moves`, move {number}")))?;
        board = board.after(square);
    }
    Ok(board)
}

fn read_move(board: Board, mv: &Json) -> Result<Square, InputError> {
    if board.is_over() {
        return Err("the game is already over; remove it".into());
    }
    let (x, y) = pair(mv).ok_or("write it as [x, y], with whole numbers from 0 to 2")?;
    free_square(board, x, y)
}

/// The square in column `x` and row `y`, which must be free.
pub(super) fn free_square(board: Board, x: i64, y: i64) -> Result<Square, InputError> {
    let Some(square) = square_at(x, y) else {
        return Err(format!("[{x}, {y}] is off the board; x and y run from 0 to 2").into());
    };
    match board.owner(square) {
        Some(seat) => {
            Err(format!("[{x}, {y}] is taken by {}; choose a free square", MARKS[seat]).into())
        }
        None => Ok(square),
    }
}

/// Reads the `board` of the view that outside agents get.
pub(super) fn read_board(view: &Position) -> Result<Board, InputError> {
    let rows = field(view, "board").and_then(Json::as_array).map_or(&[][..], Vec::as_slice);
    let full_rows = rows.iter().filter_map(Json::as_str).filter(|row| row.len() == 3);
    let marks: Vec<char> = full_rows.flat_map(str::chars).collect();
    let is_known = |mark: &char| *mark == '.' || MARKS.contains(mark);
    if rows.len() != 3 || marks.len() != 9 || !marks.iter().all(is_known) {
        return Err(r#"`board` must be three rows, such as ["X..", ".O.", "..."]"#.into());
    }

    play_marks(&marks).ok_or_else(|| {
        "no game reaches this `board`: X moves first, and a line of three ends the game".into()
    })
}

/// Plays nine marks or dots in turns, if a game can lead to them.
fn play_marks(marks: &[char]) -> Option<Board> {
    let squares_of = |mark: char| (0..9).filter(move |&square| marks[usize::from(square)] == mark);
    let mut unplayed = MARKS.map(squares_of);
    let count = marks.iter().filter(|&&mark| mark != '.').count();

    let mut board = Board::default();
    for number in 1..=count {
        // The order is made up, so only a line of the side that did not move last is too early.
        if number == count && board.winner().is_some() {
            return None;
        }
        board = board.after(unplayed[board.mover()].next()?);
    }
    Some(board)
}
