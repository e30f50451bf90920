//! The engine behind `expert`: alpha-beta search with a small neural network.
//!
//! - [`board`] keeps, for every free point, the threats that a stone of either colour would make.
//! - [`network`] evaluates a position and gives each move a probability. Like a chess engine's
//!   NNUE, it is quantised and is updated move by move.
//! - [`search`] first looks for a win by forcing moves (threat-space search). Then it runs
//!   principal variation search with iterative deepening, in which unlikely moves get less depth.

pub(super) mod board;
pub(super) mod move_picker;
pub(super) mod network;
pub(super) mod search;
#[cfg(test)]
mod tests;
pub(super) mod weights;

use board::SearchBoard;
use network::Accumulator;
pub(super) use network::Network;
use search::Search;
pub(super) use search::{Limits, SearchResult, TranspositionTable};
pub(super) use weights::Weights;

use super::{Board, Rule};

/// What lasts from one move of a game to the next.
pub(super) struct Engine {
    board: SearchBoard,
    accumulator: Accumulator,
    table: TranspositionTable,
}

impl Engine {
    /// An engine for searches of about `nodes` nodes. It must always be given the same network.
    pub fn new(size: usize, rule: Rule, nodes: u64) -> Self {
        Self {
            board: SearchBoard::new(size, rule),
            accumulator: Accumulator::new(),
            table: TranspositionTable::new(nodes),
        }
    }

    /// Forgets the previous game.
    pub fn reset(&mut self) {
        self.table.clear();
    }

    /// Sets up a position, and gives its threats.
    pub fn set_position(&mut self, board: &Board) -> &SearchBoard {
        // Hashes do not hold the side to move, which follows from the stones within one game.
        if self.board.first_colour() != board.first_colour() {
            self.accumulator = Accumulator::new();
            self.table.clear();
        }
        self.board.sync_with(board);
        &self.board
    }

    /// Searches an unfinished position.
    pub fn search(&mut self, board: &Board, network: &Network, limits: Limits) -> SearchResult {
        self.set_position(board);
        Search::new(&mut self.board, &mut self.accumulator, &mut self.table, network, limits).run()
    }
}
