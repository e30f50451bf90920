//! The board, as two sets of nine bits.

use std::fmt;
use std::hint::select_unpredictable;

use arena_core::model::{Rng, Seat};

/// A square, from 0 to 8, row by row from the top left.
pub type Square = u8;

/// The marks of seats 0 and 1.
pub(super) const MARKS: [char; 2] = ['X', 'O'];

/// One more than the highest [`Board::index`].
pub(super) const INDICES: usize = 3_usize.pow(9);

const ALL: u16 = 0o777;
pub(super) const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

/// The square in column `x` and row `y`, if there is one.
#[inline]
pub(super) fn square_at(x: i64, y: i64) -> Option<Square> {
    ((0..3).contains(&x) && (0..3).contains(&y)).then(|| (3 * y + x) as Square)
}

/// What is looked up about a set of squares.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct SetInfo {
    members: [Square; 9],
    count: u8,
    has_line: bool,
    /// The set's bits, read as digits in base 3.
    ternary: u16,
}

static SET_INFO: [SetInfo; 512] = {
    let mut table = [SetInfo { members: [0; 9], count: 0, has_line: false, ternary: 0 }; 512];
    let mut set = 0;
    while set <= ALL {
        let info = &mut table[set as usize];
        let mut square = 0;
        while square < 9 {
            if set >> square & 1 == 1 {
                info.members[info.count as usize] = square;
                info.count += 1;
                info.ternary += 3_u16.pow(square as u32);
            }
            square += 1;
        }
        let mut line = 0;
        while line < LINES.len() {
            info.has_line |= set & LINES[line] == LINES[line];
            line += 1;
        }
        set += 1;
    }
    table
};

/// A set of squares, which iterates in rising order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cells(u16);

impl Cells {
    #[inline]
    fn info(self) -> &'static SetInfo {
        &SET_INFO[usize::from(self.0 & ALL)]
    }

    /// The set with square 0 in the lowest bit.
    #[inline]
    pub(super) fn bits(self) -> u16 {
        self.0
    }

    /// The square alone.
    #[inline]
    pub(crate) fn only(square: Square) -> Self {
        Self(1 << square)
    }

    /// Whether the square is in the set.
    #[inline]
    pub fn contains(self, square: Square) -> bool {
        square < 9 && self.0 >> square & 1 == 1
    }

    /// How many squares there are.
    #[inline]
    pub fn size(self) -> u32 {
        self.info().count.into()
    }

    /// A uniform member of a set that has one.
    #[inline]
    pub fn pick(self, rng: &mut Rng) -> Square {
        self.info().members[rng.below(self.size()) as usize]
    }
}

impl Iterator for Cells {
    type Item = Square;

    #[inline]
    fn next(&mut self) -> Option<Square> {
        let lowest = (self.0 != 0).then(|| self.0.trailing_zeros() as Square)?;
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}

impl FromIterator<Square> for Cells {
    fn from_iter<I: IntoIterator<Item = Square>>(cells: I) -> Self {
        Self(cells.into_iter().fold(0, |set, square| set | 1 << square))
    }
}

/// A position. The default is the empty board, where X moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board {
    /// The marks of the side to move, and of the side that has just moved.
    to_move: Cells,
    moved: Cells,
    steps: u32,
}

impl Board {
    /// How many marks there are.
    #[inline]
    pub fn steps(self) -> u32 {
        self.steps
    }

    /// The seat whose turn it is, or would be if the game went on.
    #[inline]
    pub fn mover(self) -> Seat {
        self.steps as usize % 2
    }

    /// The squares without a mark.
    #[inline]
    pub fn free(self) -> Cells {
        Cells(ALL & !(self.to_move.0 | self.moved.0))
    }

    /// A uniform free square. It is `free().pick(rng)`, but the draw need not wait for a lookup.
    #[inline]
    pub(crate) fn random_square(self, rng: &mut Rng) -> Square {
        self.free().info().members[rng.below(9 - self.steps) as usize]
    }

    /// The end of a game of [`Board::random_square`]s. When a game ends is hard to predict, so this
    /// fills the whole board without a branch, and keeps the first position that was over.
    #[inline]
    pub(super) fn random_end(self, rng: &mut Rng) -> Self {
        let draws: [u32; 8] = rng.below_falling(9 - self.steps);
        let mut board = self;
        let mut end = self;
        for draw in draws.into_iter().chain([0]) {
            board = board.after(board.free().info().members[draw as usize]);
            end = select_unpredictable(end.is_over(), end, board);
        }
        end
    }

    /// The board after the mover marks a free square.
    #[inline]
    pub fn after(self, square: Square) -> Self {
        Self {
            to_move: self.moved,
            moved: Cells(self.to_move.0 | 1 << square),
            steps: self.steps + 1,
        }
    }

    /// The seat that has three in a line.
    #[inline]
    pub fn winner(self) -> Option<Seat> {
        self.moved.info().has_line.then_some(1 - self.mover())
    }

    /// Whether a seat has won or the board is full.
    #[inline]
    pub fn is_over(self) -> bool {
        self.moved.info().has_line | (self.steps == 9)
    }

    /// What a finished game is worth to `seat`: 0 for a draw, and for a win more the sooner it
    /// came. An unfinished game is worth 0.
    #[inline]
    pub fn worth(self, seat: Seat) -> i32 {
        let size = 10 - self.steps as i32;
        self.winner().map_or(0, |winner| if winner == seat { size } else { -size })
    }

    /// The squares that a seat has marked.
    #[inline]
    pub(super) fn marks(self, seat: Seat) -> Cells {
        if seat == self.mover() { self.to_move } else { self.moved }
    }

    /// The seat that has marked a square.
    pub fn owner(self, square: Square) -> Option<Seat> {
        (0..2).find(|&seat| self.marks(seat).contains(square))
    }

    /// A number below [`INDICES`] that no other position has.
    #[inline]
    pub(crate) fn index(self) -> usize {
        usize::from(self.moved.info().ternary + 2 * self.to_move.info().ternary)
    }

    /// Every position that a game can reach, each before those that follow from it.
    pub fn all() -> Vec<Self> {
        let mut seen = vec![false; INDICES];
        let mut boards = vec![Self::default()];
        let mut next = 0;
        while let Some(&board) = boards.get(next) {
            if !board.is_over() {
                for child in board.free().map(|square| board.after(square)) {
                    if !seen[child.index()] {
                        seen[child.index()] = true;
                        boards.push(child);
                    }
                }
            }
            next += 1;
        }

        boards
    }
}

/// The nine squares row by row, such as `X...O....`.
impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (0..9).try_for_each(|square| self.owner(square).map_or('.', |seat| MARKS[seat]).fmt(out))
    }
}
