//! The board's geometry.

use super::State;
use super::square_set::{SquareSet, beside};

/// The longest side of a board.
pub(super) const MAX_SIDE: usize = 128;

/// A cell of the board, and the move that takes the head there. Cells compare by x, then by y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(pub(super) u16);

impl Square {
    /// The cell's place in a table of [`Snake::slots`] entries.
    #[inline]
    pub(super) fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// The rules on one board. x grows to the right and y downwards, both from 0.
#[derive(Clone, Debug)]
pub struct Snake {
    width: usize,
    height: usize,
    /// Cells are numbered column by column, with wall cells all round, so that a neighbour is one
    /// addition away and needs no range check.
    stride: u16,
    coordinates: Vec<(u8, u8)>,
    /// The neighbours of each cell, on a board that fits one integer.
    beside: Box<[u128; 128]>,
    pub(super) floor: SquareSet,
    pub(super) max_hungry_steps: u32,
}

impl Snake {
    /// Each side is from 2 to [`MAX_SIDE`].
    pub(super) fn with_sides(width: usize, height: usize, max_hungry_steps: u32) -> Self {
        let stride = height as u16 + 1;
        let slots = (width + 2) * usize::from(stride);
        let coordinates = vec![(0, 0); slots];
        let floor = SquareSet::empty(slots - usize::from(stride));
        let beside = Box::new(std::array::from_fn(|cell| beside(1 << cell, stride.into())));

        let mut game = Self { width, height, stride, coordinates, beside, floor, max_hungry_steps };
        for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
            let cell = game.at(x, y);
            game.coordinates[cell.index()] = (x as u8, y as u8);
            game.floor.insert(cell);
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

    /// The number of cells, which is the length that wins.
    #[inline]
    pub fn area(&self) -> usize {
        self.width * self.height
    }

    /// The cell at (x, y), if that is on the board.
    pub fn cell(&self, x: usize, y: usize) -> Option<Square> {
        (x < self.width && y < self.height).then(|| self.at(x, y))
    }

    /// The (x, y) of a cell of this board.
    #[inline]
    pub fn coordinates(&self, cell: Square) -> (usize, usize) {
        let (x, y) = self.coordinates[cell.index()];
        (x.into(), y.into())
    }

    /// The number of moves between two cells on an empty board.
    #[inline]
    pub fn distance(&self, from: Square, to: Square) -> usize {
        let from = self.coordinates(from);
        let to = self.coordinates(to);
        from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
    }

    /// The cells of the board next to `cell`: right, left, down, up.
    pub fn neighbours(&self, cell: Square) -> impl Iterator<Item = Square> {
        self.around(cell).into_iter().filter(|&next| self.floor.contains(next))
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
    pub(super) fn open_directions(&self, state: &State) -> u8 {
        let around = self.around(state.head()).into_iter();
        around.rfold(0, |bits, next| bits << 1 | u8::from(state.is_open(next)))
    }

    /// The move that some [`Snake::open_directions`] force, if they are only one.
    #[inline]
    pub(super) fn forced_move(&self, state: &State, open: u8) -> Option<Square> {
        open.is_power_of_two().then(|| self.around(state.head())[open.trailing_zeros() as usize])
    }

    /// The cell at coordinates that are known to be on the board.
    pub(super) fn at(&self, x: usize, y: usize) -> Square {
        Square((x as u16 + 1) * self.stride + y as u16)
    }

    /// What lies right, left, down and up of a cell of the board, walls included.
    #[inline]
    pub(super) fn around(&self, Square(cell): Square) -> [Square; 4] {
        [cell + self.stride, cell - self.stride, cell + 1, cell - 1].map(Square)
    }

    /// The same as a set, on a board that fits one integer.
    #[inline]
    pub(super) fn beside(&self, cell: Square) -> u128 {
        self.beside[cell.index() % 128]
    }

    #[inline]
    pub(super) fn are_adjacent(&self, a: Square, b: Square) -> bool {
        let gap = a.0.abs_diff(b.0);
        (gap == 1) | (gap == self.stride)
    }

    /// How far apart the numbers of two cells are that lie side by side in a row.
    #[inline]
    pub(super) fn stride(&self) -> usize {
        self.stride.into()
    }

    /// The size of a table that is indexed by cell.
    pub(super) fn slots(&self) -> usize {
        self.coordinates.len()
    }
}
