//! A row of weights, with arithmetic in a fixed order, so that training is the same everywhere.

use std::ops::{Add, AddAssign, Mul};

use serde::{Deserialize, Serialize};

/// How many numbers the network works on side by side.
pub(crate) const WIDTH: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[repr(align(64))]
pub(crate) struct Row(pub [f32; WIDTH]);

impl Row {
    #[inline(always)]
    fn zip_with(mut self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        for column in 0..WIDTH {
            self.0[column] = combine(self.0[column], other.0[column]);
        }
        self
    }

    /// With 0 for each negative number.
    #[inline(always)]
    pub fn relu(self) -> Self {
        self.where_positive(self)
    }

    /// With 0 wherever `other` is not positive.
    #[inline(always)]
    pub fn where_positive(self, other: Self) -> Self {
        self.zip_with(other, |own, other| if other > 0.0 { own } else { 0.0 })
    }

    /// With its halves exchanged, which is how the other colour sees it.
    #[inline(always)]
    pub fn swapped(self) -> Self {
        let mut swapped = self;
        swapped.0[..WIDTH / 2].copy_from_slice(&self.0[WIDTH / 2..]);
        swapped.0[WIDTH / 2..].copy_from_slice(&self.0[..WIDTH / 2]);
        swapped
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32 {
        let mut sums = (self * other).0;
        for half in [16, 8, 4, 2, 1] {
            for column in 0..half {
                sums[column] += sums[column + half];
            }
        }
        sums[0]
    }
}

impl Add for Row {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip_with(other, |a, b| a + b)
    }
}

impl AddAssign for Row {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul for Row {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.zip_with(other, |a, b| a * b)
    }
}

impl Mul<f32> for Row {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        self * Self([factor; WIDTH])
    }
}
