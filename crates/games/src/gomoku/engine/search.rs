//! Principal variation search, in which a move uses up more depth the less the policy expects it.
//!
//! The depths and margins come from self-play matches that varied them all at once.

use super::moves::{self, Moves};
use super::network::{BIT, MAX_EVALUATION};
use super::threat::Threat;
use super::transpositions::{Bound, Entry, Glance};
use super::{PROVEN, Search};
use crate::gomoku::Point;

/// The unit of depth.
pub(super) const PLY: i32 = 64;
/// The value of a win that rests on leaving unlikely defences untried.
pub(super) const LIKELY: i32 = MAX_EVALUATION + 100;

// The depth that the likeliest move uses up, by its kind. Blocking a four is free.
const QUIET_STEP: i32 = 52;
const THREE_STEP: i32 = 20;
const FOUR_STEP: i32 = 42;
const REPLY_STEP: i32 = 35;

/// Other moves use up more for each bit of surprise beyond this.
const FREE_SURPRISE: i32 = BIT * 7 / 8;
const SURPRISE_STEP: i32 = 34;
/// The same on the main line.
const MAIN_SURPRISE_STEP: i32 = 27;
/// A move is not tried if it would leave less depth than this.
const LEAST_DEPTH: i32 = -22;
/// The same, while every move tried has lost.
const LEAST_DEPTH_IF_LOST: i32 = -150;
/// A position that is new to the table is first searched less deeply, by this much.
const NEW_POSITION_STEP: i32 = 28;

/// The range of values that matter to the parent.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    /// The window that only asks whether a move beats alpha.
    fn narrowed(self) -> Self {
        Self { beta: self.alpha + 1, ..self }
    }

    fn is_narrow(self) -> bool {
        self.beta == self.alpha + 1
    }

    /// Whether it matters if a loss is proved or only likely.
    fn wants_proof(self) -> bool {
        self.alpha < -LIKELY
    }

    /// Whether a stored result makes a search to `depth` needless.
    fn is_settled_by(self, entry: &Entry, depth: i32) -> bool {
        let value = i32::from(entry.value);
        let (is_outside, is_proof) = match entry.bound {
            Bound::AtMost => (value <= self.alpha, value <= -PROVEN),
            Bound::Exact => (true, value.abs() >= PROVEN),
            Bound::AtLeast => (value >= self.beta, value >= PROVEN),
        };
        is_outside && (is_proof || self.is_narrow() && i32::from(entry.depth) >= depth)
    }
}

/// How far a search of this depth is expected to lower an evaluation, at most.
fn likely_fall(depth: i32, faces_three: bool) -> i32 {
    depth * (80 + 9 * depth / PLY) / PLY + if faces_three { 60 } else { 0 }
}

/// How far a search of this depth is expected to raise an evaluation, at most.
fn likely_rise(depth: i32) -> i32 {
    280 + 80 * depth * depth / (PLY * PLY)
}

/// The value, if the position is a leaf or so far outside the window that a search is not worth it.
#[inline]
fn guess(glance: Glance, depth: i32, window: Window) -> Option<i32> {
    let is_leaf = depth <= 0;
    let evaluation = i32::from(glance.evaluation);
    if !is_leaf && !window.is_narrow() {
        return None;
    }

    let fall = if is_leaf { 0 } else { likely_fall(depth, glance.faces_three) };
    if window.beta > -LIKELY && evaluation - fall >= window.beta {
        return Some(evaluation - fall / 2);
    }
    let is_hopeless = || (evaluation + likely_rise(depth)..LIKELY).contains(&window.alpha);
    (glance.is_calm && (is_leaf || is_hopeless())).then_some(evaluation)
}

impl Search<'_> {
    /// The value for the side to move. Outside the window it is only a bound.
    pub(super) fn value(&mut self, depth: i32, window: Window) -> i32 {
        if let Some(value) = self.verdict() {
            return value;
        }

        match self.forced_block() {
            Some(block) if self.field.is_forbidden(block) => return -self.win_in(2),
            Some(block) => return self.try_move(block, depth, window),
            None if window.alpha >= self.win_in(5) => return self.win_in(5),
            None if window.beta <= -self.win_in(4) => return -self.win_in(4),
            None => {}
        }

        let hash = self.field.hash();
        let mut glance = self.table.glance(hash).unwrap_or_else(|| self.glance());
        if !glance.is_calm && guess(glance, depth, window).is_none() {
            match self.win_by_fours(None) {
                Some((value, point)) if depth <= 0 || value >= window.beta => {
                    self.table.put(hash, 0, value, Bound::AtLeast, Some(point));
                    return value;
                }
                win => glance.is_calm = win.is_none() && !self.stopped,
            }
        }

        self.table.put_glance(hash, glance);
        if let Some(value) = guess(glance, depth, window) {
            return value;
        } else if self.stopped {
            return 0;
        }

        let hint = self.table.get(hash).and_then(|entry| entry.best());
        let is_new = hint.is_none() && depth > 3 * PLY;
        self.branch(if is_new { depth - NEW_POSITION_STEP } else { depth }, window, hint).0
    }

    #[inline]
    fn glance(&mut self) -> Glance {
        let evaluation = self.evaluate();
        let faces_three = moves::faces_three(self.field);
        Glance { evaluation: evaluation as i16, faces_three, is_calm: false }
    }

    /// Tries the moves of a position in which neither side can make five, `hint` first. Returns
    /// the value, and the best move if one beat alpha.
    pub(super) fn branch(
        &mut self,
        depth: i32,
        mut window: Window,
        hint: Option<Point>,
    ) -> (i32, Option<Point>) {
        let faces_three = moves::faces_three(self.field);
        let is_root = self.field.played() == self.root;
        let mut moves = Moves::default();
        let mut is_rated = false;
        let mut best = -self.win_in(4);
        let mut best_move = None;
        let mut is_first = true;
        let surprise_step = if window.is_narrow() { SURPRISE_STEP } else { MAIN_SURPRISE_STEP };

        // The hint often settles the matter, and then no move needs a rating.
        let mut untried_hint = hint.map(|point| (point, 0));
        loop {
            if untried_hint.is_none() && !is_rated {
                self.rate_moves(&mut moves);
                if !faces_three && window.wants_proof() {
                    moves.add_unlikely(&self.field.far_from_stones());
                }
                is_rated = true;
            }
            let Some((point, surprise)) = untried_hint.take().or_else(|| moves.next()) else {
                break;
            };
            if is_rated && Some(point) == hint || self.field.is_forbidden(point) {
                continue;
            }

            let left = depth - self.step(point, faces_three);
            let reduced = left - (surprise - FREE_SURPRISE).max(0) * surprise_step / BIT;
            let least = match best {
                _ if is_first || is_root => i32::MIN,
                _ if best > -PROVEN => LEAST_DEPTH,
                _ if faces_three || window.wants_proof() => i32::MIN,
                _ => LEAST_DEPTH_IF_LOST,
            };
            if reduced < least {
                break;
            }

            let value = if is_first {
                self.try_move(point, left, window)
            } else {
                self.try_later_move(point, reduced, left, window)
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
                self.killers[self.field.played()] = Some(point);
                break;
            }
        }

        if best <= -PROVEN && !faces_three && !window.wants_proof() {
            best = -LIKELY;
        }
        let bound = match best_move {
            None => Bound::AtMost,
            Some(_) if best >= window.beta => Bound::AtLeast,
            Some(_) => Bound::Exact,
        };
        self.table.put(self.field.hash(), depth, best, bound, best_move);
        (best, best_move)
    }

    #[inline]
    fn step(&self, point: Point, faces_three: bool) -> i32 {
        match self.field.threat(point, self.field.to_move()) {
            threat if threat >= Threat::Four => FOUR_STEP,
            _ if faces_three => REPLY_STEP,
            Threat::Quiet => QUIET_STEP,
            _ => THREE_STEP,
        }
    }

    /// Tries a move at the `reduced` depth, and then deeper for as long as it beats alpha.
    #[inline]
    fn try_later_move(&mut self, point: Point, reduced: i32, depth: i32, window: Window) -> i32 {
        let mut value = self.try_move(point, reduced, window.narrowed());
        let gap = depth - reduced.max(0);
        if value > window.alpha && gap > 3 * PLY {
            value = self.try_move(point, depth - gap / 2, window.narrowed());
        }
        if value > window.alpha && gap > 0 {
            value = self.try_move(point, depth, window.narrowed());
        }
        if value > window.alpha && value < window.beta {
            value = self.try_move(point, depth, window);
        }

        value
    }

    /// Most moves lead where the search has been before, and need not be made.
    #[inline]
    fn try_move(&mut self, point: Point, depth: i32, window: Window) -> i32 {
        let hash = self.field.hash_after(point);
        let window = window.flipped();
        let entry = self.table.get(hash);
        let glance = self.table.glance(hash);
        let settled = entry.filter(|entry| window.is_settled_by(entry, depth));
        match settled.map(|entry| entry.value.into()).or_else(|| guess(glance?, depth, window)) {
            Some(value) => {
                self.count_node();
                -value
            }
            None => -self.after(point, |search| search.value(depth, window)),
        }
    }
}
