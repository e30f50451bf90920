//! Hands out the moves of a position, likeliest first, without sorting them all.

use arrayvec::ArrayVec;

use super::board::PointSet;
use crate::gomoku::{MAX_POINTS, Point};

/// The unit of logits and of surprisal: a move that is this much lower is half as likely.
pub(crate) const BIT: i32 = 32;
/// The moves within this of the top logit are kept at the front.
const FRONT_MARGIN: i32 = 5 * BIT;
/// The low bits of a [`ScoredMove`], which hold the point.
const POINT_BITS: i32 = 10;

/// A move with its logit, by which it sorts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ScoredMove(i32);

impl ScoredMove {
    #[inline]
    pub fn new(point: Point, logit: i32) -> Self {
        Self(logit << POINT_BITS | point.index() as i32)
    }

    #[inline]
    pub fn point(self) -> Point {
        Point::from_index((self.0 & ((1 << POINT_BITS) - 1)) as usize)
    }

    #[inline]
    pub fn logit(self) -> i32 {
        self.0 >> POINT_BITS
    }
}

/// Moves that are handed out from the highest logit down.
#[derive(Default)]
pub(crate) struct MovePicker {
    moves: ArrayVec<ScoredMove, MAX_POINTS>,
    /// How many have been handed out.
    taken: usize,
    /// This many at the front are higher than the rest. Most searches need no others.
    front: usize,
    /// The logarithm of the softmax's denominator.
    log_total: i32,
}

impl MovePicker {
    #[inline]
    pub fn push(&mut self, scored: ScoredMove) {
        self.moves.push(scored);
    }

    /// Puts the moves with at least this logit first, and returns them.
    #[inline(always)]
    pub fn partition(&mut self, threshold: i32) -> &mut [ScoredMove] {
        let moves = self.moves.as_mut_slice();
        let mut front = 0;
        for index in 0..moves.len() {
            let is_high = moves[index].logit() >= threshold;
            moves.swap(front, index);
            front += usize::from(is_high);
        }

        self.front = front;
        &mut moves[..front]
    }

    /// Prepares to hand out the moves, once their logits are final.
    #[inline(always)]
    pub fn finish(&mut self) {
        let top = self.moves.iter().fold(i32::MIN, |top, scored| top.max(scored.0)) >> POINT_BITS;
        let weights = self.moves.iter().map(|scored| approximate_exp2(scored.logit() - top));
        self.log_total = top + approximate_log2(weights.sum());
        self.partition(top - FRONT_MARGIN);
    }

    /// Adds moves that come after all the others.
    pub fn add_unlikely(&mut self, points: &PointSet) {
        let logit = self.moves.iter().min().map_or(0, |lowest| lowest.logit() - 1);
        self.moves.extend(points.iter().map(|point| ScoredMove::new(point, logit)));
    }

    /// The likeliest move left, and its surprisal: `-log2` of its probability, in [`BIT`]s.
    #[inline]
    pub fn next(&mut self) -> Option<(Point, i32)> {
        let end = if self.taken < self.front { self.front } else { self.moves.len() };
        let left = &mut self.moves[self.taken..end];
        let (index, &top) = left.iter().enumerate().max_by_key(|&(_, &scored)| scored)?;
        left.swap(0, index);
        self.taken += 1;
        Some((top.point(), self.log_total - top.logit()))
    }
}

// The bits of a float are nearly its logarithm. That is close enough, and the same everywhere.
const FLOAT_BIT: i32 = (1 << 23) / BIT;
const FLOAT_ONE: i32 = 1_f32.to_bits() as i32;
/// The softmax works in fixed point, which adds up alike in any order, with this many binary
/// places.
const FRACTION_BITS: i32 = 20;

/// 2 to the power of a logit that is at most 0, in fixed point.
#[inline]
fn approximate_exp2(logit: i32) -> i32 {
    let exponent = (logit + FRACTION_BITS * BIT).max(0);
    (BIT + exponent % BIT) << (exponent / BIT) >> BIT.ilog2()
}

/// The inverse of [`approximate_exp2`].
#[inline]
fn approximate_log2(number: i32) -> i32 {
    ((number as f32).to_bits() as i32 - FLOAT_ONE) / FLOAT_BIT - FRACTION_BITS * BIT
}
