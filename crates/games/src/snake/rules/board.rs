//! The board's geometry.

use itertools::iproduct;

use super::State;
use super::square_set::{SquareSet, beside};

/// The longest side of a board.
pub(crate) const MAX_SIDE: usize = 128;

/// A square of the board, and the move that takes the head there. Squares compare by x, then by y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(pub(crate) u16);

impl Square {
    /// The square's index in a table of [`Snake::slots`] entries.
    #[inline]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// The rules on one board. x grows to the right and y downwards, both from 0.
#[derive(Clone, Debug)]
pub struct Snake {
    width: usize,
    height: usize,
    /// Squares are numbered column by column, with wall squares all round, so that a neighbour is
    /// one addition away and needs no range check.
    stride: u16,
    coordinates: Vec<(u8, u8)>,
    /// The neighbours of each square, on a board that fits a bitboard.
    beside: Box<[u128; 128]>,
    pub(crate) floor: SquareSet,
    pub(crate) max_hungry_steps: u32,
}

impl Snake {
    /// Each side is from 2 to [`MAX_SIDE`].
    pub(crate) fn with_sides(width: usize, height: usize, max_hungry_steps: u32) -> Self {
        let stride = height as u16 + 1;
        let slots = (width + 2) * usize::from(stride);
        let coordinates = vec![(0, 0); slots];
        let floor = SquareSet::empty(slots - usize::from(stride));
        let beside = Box::new(std::array::from_fn(|square| beside(1 << square, stride.into())));

        let mut game = Self { width, height, stride, coordinates, beside, floor, max_hungry_steps };
        for (x, y) in iproduct!(0..width, 0..height) {
            let square = game.at(x, y);
            game.coordinates[square.index()] = (x as u8, y as u8);
            game.floor.insert(square);
        }

        game
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of squares, which is the length that wins.
    #[inline]
    pub fn area(&self) -> usize {
        self.width * self.height
    }

    /// Whether both sides are odd, so that no cycle passes every square.
    #[inline]
    pub(crate) fn is_odd(&self) -> bool {
        self.area() % 2 == 1
    }

    /// The square at (x, y), if that is on the board.
    pub fn cell(&self, x: usize, y: usize) -> Option<Square> {
        (x < self.width && y < self.height).then(|| self.at(x, y))
    }

    /// The (x, y) of a square of this board.
    #[inline]
    pub fn coordinates(&self, square: Square) -> (usize, usize) {
        let (x, y) = self.coordinates[square.index()];
        (x.into(), y.into())
    }

    /// The number of moves between two squares on an empty board.
    #[inline]
    pub fn distance(&self, from: Square, to: Square) -> usize {
        let from = self.coordinates(from);
        let to = self.coordinates(to);
        from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
    }

    /// The squares of the board next to `square`: right, left, down, up.
    pub fn neighbours(&self, square: Square) -> impl Iterator<Item = Square> {
        self.around(square).into_iter().filter(|&next| self.floor.contains(next))
    }

    /// The legal moves: the head's neighbours that are [open](State::is_open), in the order right,
    /// left, down, up.
    #[inline]
    pub fn open_neighbours(&self, state: &State) -> impl Iterator<Item = Square> {
        self.around(state.head()).into_iter().filter(|&next| state.is_open(next))
    }

    /// One bit for each of [`Snake::around`] the head that is open. Which ones are is hard to
    /// predict, so this does not branch.
    #[inline]
    pub(crate) fn open_directions(&self, state: &State) -> u8 {
        let around = self.around(state.head()).into_iter();
        around.rfold(0, |bits, next| bits << 1 | u8::from(state.is_open(next)))
    }

    /// The only move, if `open` from [`Snake::open_directions`] has just one.
    #[inline]
    pub(crate) fn forced_move(&self, state: &State, open: u8) -> Option<Square> {
        open.is_power_of_two().then(|| self.around(state.head())[open.trailing_zeros() as usize])
    }

    /// The square at coordinates that are known to be on the board.
    pub(crate) fn at(&self, x: usize, y: usize) -> Square {
        Square((x as u16 + 1) * self.stride + y as u16)
    }

    /// What lies right, left, down and up of a square of the board, walls included.
    #[inline]
    pub(crate) fn around(&self, Square(square): Square) -> [Square; 4] {
        [square + self.stride, square - self.stride, square + 1, square - 1].map(Square)
    }

    /// The index in [`Snake::around`] that leads from one square to another, if they are
    /// neighbours.
    #[inline]
    pub(crate) fn direction(&self, from: Square, to: Square) -> Option<usize> {
        self.around(from).iter().position(|&next| next == to)
    }

    /// A square's index in pictures and observations, which go row by row.
    #[inline]
    pub(crate) fn row_major_index(&self, square: Square) -> usize {
        let (x, y) = self.coordinates(square);
        y * self.width + x
    }

    /// The neighbours of a square, on a board that fits a bitboard.
    #[inline]
    pub(crate) fn beside(&self, square: Square) -> u128 {
        self.beside[square.index() % 128]
    }

    #[inline]
    pub(crate) fn are_adjacent(&self, a: Square, b: Square) -> bool {
        let gap = a.0.abs_diff(b.0);
        (gap == 1) | (gap == self.stride)
    }

    /// The difference between the indices of neighbours in a row.
    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.stride.into()
    }

    /// The squares of the board, column by column.
    pub(crate) fn squares(&self) -> impl Iterator<Item = Square> {
        iproduct!(0..self.width, 0..self.height).map(|(x, y)| self.at(x, y))
    }

    /// The squares on which food can appear, column by column.
    pub(crate) fn free_squares(&self, state: &State) -> impl Iterator<Item = Square> {
        self.squares().filter(|&square| state.is_open(square) && square != state.tail())
    }

    /// The size of a table that is indexed by square.
    pub(crate) fn slots(&self) -> usize {
        self.coordinates.len()
    }
}
