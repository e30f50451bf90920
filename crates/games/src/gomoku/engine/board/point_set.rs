//! A set of points, as bits.

use crate::gomoku::Point;
use crate::gomoku::rules::INDICES;

const WORDS: usize = INDICES / 64;

#[derive(Clone, Copy, Default)]
pub(crate) struct PointSet([u64; WORDS]);

impl PointSet {
    #[inline]
    pub fn flip(&mut self, point: Point) {
        self.0[point.index() / 64] ^= 1 << (point.index() % 64);
    }

    #[inline]
    pub fn set(&mut self, point: Point, is_member: bool) {
        let word = &mut self.0[point.index() / 64];
        let bit = point.index() % 64;
        *word = *word & !(1 << bit) | u64::from(is_member) << bit;
    }

    /// Adds the points of row `y` whose columns are the set bits of `columns`.
    #[inline]
    pub fn add_row(&mut self, y: usize, columns: u32) {
        let start = Point::new(0, y).index();
        self.0[start / 64] |= u64::from(columns) << (start % 64);
    }

    #[inline]
    pub fn intersection(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    pub fn difference(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    /// The points, row by row.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Point> {
        let mut filled = (0..WORDS).fold(0, |all, word| all | u32::from(self.0[word] != 0) << word);
        let mut word = 0;
        let mut bits = 0;
        std::iter::from_fn(move || {
            if bits == 0 {
                word = filled.trailing_zeros() as usize;
                bits = *self.0.get(word)?;
                filled &= filled - 1;
            }
            let index = 64 * word + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(Point::from_index(index))
        })
    }
}
