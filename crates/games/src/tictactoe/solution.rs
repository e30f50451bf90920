//! The game solved by backward induction: each position's value and best moves.

use std::sync::LazyLock;

use super::rules::{Board, Cells, INDICES, Square};

/// The chance 1. It is 9!, so that every division by a number of free squares is exact.
const CERTAIN: u32 = 362_880;

/// What is known of one position.
#[derive(Clone, Copy, Default)]
pub(super) struct Solution {
    /// [`Board::worth`] for the mover, after best play by both sides.
    worth: i32,
    /// The moves that keep the best result: a win, a draw or a loss.
    pub optimal: Cells,
    /// The optimal move that wins most often against random play, and then soonest.
    pub best_against_random: Square,
    /// The chance of a win by those moves against random ones, for the side to move and for the
    /// side that has just moved.
    mover_win_chance: u32,
    other_win_chance: u32,
}

static SOLUTIONS: LazyLock<Vec<Solution>> = LazyLock::new(|| {
    let mut solutions = vec![Solution::default(); INDICES];
    for board in Board::all().into_iter().rev() {
        solutions[board.index()] = solve(board, |square| solutions[board.after(square).index()]);
    }
    solutions
});

impl Solution {
    #[inline]
    pub fn of(board: Board) -> Self {
        SOLUTIONS[board.index()]
    }

    /// The mover's result after best play: 1, 0 or -1.
    pub fn value(self) -> i32 {
        self.worth.signum()
    }
}

fn solve(board: Board, after: impl Fn(Square) -> Solution) -> Solution {
    if board.is_over() {
        let other_win_chance = if board.winner().is_some() { CERTAIN } else { 0 };
        return Solution {
            worth: board.worth(board.mover()),
            other_win_chance,
            ..Solution::default()
        };
    }

    let free = board.free();
    let worth = free.map(|square| -after(square).worth).fold(i32::MIN, i32::max);
    let optimal: Cells = free.filter(|&square| -after(square).value() == worth.signum()).collect();
    let best_against_random =
        optimal.max_by_key(|&square| (after(square).other_win_chance, -after(square).worth));
    let best_against_random = best_against_random.expect("an unfinished game has a move");
    let mover_win_chance = after(best_against_random).other_win_chance;
    let other_win_chance =
        free.map(|square| after(square).mover_win_chance).sum::<u32>() / free.size();
    Solution { worth, optimal, best_against_random, mover_win_chance, other_win_chance }
}
