//! The moves worth trying in a position, likeliest first.

use arrayvec::ArrayVec;

use super::field::Field;
use super::network::{BIT, Policy};
use super::set::PointSet;
use super::threat::Threat;
use crate::games::gomoku::{MAX_POINTS, Point};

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
    let (own, enemy) = (field.to_move(), field.to_move().other());
    let wins = field.fours(enemy).iter().filter(|&p| field.threat(p, enemy) == Threat::Winning);
    let blocks = wins.fold(*field.free(), |blocks, win| blocks.and(&field.spoilers(win, enemy)));
    blocks.or(field.fours(own))
}

/// Moves with their ratings, which are handed out from the highest down.
#[derive(Default)]
pub(super) struct Moves {
    /// Each rating, above the index of its point.
    rated: ArrayVec<i32, MAX_POINTS>,
    /// The rating that a certain move would have.
    certain: i32,
}

impl Moves {
    /// Rates the points by the policy, plus a `bonus` in its units.
    #[inline]
    pub fn rate(
        &mut self,
        field: &Field,
        points: &PointSet,
        policy: &Policy,
        bonus: impl Fn(Point) -> i32,
    ) {
        let (own, last_moves) = (field.to_move(), field.last_moves());
        let mut total = 0.0;
        for point in points.iter() {
            let crosses = [own, own.other()].map(|colour| field.cross(point, colour));
            let rating = policy.rate(point, crosses, last_moves) + bonus(point);
            total += rough_exp2(rating);
            self.rated.push(rating << 10 | point.index() as i32);
        }

        self.certain = rough_log2(total);
    }

    /// Adds moves that come after all the rated ones.
    pub fn add_unlikely(&mut self, points: &PointSet) {
        let rating = self.rated.iter().min().map_or(0, |lowest| (lowest >> 10) - 1);
        self.rated.extend(points.iter().map(|point| rating << 10 | point.index() as i32));
    }

    /// Takes out a move, if it is there.
    #[inline]
    pub fn remove(&mut self, point: Point) -> bool {
        let found = self.rated.iter().position(|rated| (rated & 1023) as usize == point.index());
        found.map(|at| self.rated.swap_remove(at)).is_some()
    }

    /// The likeliest move left, and its surprise: how many times its chance is halved, in [`BIT`]s.
    #[inline]
    pub fn next(&mut self) -> Option<(Point, i32)> {
        let top = self.rated.iter().copied().reduce(i32::max)?;
        let point = Point::from_index((top & 1023) as usize);
        self.remove(point);
        Some((point, self.certain - (top >> 10)))
    }
}

// The bits of a float are nearly its logarithm. That is close enough, and the same everywhere.
const FLOAT_BIT: i32 = (1 << 23) / BIT;
const FLOAT_ONE: i32 = 1_f32.to_bits() as i32;

#[inline]
fn rough_exp2(rating: i32) -> f32 {
    f32::from_bits((FLOAT_ONE + rating.clamp(-100 * BIT, 100 * BIT) * FLOAT_BIT) as u32)
}

#[inline]
fn rough_log2(number: f32) -> i32 {
    (number.to_bits() as i32 - FLOAT_ONE) / FLOAT_BIT
}
