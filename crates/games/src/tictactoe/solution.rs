//! The game solved: each position's value and best moves.

use std::sync::LazyLock;

use super::board::{Board, Cells, INDICES, Square};

/// The chance 1. It is 9!, so that every division by a number of free cells is exact.
const CERTAIN: u32 = 362_880;

/// What is known of one position.
#[derive(Clone, Copy, Default)]
pub(super) struct Solution {
    /// [`Board::worth`] for the mover, after best play by both sides.
    worth: i32,
    /// The moves that keep the best result: a win, a draw or a loss.
    pub optimal: Cells,
    /// The optimal move that wins most often against random play, and then soonest.
    pub sharpest: Square,
    /// The chance of a win with the sharpest moves against random ones, for the side to move and
    /// for the side that has just moved.
    mover_wins: u32,
    waiter_wins: u32,
}

static SOLUTIONS: LazyLock<Vec<Solution>> = LazyLock::new(|| {
    let mut solutions = vec![Solution::default(); INDICES];
    for board in Board::all().into_iter().rev() {
        solutions[board.index()] = solve(board, |cell| solutions[board.after(cell).index()]);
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
        let waiter_wins = if board.winner().is_some() { CERTAIN } else { 0 };
        return Solution { worth: board.worth(board.mover()), waiter_wins, ..Solution::default() };
    }

    let free = board.free();
    let worth = free.map(|cell| -after(cell).worth).fold(i32::MIN, i32::max);
    let optimal: Cells = free.filter(|&cell| -after(cell).value() == worth.signum()).collect();
    let sharpest = optimal.max_by_key(|&cell| (after(cell).waiter_wins, -after(cell).worth));
    let sharpest = sharpest.expect("an unfinished game has a move");
    let mover_wins = after(sharpest).waiter_wins;
    let waiter_wins = free.map(|cell| after(cell).mover_wins).sum::<u32>() / free.size();
    Solution { worth, optimal, sharpest, mover_wins, waiter_wins }
}
