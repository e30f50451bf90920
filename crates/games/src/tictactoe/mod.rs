//! Tic-tac-toe. X holds seat 0 and moves first; three marks in a line win. It has no set-up.

mod agents;
mod drawing;
mod encoding;
mod learning;
mod notation;
mod rules;
mod solution;
mod terms;
#[cfg(test)]
mod tests;
mod training;

use arena_core::model::{
    DealCycle, Defined, Definition, Game, Json, Outcome, Rng, Scoring, Seat, Side, position,
};
use rules::MARKS;
pub use rules::{Board, Cells, Square};
use serde_json::json;

/// The rules.
pub struct TicTacToe;

impl Defined for TicTacToe {
    fn definition() -> Definition<Self> {
        let scoring = Scoring::for_points(["first", "second"]);
        Definition::new("tictactoe", "Three in a row on a 3x3 board", scoring, |_| Ok(Self))
            .agents(agents::all())
            .with_drawing()
            .with_notation()
            .with_encoding()
            .with_terms()
            .deal_cycle(|_| Some(DealCycle::SINGLE))
            .random_outcome(|game, board, rng| Some(game.outcome(&board.random_end(rng))))
    }
}

impl Game for TicTacToe {
    type State = Board;
    type View<'a> = &'a Board;
    type Move = Square;

    fn seats(&self) -> usize {
        2
    }

    #[inline]
    fn start(&self, _deal: u64, _world: &mut Rng) -> Board {
        Board::default()
    }

    #[inline]
    fn turn(&self, board: &Board) -> Option<Seat> {
        (!board.is_over()).then_some(board.mover())
    }

    #[inline]
    fn view<'a>(&'a self, board: &'a Board, _seat: Seat) -> &'a Board {
        board
    }

    fn legal_moves(&self, board: &Board, moves: &mut Vec<Square>) {
        if !board.is_over() {
            moves.extend(board.free());
        }
    }

    #[inline]
    fn is_legal(&self, board: &Board, square: Square) -> bool {
        !board.is_over() && board.free().contains(square)
    }

    #[inline]
    fn random_move(&self, board: &Board, rng: &mut Rng) -> Square {
        board.random_square(rng)
    }

    #[inline]
    fn play(&self, board: &mut Board, square: Square, _world: &mut Rng) {
        *board = board.after(square);
    }

    #[inline]
    fn outcome(&self, board: &Board) -> Outcome {
        Outcome::duel(board.winner().map(Side::of), board.steps())
    }

    fn move_code(&self, square: Square) -> u64 {
        square.into()
    }

    fn move_json(&self, square: Square) -> Json {
        json!([square % 3, square / 3])
    }

    #[inline]
    fn read_move(&self, _board: &Board, json: &Json) -> Option<Square> {
        let (x, y) = position::pair(json)?;
        rules::square_at(x, y)
    }

    fn view_json(&self, board: &Board) -> Json {
        let marks = board.to_string();
        json!({ "board": [marks[..3], marks[3..6], marks[6..]], "to_move": MARKS[board.mover()] })
    }
}
