//! Gomoku as arrays. An action is a point, row by row from the top left.

use arena_core::model::{Encoding, InputError, Layer, Position, Seat, spread_bits};

use super::rules::{Board, Colour, Point};
use super::{Gomoku, notation};

impl Encoding for Gomoku {
    fn layers(&self) -> Vec<Layer> {
        ["own", "other", "plays_black", "forbidden"].map(|name| Layer::new(name, 1)).into()
    }

    fn layer_shape(&self) -> Vec<usize> {
        vec![self.size(); 2]
    }

    #[inline]
    fn observe(&self, board: &Board, seat: Seat, observation: &mut [u8]) {
        let size = self.size();
        let area = self.action_count();
        let own = Colour::BOTH[seat];
        for (colour, layer) in [own, own.other()].into_iter().zip(observation.chunks_mut(area)) {
            for (y, row) in layer.chunks_exact_mut(size).enumerate() {
                spread_bits(board.stones().across(y, colour).into(), row);
            }
        }

        if own == Colour::Black {
            observation[2 * area..3 * area].fill(1);
        }
        if self.rule().restricts(board.to_move()) {
            for point in board.forbidden() {
                observation[3 * area + self.row_major_index(point)] = 1;
            }
        }
    }

    #[inline]
    fn action_count(&self) -> usize {
        self.size() * self.size()
    }

    #[inline]
    fn action(&self, _board: &Board, point: Point) -> usize {
        self.row_major_index(point)
    }

    #[inline]
    fn action_move(&self, _board: &Board, action: usize) -> Point {
        Point::new(action % self.size(), action / self.size())
    }

    #[inline]
    fn mask(&self, board: &Board, mask: &mut [u8]) {
        for (y, row) in mask.chunks_exact_mut(self.size()).enumerate() {
            let black = board.stones().across(y, Colour::Black);
            let white = board.stones().across(y, Colour::White);
            spread_bits((!(black | white)).into(), row);
        }
    }

    fn read_view(&self, view: &Position) -> Result<Board, InputError> {
        notation::position::read(view, self.size(), self.rule())
    }

    fn identify(&self, board: &Board, bytes: &mut Vec<u8>) {
        bytes.push(u8::from(!board.is_over()) + 2 * board.first_colour() as u8);
        for colour in Colour::BOTH {
            bytes.extend(
                (0..self.size()).flat_map(|y| board.stones().across(y, colour).to_le_bytes()),
            );
        }
    }
}
