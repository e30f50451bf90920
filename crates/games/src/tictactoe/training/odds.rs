//! A player's exact chances, summed over every line of play.

use arena_core::model::Seat;

use crate::tictactoe::rules::{Board, Cells};
use crate::tictactoe::solution::Solution;

/// The chance 1. Each factor is the least multiple of every number of moves that one ply can offer,
/// so that every division is exact.
const CERTAIN: u64 = 2520 * 840 * 420 * 60 * 60 * 12 * 6 * 2;

/// An opponent whose every choice has a known chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Opponent {
    /// Uniform among the free squares.
    Random,
    /// Uniform among the optimal moves.
    Perfect,
}

impl Opponent {
    /// The name of the agent that plays this way.
    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Perfect => "perfect",
        }
    }

    pub(crate) fn moves(self, board: Board) -> Cells {
        match self {
            Self::Random => board.free(),
            Self::Perfect => Solution::of(board).optimal,
        }
    }
}

/// The chances of each result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Odds {
    pub win: f64,
    pub draw: f64,
    pub loss: f64,
}

impl Odds {
    /// The chances of a player in `seat` who picks uniformly among the squares that `moves` gives.
    pub(crate) fn of(moves: impl Fn(Board) -> Cells, seat: Seat, opponent: Opponent) -> Self {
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
                        if board.mover() == seat { moves(board) } else { opponent.moves(board) };
                    let chance = chance / u64::from(moves.size());
                    lines.extend(moves.map(|square| (board.after(square), chance)));
                }
            }
        }

        let fraction = |chance: u64| chance as f64 / CERTAIN as f64;
        Self { win: fraction(win), draw: fraction(draw), loss: fraction(loss) }
    }
}
