//! Points of the board, and the four directions through them.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The shortest side of a board.
pub const MIN_SIZE: usize = 5;
/// The longest side of a board.
pub const MAX_SIZE: usize = 22;
/// The number of points on the largest board.
pub(crate) const MAX_POINTS: usize = MAX_SIZE * MAX_SIZE;
/// The length of an array that [`Point::index`] indexes.
pub(crate) const INDICES: usize = MAX_SIZE * STRIDE;

const STRIDE: usize = 32;

/// A point, counted from 0 at the top left. Points sort row by row.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Point(u16);

impl Point {
    /// The point in column `x` and row `y`, both below [`MAX_SIZE`].
    #[inline]
    pub const fn new(x: usize, y: usize) -> Self {
        Self((y * STRIDE + x) as u16)
    }

    /// The point, if a board of that size has it.
    pub fn on_board(x: i64, y: i64, size: usize) -> Option<Self> {
        let side = 0..size as i64;
        (side.contains(&x) && side.contains(&y)).then(|| Self::new(x as usize, y as usize))
    }

    /// Every point of a board, row by row.
    pub fn all(size: usize) -> impl Iterator<Item = Self> {
        (0..size).flat_map(move |y| (0..size).map(move |x| Self::new(x, y)))
    }

    /// The column, from the left.
    #[inline]
    pub fn x(self) -> usize {
        self.index() % STRIDE
    }

    /// The row, from the top.
    #[inline]
    pub fn y(self) -> usize {
        self.index() / STRIDE
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0)
    }

    #[inline]
    pub(crate) fn from_index(index: usize) -> Self {
        Self(index as u16)
    }

    /// The point `steps` away in a direction. The caller knows that it is on the board.
    #[inline]
    pub(crate) fn along(self, direction: Direction, steps: i32) -> Self {
        const STEP: [i32; 4] = [1, STRIDE as i32, 1 + STRIDE as i32, 1 - STRIDE as i32];
        Self((i32::from(self.0) + steps * STEP[direction as usize]) as u16)
    }

    /// Whether five in a row can hold both points.
    #[inline]
    pub(crate) fn shares_five_with(self, other: Self) -> bool {
        let dx = self.x().abs_diff(other.x());
        let dy = self.y().abs_diff(other.y());
        (dx.max(dy) < 5) & ((dx.min(dy) == 0) | (dx == dy))
    }

    /// The number of the line through this point, below [`LINES`], and the point's place on it.
    #[inline]
    pub(crate) fn on_line(self, direction: Direction) -> (usize, u32) {
        let x = self.x();
        let y = self.y();
        match direction {
            Direction::Across => (y, x as u32),
            Direction::Down => (MAX_SIZE + x, y as u32),
            Direction::Falling => (3 * MAX_SIZE + x - y, x as u32),
            Direction::Rising => (4 * MAX_SIZE + x + y, x as u32),
        }
    }
}

impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{},{}", self.x(), self.y())
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// The length of an array that holds one entry for each line.
pub(crate) const LINES: usize = 6 * MAX_SIZE;

/// A way in which five stones can line up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Across,
    Down,
    Falling,
    Rising,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Across, Self::Down, Self::Falling, Self::Rising];
}

/// The places of the set bits, lowest first.
#[inline]
pub(crate) fn set_bits(mut bits: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(place)
    })
}

/// The places on a line that are at most `reach` from `place`, as bits.
#[inline]
pub(crate) fn places_within(reach: u32, place: u32) -> u32 {
    (2 << (place + reach)) - (1 << place.saturating_sub(reach))
}
