//! The board as a picture, and the square that a person points at.

use arena_core::model::{
    Controls, Drawable, Frame, Gesture, Ink, InputError, Legend, MoveWords, Picture, Seat, Shape,
    Tile,
};

use super::TicTacToe;
use super::notation::free_square;
use super::rules::{Board, MARKS, Square};

/// The marks of seats 0 and 1.
const TILES: [Tile; 2] =
    [Tile::new(MARKS[0], Shape::Cross, Ink::Red), Tile::new(MARKS[1], Shape::Ring, Ink::Blue)];

impl Drawable for TicTacToe {
    const CONTROLS: Controls = Controls::Cursor;

    const LEGEND: Legend =
        Legend { seats: &[(TILES[0], "first"), (TILES[1], "second")], ..Legend::NONE };

    fn frame(&self, board: &Board, _viewer: Option<Seat>) -> Frame {
        let tile = |square| match board.owner(square) {
            Some(seat) => TILES[seat],
            None => Tile::new('.', Shape::Square, Ink::Grey),
        };
        let caption = match board.winner() {
            Some(seat) => format!("{} wins", MARKS[seat]),
            None if board.is_over() => "Draw".to_owned(),
            None => format!("{} to move", MARKS[board.mover()]),
        };
        Frame { caption, picture: Picture::Grid { width: 3, tiles: (0..9).map(tile).collect() } }
    }

    fn place_of_move(&self, _board: &Board, square: Square) -> Option<usize> {
        Some(square.into())
    }

    fn describe_move(&self, _board: &Board, seat: Seat, square: Square) -> MoveWords {
        let kind = match square {
            4 => "centre",
            0 | 2 | 6 | 8 => "corner",
            _ => "edge",
        };
        let name = format!("the {kind} at {},{}", square % 3, square / 3);
        MoveWords { sentence: format!("{} took {name}", MARKS[seat]), name }
    }

    fn read_gesture(&self, board: &Board, gesture: Gesture) -> Result<Square, InputError> {
        match gesture {
            Gesture::Point { x, y } => free_square(*board, x as i64, y as i64),
            _ => Err("name a square by its column and row, from 0 0 to 2 2".into()),
        }
    }
}
