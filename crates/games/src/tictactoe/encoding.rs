//! Tic-tac-toe as arrays. An action is a square, row by row from the top left.

use arena_core::model::{Encoding, InputError, Layer, Position, Seat, spread_bits};

use super::rules::{Board, Square};
use super::{TicTacToe, notation};

const SQUARES: usize = 9;

impl Encoding for TicTacToe {
    fn layers(&self) -> Vec<Layer> {
        vec![Layer::new("own", 1), Layer::new("other", 1)]
    }

    fn layer_shape(&self) -> Vec<usize> {
        vec![3, 3]
    }

    #[inline]
    fn observe(&self, board: &Board, seat: Seat, observation: &mut [u8]) {
        let own = u128::from(board.marks(seat).bits());
        let other = u128::from(board.marks(1 - seat).bits());
        spread_bits(own | other << SQUARES, &mut observation[..2 * SQUARES]);
    }

    fn action_count(&self) -> usize {
        SQUARES
    }

    #[inline]
    fn action(&self, _board: &Board, square: Square) -> usize {
        square.into()
    }

    #[inline]
    fn action_move(&self, _board: &Board, action: usize) -> Square {
        action as Square
    }

    #[inline]
    fn mask(&self, board: &Board, mask: &mut [u8]) {
        spread_bits(board.free().bits().into(), &mut mask[..SQUARES]);
    }

    fn read_view(&self, view: &Position) -> Result<Board, InputError> {
        notation::read_board(view)
    }

    fn identify(&self, board: &Board, bytes: &mut Vec<u8>) {
        bytes.extend((board.index() as u16).to_le_bytes());
    }
}
