//! The sums behind a mean and its variance.

use crate::stats::Ratio;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Moments {
    pub count: u64,
    sum: i128,
    sum_of_squares: i128,
}

impl Moments {
    #[inline]
    pub fn add(&mut self, value: i64) {
        self.count += 1;
        self.sum += i128::from(value);
        self.sum_of_squares += i128::from(value) * i128::from(value);
    }

    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.sum_of_squares += other.sum_of_squares;
    }

    /// Those of the values times `factor`.
    pub fn scaled(&self, factor: i64) -> Self {
        let factor = i128::from(factor);
        Self {
            count: self.count,
            sum: self.sum * factor,
            sum_of_squares: self.sum_of_squares * factor * factor,
        }
    }

    /// Each value is the total of one deal.
    pub fn ratio(&self, games_per_deal: u64) -> Ratio {
        Ratio::balanced(self.count, games_per_deal, self.sum, self.sum_of_squares)
    }
}
