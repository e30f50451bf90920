//! Directions, points and sets of squares. As in Berkeley's engine, (0, 0) is the bottom left
//! square.

use arena_core::model::Rng;

/// A move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Towards lower x.
    West,
    /// Nowhere. Only Pac-Man may stop.
    #[default]
    Stop,
    /// Towards higher x.
    East,
    /// Towards higher y.
    North,
    /// Towards lower y.
    South,
}

impl Direction {
    /// In the order that Berkeley's engine lists legal moves.
    pub const ALL: [Self; 5] = [Self::West, Self::Stop, Self::East, Self::North, Self::South];

    /// The name in the protocol, such as `West`.
    pub fn name(self) -> &'static str {
        ["West", "Stop", "East", "North", "South"][self as usize]
    }

    /// The opposite direction.
    #[inline]
    pub fn reverse(self) -> Self {
        [Self::East, Self::Stop, Self::West, Self::South, Self::North][self as usize]
    }
}

/// A set of moves, which iterates in the order of [`Direction::ALL`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Directions(u8);

impl Directions {
    #[inline]
    pub(crate) fn only(direction: Direction) -> Self {
        Self(1 << direction as u8)
    }

    #[inline]
    pub(crate) fn with(self, direction: Direction) -> Self {
        Self(self.0 | Self::only(direction).0)
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// A bit for each member, by its place in [`Direction::ALL`].
    #[inline]
    pub(crate) fn bits(self) -> u8 {
        self.0
    }

    /// The set without `direction`, unless that would leave nothing.
    #[inline]
    pub fn avoiding(self, direction: Direction) -> Self {
        let rest = self.0 & !Self::only(direction).0;
        if rest == 0 { self } else { Self(rest) }
    }

    /// Whether the move is in the set.
    #[inline]
    pub fn contains(self, direction: Direction) -> bool {
        self.0 & Self::only(direction).0 != 0
    }

    /// A uniform member of a set that is not empty.
    #[inline]
    pub fn pick(mut self, rng: &mut Rng) -> Direction {
        self.nth(rng.below(self.len() as u32) as usize).expect("there is a move")
    }
}

impl Iterator for Directions {
    type Item = Direction;

    #[inline]
    fn next(&mut self) -> Option<Direction> {
        let first = *Direction::ALL.get(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(first)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.count_ones() as usize;
        (count, Some(count))
    }
}

impl ExactSizeIterator for Directions {}

/// A place in half squares, as a scared ghost moves half a square at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(align(2))]
pub struct Point {
    x: u8,
    y: u8,
}

impl Point {
    /// The centre of a square.
    #[inline]
    pub(crate) const fn square(x: usize, y: usize) -> Self {
        Self { x: 2 * x as u8, y: 2 * y as u8 }
    }

    /// The square's column, rounded down.
    #[inline]
    pub fn x(self) -> usize {
        usize::from(self.x / 2)
    }

    /// The square's row, rounded down.
    #[inline]
    pub fn y(self) -> usize {
        usize::from(self.y / 2)
    }

    /// Both coordinates, in half squares.
    #[inline]
    pub(crate) fn halves(self) -> [u8; 2] {
        [self.x, self.y]
    }

    /// Whether it lies halfway from one square to the next.
    #[inline]
    pub fn is_between_cells(self) -> bool {
        (self.x | self.y) & 1 == 1
    }

    /// The nearest square, with halves rounded up.
    #[inline]
    pub fn snapped(self) -> Self {
        Self { x: (self.x + 1) & !1, y: (self.y + 1) & !1 }
    }

    /// The next square.
    #[inline]
    pub fn step(self, direction: Direction) -> Self {
        self.moved(direction, 2)
    }

    #[inline]
    pub(crate) fn moved(self, direction: Direction, halves: i8) -> Self {
        let (dx, dy) = [(-1, 0), (0, 0), (1, 0), (0, 1), (0, -1)][direction as usize];
        Self {
            x: self.x.wrapping_add_signed(dx * halves),
            y: self.y.wrapping_add_signed(dy * halves),
        }
    }

    /// The Manhattan distance, in half squares.
    #[inline]
    pub(crate) fn halves_to(self, other: Self) -> u32 {
        u32::from(self.x.abs_diff(other.x)) + u32::from(self.y.abs_diff(other.y))
    }

    /// Both coordinates, with their halves.
    #[inline]
    pub fn coordinates(self) -> (f64, f64) {
        (f64::from(self.x) / 2.0, f64::from(self.y) / 2.0)
    }

    /// The Manhattan distance in squares, which ignores walls.
    #[inline]
    pub fn manhattan(self, other: Self) -> f64 {
        f64::from(self.halves_to(other)) / 2.0
    }
}

/// A set of squares, with one word a row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SquareSet(Vec<u128>);

impl SquareSet {
    /// The empty set, for a maze with this many rows.
    pub(crate) fn empty(height: usize) -> Self {
        Self(vec![0; height])
    }

    /// Becomes a copy of `other` without allocating anew.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }

    /// Whether a square of the maze is a member.
    #[inline]
    pub(crate) fn contains(&self, square: Point) -> bool {
        self.0[square.y()] >> square.x() & 1 == 1
    }

    /// As [`SquareSet::contains`], for any point: none between squares or outside the maze is a
    /// member.
    #[inline]
    pub(crate) fn has(&self, point: Point) -> bool {
        !point.is_between_cells() && point.y() < self.0.len() && self.contains(point)
    }

    /// Adds a square that is absent, or removes one that is present.
    #[inline]
    pub(crate) fn toggle(&mut self, square: Point) {
        self.0[square.y()] ^= 1 << square.x();
    }

    /// The squares, row by row from the bottom left.
    pub fn iter(&self) -> impl Iterator<Item = Point> {
        (0..self.0.len()).flat_map(|y| self.row(y))
    }

    /// How many squares it holds.
    #[inline]
    pub(crate) fn size(&self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }

    /// One row, with the bit of each square's column.
    #[inline]
    pub(crate) fn row_bits(&self, y: usize) -> u128 {
        self.0[y]
    }

    /// The squares of one row.
    #[inline]
    pub(crate) fn row(&self, y: usize) -> impl Iterator<Item = Point> {
        let mut rest = self.0[y];
        std::iter::from_fn(move || {
            if rest == 0 {
                return None;
            }
            let x = rest.trailing_zeros();
            rest &= rest - 1;
            Some(Point::square(x as usize, y))
        })
    }

    /// The Manhattan distance to the nearest square of the set.
    #[inline]
    pub(crate) fn nearest(&self, from: Point) -> Option<u32> {
        let x = from.x();
        self.least_by_row(from, |y| {
            let east = self.0[y] >> x;
            let west = self.0[y] << (127 - x);
            east.trailing_zeros().min(west.leading_zeros()) + y.abs_diff(from.y()) as u32
        })
    }

    /// The least of a distance over the rows that hold a square. It works outwards from `from`, and
    /// stops where the rows themselves are too far.
    #[inline]
    pub(crate) fn least_by_row(&self, from: Point, distance: impl Fn(usize) -> u32) -> Option<u32> {
        let mut least = u32::MAX;
        for y in from.y()..self.0.len() {
            if (y - from.y()) as u32 >= least {
                break;
            }
            if self.0[y] != 0 {
                least = least.min(distance(y));
            }
        }
        for y in (0..from.y()).rev() {
            if (from.y() - y) as u32 >= least {
                break;
            }
            if self.0[y] != 0 {
                least = least.min(distance(y));
            }
        }
        (least != u32::MAX).then_some(least)
    }
}
