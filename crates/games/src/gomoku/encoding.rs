//! Gomoku as arrays. An action is a point, row by row from the top left.

use arena_core::model::{Encoding, Game, InputError, Layer, Notation, Position, Seat, spread_bits};

use super::Gomoku;
use super::board::Board;
use super::point::Point;
use super::stones::Colour;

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
                observation[3 * area + self.action(board, point)] = 1;
            }
        }
    }

    #[inline]
    fn action_count(&self) -> usize {
        self.size() * self.size()
    }

    #[inline]
    fn action(&self, _board: &Board, point: Point) -> usize {
        point.y() * self.size() + point.x()
    }

    #[inline]
    fn action_move(&self, _board: &Board, action: usize) -> Point {
        Point::new(action % self.size(), action / self.size())
    }

    #[inline]
    fn mask(&self, board: &Board, mask: &mut [u8]) {
        for (y, row) in mask.chunks_exact_mut(self.size()).enumerate() {
            let [black, white] = Colour::BOTH.map(|colour| board.stones().across(y, colour));
            spread_bits((!(black | white)).into(), row);
        }
    }

    fn read_view(&self, view: &Position) -> Result<Board, InputError> {
        self.analyze(view)?.state
    }

    fn identify(&self, board: &Board, bytes: &mut Vec<u8>) {
        bytes.push(self.turn(board).is_some().into());
        for colour in Colour::BOTH {
            bytes.extend(
                (0..self.size()).flat_map(|y| board.stones().across(y, colour).to_le_bytes()),
            );
        }
    }
}
