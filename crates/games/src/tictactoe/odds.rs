//! A player's exact chances, summed over every line of play.

use arena_core::model::Seat;

use super::board::{Board, Cells};
use super::solution::Solution;

/// The chance 1. Each factor is the least multiple of every number of moves that one ply can offer,
/// so that every division is exact.
const CERTAIN: u64 = 2520 * 840 * 420 * 60 * 60 * 12 * 6 * 2;

/// An opponent whose every choice has a known chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rival {
    /// Uniform among the free cells.
    Random,
    /// Uniform among the optimal moves.
    Perfect,
}

impl Rival {
    /// The name of the agent that plays this way.
    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Perfect => "perfect",
        }
    }

    pub(super) fn moves(self, board: Board) -> Cells {
        match self {
            Self::Random => board.free(),
            Self::Perfect => Solution::of(board).optimal,
        }
    }
}

/// The chances of each result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Odds {
    pub win: f64,
    pub draw: f64,
    pub loss: f64,
}

impl Odds {
    /// The chances of a player in `seat` who picks uniformly among the cells that `moves` gives.
    pub(super) fn of(moves: impl Fn(Board) -> Cells, seat: Seat, rival: Rival) -> Self {
        let mut win = 0;
        let mut draw = 0;
        let mut loss = 0;
        let mut lines = vec![(Board::default(), CERTAIN)];
        while let Some((board, chance)) = lines.pop() {
            match board.winner() {
                Some(winner) if winner == seat => win += chance,
                Some(_) => loss += chance,
                None if board.is_over() => draw += chance,
                None => {
                    let moves =
                        if board.mover() == seat { moves(board) } else { rival.moves(board) };
                    let chance = chance / u64::from(moves.size());
                    lines.extend(moves.map(|cell| (board.after(cell), chance)));
                }
            }
        }

        let [win, draw, loss] = [win, draw, loss].map(|chance| chance as f64 / CERTAIN as f64);
        Self { win, draw, loss }
    }
}
