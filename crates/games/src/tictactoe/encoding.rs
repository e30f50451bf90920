//! Tic-tac-toe as arrays. An action is a cell, row by row from the top left.

use arena_core::model::{Encoding, InputError, Layer, Position, Seat, spread_bits};

use super::board::{Board, Square};
use super::{TicTacToe, read_view};

const CELLS: usize = 9;

impl Encoding for TicTacToe {
    fn layers(&self) -> Vec<Layer> {
        vec![Layer::new("own", 1), Layer::new("other", 1)]
    }

    fn layer_shape(&self) -> Vec<usize> {
        vec![3, 3]
    }

    #[inline]
    fn observe(&self, board: &Board, seat: Seat, observation: &mut [u8]) {
        let [own, other] = [seat, 1 - seat].map(|seat| u128::from(board.marks(seat).bits()));
        spread_bits(own | other << CELLS, &mut observation[..2 * CELLS]);
    }

    fn action_count(&self) -> usize {
        CELLS
    }

    #[inline]
    fn action(&self, _board: &Board, cell: Square) -> usize {
        cell.into()
    }

    #[inline]
    fn action_move(&self, _board: &Board, action: usize) -> Square {
        action as Square
    }

    #[inline]
    fn mask(&self, board: &Board, mask: &mut [u8]) {
        spread_bits(board.free().bits().into(), &mut mask[..CELLS]);
    }

    fn read_view(&self, view: &Position) -> Result<Board, InputError> {
        read_view::read(view).map_err(arena_core::model::InputError::from)
    }

    fn identify(&self, board: &Board, bytes: &mut Vec<u8>) {
        bytes.extend((board.index() as u16).to_le_bytes());
    }
}
