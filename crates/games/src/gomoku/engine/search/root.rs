//! Choosing a move: a threat-space search, then iterative deepening with aspiration windows.

use std::iter::from_fn;

use super::pvs::{LIKELY_WIN, PLY, Window};
use super::{BestMove, PROVEN_WIN, Search, WIN};
use crate::gomoku::Point;
use crate::gomoku::engine::board::Threat;
use crate::gomoku::engine::move_picker::{BIT, MovePicker};

const MAX_ITERATIONS: i32 = 64;
/// The depth that each iteration adds, in the main search and in the threat-space search.
const DEPTH_STEP: i32 = PLY * 5 / 4;
const VCT_DEPTH_STEP: i32 = 2 * BIT;
/// The limits are divided by this for the threat-space search.
const VCT_DIVISOR: u32 = 20;
/// The same for a search that only refines the value: of a forced block, or after a proof.
const REFINEMENT_DIVISOR: u32 = 10;
/// How far the first window of an iteration reaches to each side of the last value.
const ASPIRATION_MARGIN: i32 = 33;

impl Search<'_> {
    /// The move to play, and the value of the root.
    pub(super) fn search_root(&mut self) -> BestMove {
        let mover = self.board.to_move();
        if let Some(five) = self.board.find(mover, Threat::Five) {
            return BestMove { value: self.win_in(1), point: five };
        }
        let must_block = self.forced_block().is_some();
        if !must_block && let Some(four) = self.board.find(mover, Threat::Winning) {
            return BestMove { value: self.win_in(3), point: four };
        }

        let mut best = BestMove { value: self.evaluate(), point: self.fallback_move() };
        if self.root == 0 {
            return best;
        }

        if must_block {
            self.limits = self.limits.divided_by(REFINEMENT_DIVISOR, 0);
        } else if let Some(win) = self.find_vct_iteratively() {
            best = win;
        }

        let mut is_proven = false;
        for iteration in 1..=MAX_ITERATIONS {
            if self.stopped {
                break;
            }
            if best.value.abs() >= PROVEN_WIN && !is_proven {
                self.limits = self.limits.divided_by(REFINEMENT_DIVISOR, self.nodes);
                is_proven = true;
            }
            self.aspiration_search(iteration * DEPTH_STEP, must_block, &mut best);
        }

        best
    }

    /// Deepens the threat-space search until it finds a win or has used its share of the limits.
    fn find_vct_iteratively(&mut self) -> Option<BestMove> {
        let limits = self.limits;
        self.limits = limits.divided_by(VCT_DIVISOR, 0);
        let win =
            (1..=MAX_ITERATIONS).find_map(|iteration| self.find_vct(iteration * VCT_DEPTH_STEP));
        self.limits = limits;
        self.stopped = false;
        win
    }

    /// Improves on `best` by one search, in a window around its value that widens as needed.
    fn aspiration_search(&mut self, depth: i32, must_block: bool, best: &mut BestMove) {
        let is_won = best.value >= PROVEN_WIN;
        let mut margin = ASPIRATION_MARGIN;
        let mut window = Window {
            alpha: if is_won { best.value } else { alpha_below(best.value, margin) },
            beta: beta_above(best.value, margin),
        };

        loop {
            let (value, point) = if must_block {
                (self.pvs(depth, window), None)
            } else {
                self.search_moves(depth, window, Some(best.point))
            };
            if let Some(point) = point {
                *best = BestMove { value, point };
            }

            margin = (3 * margin).min(WIN);
            if self.stopped || is_won && value <= window.alpha {
                return;
            } else if value <= window.alpha {
                window.alpha = alpha_below(value, margin);
            } else if value >= window.beta && value < PROVEN_WIN {
                window.beta = beta_above(value, margin);
            } else {
                best.value = value;
                return;
            }
        }
    }

    /// The move to play if the search finds none: allowed if any is, and a block if one is due.
    fn fallback_move(&mut self) -> Point {
        let mut moves = MovePicker::default();
        self.score_moves(&mut moves);
        let board = &*self.board;
        let enemy = board.to_move().other();

        let blocks = board.fours(enemy).iter().filter(|&p| board.threat(p, enemy) == Threat::Five);
        let centre = (self.root == 0).then_some(board.last_moves()[0]);
        let by_policy = from_fn(|| moves.next()).map(|(point, _)| point);
        let mut preferred = blocks
            .chain(centre)
            .chain(by_policy)
            .chain(board.find(enemy, Threat::Winning))
            .chain(board.free().iter());
        let allowed = preferred.find(|&point| !board.is_forbidden(point));
        allowed.or(board.free().iter().next()).expect("an unfinished game has a free point")
    }
}

/// The lower end of an aspiration window. It stops at a likely loss before it opens to proven
/// ones, which cost far more to search.
fn alpha_below(value: i32, margin: i32) -> i32 {
    if value <= -LIKELY_WIN { -WIN } else { (value.min(LIKELY_WIN) - margin).max(-LIKELY_WIN) }
}

fn beta_above(value: i32, margin: i32) -> i32 {
    -alpha_below(-value, margin)
}
