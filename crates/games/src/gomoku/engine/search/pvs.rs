//! Principal variation search, with futility pruning and late move reductions.
//!
//! Depth is fractional: a move uses up more of it the less probable the policy finds the move. The
//! costs and margins were tuned together by self-play matches.

use super::transpositions::{Bound, Entry, StaticEval};
use super::{PROVEN_WIN, Search};
use crate::gomoku::Point;
use crate::gomoku::engine::board::Threat;
use crate::gomoku::engine::move_picker::{BIT, MovePicker};
use crate::gomoku::engine::network::MAX_EVALUATION;

/// The unit of depth.
pub(super) const PLY: i32 = 64;
/// The value of a win that rests on leaving unlikely defences untried.
pub(super) const LIKELY_WIN: i32 = MAX_EVALUATION + 100;

// The depth that the likeliest move uses up, by its kind. Blocking a four is free.
const QUIET_COST: i32 = 52;
const THREE_COST: i32 = 20;
const FOUR_COST: i32 = 42;
const REPLY_COST: i32 = 35;

/// Other moves are reduced by [`REDUCTION`] for each bit of surprisal beyond this.
const FREE_SURPRISAL: i32 = BIT * 7 / 8;
const REDUCTION: i32 = 34;
/// The same on the principal variation.
const PV_REDUCTION: i32 = 27;
/// A move is not tried if it would leave less depth than this.
const MIN_DEPTH: i32 = -22;
/// The same, while every move tried has lost.
const MIN_DEPTH_IF_LOST: i32 = -150;
/// A position without a move in the table is searched less deeply, by this much.
const NEW_POSITION_REDUCTION: i32 = 28;

/// The range of values that matter to the parent.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    fn negated(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    /// The null window, which only asks whether a move beats alpha.
    fn null(self) -> Self {
        Self { beta: self.alpha + 1, ..self }
    }

    fn is_null(self) -> bool {
        self.beta == self.alpha + 1
    }

    /// Whether it matters if a loss is proved or only likely.
    fn wants_proof(self) -> bool {
        self.alpha < -LIKELY_WIN
    }

    /// Whether a stored result makes a search to `depth` needless.
    fn is_cut_off_by(self, entry: &Entry, depth: i32) -> bool {
        let value = i32::from(entry.value);
        let is_outside = match entry.bound {
            Bound::Upper => value <= self.alpha,
            Bound::Exact => true,
            Bound::Lower => value >= self.beta,
        };
        is_outside && (entry.is_proof() || self.is_null() && i32::from(entry.depth) >= depth)
    }
}

/// How far a search of this depth is expected to lower an evaluation, at most.
fn reverse_futility_margin(depth: i32, faces_three: bool) -> i32 {
    depth * (80 + 9 * depth / PLY) / PLY + if faces_three { 60 } else { 0 }
}

/// How far a search of this depth is expected to raise an evaluation, at most.
fn futility_margin(depth: i32) -> i32 {
    280 + 80 * depth * depth / (PLY * PLY)
}

/// The depth below which a late move is pruned, when the best value so far is `best`. None is
/// pruned while a loss is being proven.
#[inline]
fn min_depth(best: i32, faces_three: bool, window: Window) -> i32 {
    if best > -PROVEN_WIN {
        MIN_DEPTH
    } else if faces_three || window.wants_proof() {
        i32::MIN
    } else {
        MIN_DEPTH_IF_LOST
    }
}

/// The value, if the position is a leaf or so far outside the window that a search is not worth it.
#[inline]
fn static_cutoff(static_eval: StaticEval, depth: i32, window: Window) -> Option<i32> {
    let is_leaf = depth <= 0;
    let evaluation = i32::from(static_eval.evaluation);
    if !is_leaf && !window.is_null() {
        return None;
    }

    let margin = if is_leaf { 0 } else { reverse_futility_margin(depth, static_eval.faces_three) };
    if window.beta > -LIKELY_WIN && evaluation - margin >= window.beta {
        return Some(evaluation - margin / 2);
    }
    let is_futile = || (evaluation + futility_margin(depth)..LIKELY_WIN).contains(&window.alpha);
    (static_eval.has_no_vcf && (is_leaf || is_futile())).then_some(evaluation)
}

impl Search<'_> {
    /// The value for the side to move. Outside the window it is only a bound.
    pub(super) fn pvs(&mut self, depth: i32, window: Window) -> i32 {
        if let Some(value) = self.decided_value() {
            return value;
        }
        if let Some(block) = self.forced_block() {
            if self.board.is_forbidden(block) {
                return -self.win_in(2);
            }
            return self.search_move(block, depth, window);
        }

        // Mate distance pruning: any sooner end would have been seen above.
        if window.alpha >= self.win_in(5) {
            return self.win_in(5);
        }
        if window.beta <= -self.win_in(4) {
            return -self.win_in(4);
        }

        // The search for a win by fours does the work of a quiescence search.
        let hash = self.board.hash();
        let mut static_eval = self.table.static_eval(hash).unwrap_or_else(|| self.static_eval());
        if !static_eval.has_no_vcf && static_cutoff(static_eval, depth, window).is_none() {
            let vcf = self.find_vcf(None);
            if let Some(win) = vcf
                && (depth <= 0 || win.value >= window.beta)
            {
                self.table.put(hash, 0, win.value, Bound::Lower, Some(win.point));
                return win.value;
            }
            static_eval.has_no_vcf = vcf.is_none() && !self.stopped;
        }

        self.table.put_static_eval(hash, static_eval);
        if let Some(value) = static_cutoff(static_eval, depth, window) {
            return value;
        }
        if self.stopped {
            return 0;
        }

        let hash_move = self.table.get(hash).and_then(|entry| entry.best());
        let is_new = hash_move.is_none() && depth > 3 * PLY;
        let depth = if is_new { depth - NEW_POSITION_REDUCTION } else { depth };
        let (value, _) = self.search_moves(depth, window, hash_move);
        value
    }

    #[inline]
    fn static_eval(&mut self) -> StaticEval {
        let evaluation = self.evaluate();
        let faces_three = self.board.faces_three();
        StaticEval { evaluation: evaluation as i16, faces_three, has_no_vcf: false }
    }

    /// Tries the moves of a position in which neither side can make five, `hash_move` first.
    /// Returns the value, and the best move if one beat alpha.
    pub(super) fn search_moves(
        &mut self,
        depth: i32,
        mut window: Window,
        hash_move: Option<Point>,
    ) -> (i32, Option<Point>) {
        let faces_three = self.board.faces_three();
        let is_root = self.board.played() == self.root;
        let mut moves = MovePicker::default();
        let mut is_scored = false;
        let mut best = -self.win_in(4);
        let mut best_move = None;
        let mut is_first = true;
        let reduction = if window.is_null() { REDUCTION } else { PV_REDUCTION };

        // The hash move often causes a cutoff, and then the policy need not run.
        let mut untried_hash_move = hash_move.map(|point| (point, 0));
        loop {
            if untried_hash_move.is_none() && !is_scored {
                self.score_moves(&mut moves);
                if !faces_three && window.wants_proof() {
                    moves.add_unlikely(&self.board.far_from_stones());
                }
                is_scored = true;
            }
            let Some((point, surprisal)) = untried_hash_move.take().or_else(|| moves.next()) else {
                break;
            };
            if is_scored && Some(point) == hash_move || self.board.is_forbidden(point) {
                continue;
            }

            let child_depth = depth - self.depth_cost(point, faces_three);
            let reduced_depth = child_depth - (surprisal - FREE_SURPRISAL).max(0) * reduction / BIT;
            if !is_first && !is_root && reduced_depth < min_depth(best, faces_three, window) {
                break;
            }

            let value = if is_first {
                self.search_move(point, child_depth, window)
            } else {
                self.search_late_move(point, reduced_depth, child_depth, window)
            };
            if self.stopped {
                return (best, best_move);
            }

            best = best.max(value);
            is_first = false;
            if value > window.alpha {
                window.alpha = value;
                best_move = Some(point);
            }
            if value >= window.beta {
                self.killers[self.board.played()] = Some(point);
                break;
            }
        }

        // A loss is not proven while moves have been left untried.
        if best <= -PROVEN_WIN && !faces_three && !window.wants_proof() {
            best = -LIKELY_WIN;
        }
        let bound = match best_move {
            None => Bound::Upper,
            Some(_) if best >= window.beta => Bound::Lower,
            Some(_) => Bound::Exact,
        };
        self.table.put(self.board.hash(), depth, best, bound, best_move);
        (best, best_move)
    }

    #[inline]
    fn depth_cost(&self, point: Point, faces_three: bool) -> i32 {
        match self.board.threat(point, self.board.to_move()) {
            threat if threat >= Threat::Four => FOUR_COST,
            _ if faces_three => REPLY_COST,
            Threat::Quiet => QUIET_COST,
            _ => THREE_COST,
        }
    }

    /// Tries a move at the `reduced` depth, and then deeper for as long as it beats alpha.
    #[inline]
    fn search_late_move(&mut self, point: Point, reduced: i32, depth: i32, window: Window) -> i32 {
        let mut value = self.search_move(point, reduced, window.null());
        let gap = depth - reduced.max(0);
        if value > window.alpha && gap > 3 * PLY {
            value = self.search_move(point, depth - gap / 2, window.null());
        }
        if value > window.alpha && gap > 0 {
            value = self.search_move(point, depth, window.null());
        }
        if value > window.alpha && value < window.beta {
            value = self.search_move(point, depth, window);
        }

        value
    }

    /// The value of a move for its maker. The move is made only if the table does not settle it.
    #[inline]
    fn search_move(&mut self, point: Point, depth: i32, window: Window) -> i32 {
        let hash = self.board.hash_after(point);
        let window = window.negated();
        let entry = self.table.get(hash);
        let static_eval = self.table.static_eval(hash);
        let known = match entry {
            Some(entry) if window.is_cut_off_by(&entry, depth) => Some(entry.value.into()),
            _ => static_eval.and_then(|static_eval| static_cutoff(static_eval, depth, window)),
        };

        if let Some(value) = known {
            self.count_node();
            return -value;
        }
        -self.with_move(point, |search| search.pvs(depth, window))
    }
}
