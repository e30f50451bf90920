//! The stones on a board, as one set of bits for each line and colour.

use std::sync::LazyLock;

use super::point::{Direction, LINES, MAX_SIZE, Point};

/// The colour of a stone. As a number it is the seat that plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Colour {
    /// Seat 0, which moves first.
    Black,
    /// Seat 1.
    White,
}

impl Colour {
    pub(crate) const BOTH: [Self; 2] = [Self::Black, Self::White];

    /// The colour that moves after `moves` moves, if this one makes the first.
    #[inline]
    pub(crate) fn after(self, moves: usize) -> Self {
        if (self as usize + moves).is_multiple_of(2) { Self::Black } else { Self::White }
    }

    /// The opposing colour.
    #[inline]
    pub fn other(self) -> Self {
        self.after(1)
    }

    /// `black` or `white`.
    pub fn name(self) -> &'static str {
        ["black", "white"][self as usize]
    }
}

/// One line of the board as a colour sees it. Places that are in neither set hold an enemy stone
/// or lie off the board.
#[derive(Clone, Copy)]
pub(crate) struct Line {
    pub own: u32,
    pub free: u32,
    /// The place of the point through which the line was taken.
    pub place: u32,
}

/// For each size of board, the places on each line that it has.
static ON_BOARD: LazyLock<[[u32; LINES]; MAX_SIZE + 1]> = LazyLock::new(|| {
    std::array::from_fn(|size| {
        let mut full = Stones::new(size);
        for point in Point::all(size) {
            full.flip(point, Colour::Black);
        }
        full.lines[Colour::Black as usize]
    })
});

/// Where the stones are, with no order of play and no rule.
#[derive(Clone)]
pub(crate) struct Stones {
    lines: [[u32; LINES]; 2],
    size: usize,
}

impl Stones {
    pub fn new(size: usize) -> Self {
        Self { lines: [[0; LINES]; 2], size }
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    /// Puts a stone on a free point, or takes it off again. Returns whether one of the point's
    /// lines now holds five or more of that colour in a row, at the point or elsewhere.
    #[inline(always)]
    pub fn flip(&mut self, point: Point, colour: Colour) -> bool {
        let lines = &mut self.lines[colour as usize];
        let mut flip = |direction| {
            let (line, place) = point.on_line(direction);
            lines[line] ^= 1 << place;
            u64::from(lines[line])
        };
        // A line leaves its top bits clear, so two can share a word.
        let straight = flip(Direction::Across) | flip(Direction::Down) << 32;
        let slanted = flip(Direction::Falling) | flip(Direction::Rising) << 32;
        let fives = |bits: u64| {
            let pairs = bits & bits >> 1;
            pairs & pairs >> 2 & bits >> 4
        };
        fives(straight) | fives(slanted) != 0
    }

    pub fn at(&self, point: Point) -> Option<Colour> {
        let (line, place) = point.on_line(Direction::Across);
        Colour::BOTH.into_iter().find(|&colour| self.lines[colour as usize][line] >> place & 1 == 1)
    }

    /// A colour's stones in row `y`, with column 0 in the lowest bit.
    #[inline]
    pub fn across(&self, y: usize, colour: Colour) -> u32 {
        self.lines[colour as usize][Point::new(0, y).on_line(Direction::Across).0]
    }

    /// A colour's stones and the free points, on every line.
    #[inline(always)]
    pub fn all_lines(&self, colour: Colour) -> (&[u32; LINES], [u32; LINES]) {
        let on_board = &ON_BOARD[self.size];
        let [black, white] = &self.lines;
        let free = std::array::from_fn(|line| on_board[line] & !(black[line] | white[line]));
        (&self.lines[colour as usize], free)
    }

    /// The line through a point.
    #[inline]
    pub fn line(&self, point: Point, direction: Direction, colour: Colour) -> Line {
        let (line, place) = point.on_line(direction);
        let x = point.x();
        let y = point.y();
        let last = self.size - 1;
        let (first, last) = match direction {
            Direction::Across | Direction::Down => (0, last),
            Direction::Falling => (x.saturating_sub(y), last - y.saturating_sub(x)),
            Direction::Rising => ((x + y).saturating_sub(last), last.min(x + y)),
        };

        let on_board = (2 << last) - (1 << first);
        let free = on_board & !(self.lines[0][line] | self.lines[1][line]);
        Line { own: self.lines[colour as usize][line], free, place }
    }

    /// The length in each direction of the row that a stone of `colour` on the point is part of.
    pub fn rows(&self, point: Point, colour: Colour) -> [u32; 4] {
        Direction::ALL.map(|direction| {
            let (line, place) = point.on_line(direction);
            row_length(self.lines[colour as usize][line] | 1 << place, place)
        })
    }
}

/// The length of the unbroken row of set bits through `place`, whose own bit is set.
#[inline]
pub(crate) fn row_length(bits: u32, place: u32) -> u32 {
    (bits >> place).trailing_ones() + (bits << (31 - place)).leading_ones() - 1
}
