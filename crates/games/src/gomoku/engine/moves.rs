//! The moves worth trying in a position, likeliest first.

use arrayvec::ArrayVec;

use super::field::Field;
use super::network::BIT;
use super::set::PointSet;
use super::threat::Threat;
use crate::gomoku::{MAX_POINTS, Point};

/// The moves within this of the top rating are kept at the front.
const FRONT: i32 = 5 * BIT;

/// Whether the enemy threatens an open four or two fours.
#[inline]
pub(super) fn faces_three(field: &Field) -> bool {
    field.count(field.to_move().other(), Threat::Winning) > 0
}

/// The points to search when neither side can make five. Against a three these are all that do not
/// lose at once: the mover's fours, and the points that spoil each of the enemy's wins.
#[inline]
pub(super) fn candidates(field: &Field) -> PointSet {
    if !faces_three(field) {
        return field.near_stones();
    }
    let own = field.to_move();
    let enemy = field.to_move().other();
    let wins = field.fours(enemy).iter().filter(|&p| field.threat(p, enemy) == Threat::Winning);
    let blocks = wins.fold(*field.free(), |blocks, win| blocks.and(&field.spoilers(win, enemy)));
    blocks.or(field.fours(own))
}

/// A move with its rating, by which it sorts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rated(i32);

impl Rated {
    #[inline]
    pub fn new(point: Point, rating: i32) -> Self {
        Self(rating << 10 | point.index() as i32)
    }

    #[inline]
    pub fn point(self) -> Point {
        Point::from_index((self.0 & 1023) as usize)
    }

    #[inline]
    pub fn rating(self) -> i32 {
        self.0 >> 10
    }
}

/// Moves that are handed out from the highest rating down.
#[derive(Default)]
pub(super) struct Moves {
    rated: ArrayVec<Rated, MAX_POINTS>,
    /// How many have been handed out.
    taken: usize,
    /// So many at the front rate higher than the rest. Most searches need no others.
    front: usize,
    /// The rating that a certain move would have.
    certain: i32,
}

impl Moves {
    #[inline]
    pub fn push(&mut self, rated: Rated) {
        self.rated.push(rated);
    }

    /// Puts the moves with at least this rating first, and returns them.
    #[inline(always)]
    pub fn bring_forward(&mut self, least: i32) -> &mut [Rated] {
        let rated = self.rated.as_mut_slice();
        let mut front = 0;
        for at in 0..rated.len() {
            let is_high = rated[at].rating() >= least;
            rated.swap(front, at);
            front += usize::from(is_high);
        }

        self.front = front;
        &mut rated[..front]
    }

    /// Prepares to hand out the moves, once their ratings are final.
    #[inline(always)]
    pub fn finish(&mut self) {
        let top = self.rated.iter().fold(i32::MIN, |top, rated| top.max(rated.0)) >> 10;
        let shares = self.rated.iter().map(|rated| rough_exp2(rated.rating() - top));
        self.certain = top + rough_log2(shares.sum());
        self.bring_forward(top - FRONT);
    }

    /// Adds moves that come after all the rated ones.
    pub fn add_unlikely(&mut self, points: &PointSet) {
        let rating = self.rated.iter().min().map_or(0, |lowest| lowest.rating() - 1);
        self.rated.extend(points.iter().map(|point| Rated::new(point, rating)));
    }

    /// The likeliest move left, and its surprise: how many times its chance is halved, in [`BIT`]s.
    #[inline]
    pub fn next(&mut self) -> Option<(Point, i32)> {
        let end = if self.taken < self.front { self.front } else { self.rated.len() };
        let left = &mut self.rated[self.taken..end];
        let (at, &top) = left.iter().enumerate().max_by_key(|&(_, &rated)| rated)?;
        left.swap(0, at);
        self.taken += 1;
        Some((top.point(), self.certain - top.rating()))
    }
}

// The bits of a float are nearly its logarithm. That is close enough, and the same everywhere.
const FLOAT_BIT: i32 = (1 << 23) / BIT;
const FLOAT_ONE: i32 = 1_f32.to_bits() as i32;
/// Shares are whole numbers, which add up alike in any order. The top move's has this many bits.
const SHARE_BITS: i32 = 20;

/// The share of a move that rates so much above the top one, which is at most 0.
#[inline]
fn rough_exp2(rating: i32) -> i32 {
    let exponent = (rating + SHARE_BITS * BIT).max(0);
    (BIT + exponent % BIT) << (exponent / BIT) >> BIT.ilog2()
}

#[inline]
fn rough_log2(shares: i32) -> i32 {
    ((shares as f32).to_bits() as i32 - FLOAT_ONE) / FLOAT_BIT - SHARE_BITS * BIT
}
