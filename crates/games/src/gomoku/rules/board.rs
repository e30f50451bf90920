//! One game in play: the stones, their order, and who has won.

use arena_core::text::InputError;
use itertools::Itertools;

use super::point::{INDICES, MAX_POINTS, Point};
use super::renju;
use super::stones::{Colour, Stones};

/// What counts as a win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// Five or more in a row.
    Freestyle,
    /// Exactly five.
    Standard,
    /// Five or more for white. Exactly five for black, who loses on a forbidden point.
    Renju,
}

impl Rule {
    /// Every rule.
    pub const ALL: [Self; 3] = [Self::Freestyle, Self::Standard, Self::Renju];
    /// Their names in specs, in the same order.
    pub const NAMES: &[&str] = &["freestyle", "standard", "renju"];

    /// The name in specs.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Whether six or more in a row fail to win for a colour.
    #[inline]
    pub fn needs_exactly_five(self, colour: Colour) -> bool {
        self == Self::Standard || self.restricts(colour)
    }

    /// Whether a colour has forbidden points.
    #[inline]
    pub fn restricts(self, colour: Colour) -> bool {
        self == Self::Renju && colour == Colour::Black
    }
}

/// How a game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Playing,
    /// The last stone made five.
    Five,
    /// The last stone is black's, on a forbidden point.
    Foul,
    /// The board is full.
    Draw,
}

/// Moves by the two colours in turn. Black makes the first, unless a record or a position says
/// otherwise.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sequence {
    pub first: Colour,
    pub moves: Vec<Point>,
}

impl Sequence {
    pub fn black_first(moves: Vec<Point>) -> Self {
        Self { first: Colour::Black, moves }
    }

    /// Moves after which `to_move` is to move, if it is given.
    pub fn ending_with(moves: Vec<Point>, to_move: Option<Colour>) -> Self {
        Self { first: to_move.map_or(Colour::Black, |colour| colour.after(moves.len())), moves }
    }

    /// The stones in some order of turns, if their numbers allow one.
    pub fn of_stones(black: &[Point], white: &[Point], to_move: Option<Colour>) -> Option<Self> {
        let first = to_move.map_or(Colour::Black, |colour| colour.after(black.len() + white.len()));
        let (leading, following) =
            if first == Colour::Black { (black, white) } else { (white, black) };
        if !matches!(leading.len().checked_sub(following.len()), Some(0 | 1)) {
            return None;
        }
        Some(Self { first, moves: leading.iter().interleave(following).copied().collect() })
    }

    pub fn to_move(&self) -> Colour {
        self.first.after(self.moves.len())
    }
}

/// A position, with the moves that led to it.
#[derive(Clone)]
pub struct Board {
    stones: Stones,
    /// The moves in order, then the free points in no order. So a random move is one draw.
    points: [Point; MAX_POINTS],
    /// Where each point is in `points`.
    slots: [u16; INDICES],
    played: usize,
    area: usize,
    rule: Rule,
    /// The colour of the first move.
    first: Colour,
    status: Status,
}

impl Board {
    /// An empty board, with a side of at most [`MAX_SIZE`](super::MAX_SIZE).
    pub fn new(size: usize, rule: Rule) -> Self {
        let mut points = [Point::default(); MAX_POINTS];
        let mut slots = [0; INDICES];
        for (slot, point) in Point::all(size).enumerate() {
            points[slot] = point;
            slots[point.index()] = slot as u16;
        }
        let stones = Stones::new(size);
        let area = size * size;
        Self {
            stones,
            points,
            slots,
            played: 0,
            area,
            rule,
            first: Colour::Black,
            status: Status::Playing,
        }
    }

    /// The position after `moves`, black first. An error names the move that cannot be made.
    ///
    /// A forbidden stone ends the game only as the last move. Before that, white has let it
    /// stand, and so any renju diagram can be set up.
    pub fn from_moves(size: usize, rule: Rule, moves: &[Point]) -> Result<Self, InputError> {
        Self::from_sequence(size, rule, &Sequence::black_first(moves.to_vec()))
    }

    /// Like [`Board::from_moves`], with either colour first.
    pub(crate) fn from_sequence(
        size: usize,
        rule: Rule,
        sequence: &Sequence,
    ) -> Result<Self, InputError> {
        let mut board = Self { first: sequence.first, ..Self::new(size, rule) };
        for (number, &point) in (1..).zip(&sequence.moves) {
            if let Some(cause) = board.why_unplayable(point) {
                return Err(format!("move {number} ({point}) {cause}").into());
            }
            board.play_on(point);
        }

        Ok(board)
    }

    fn why_unplayable(&self, point: Point) -> Option<String> {
        let size = self.size();
        if point.x() >= size || point.y() >= size {
            Some(format!("is off the {size}x{size} board"))
        } else if !self.is_free(point) {
            Some(format!("repeats move {}; remove one", self.slots[point.index()] + 1))
        } else if self.status == Status::Five {
            Some(format!("comes after move {} made five; end the list there", self.played))
        } else {
            None
        }
    }

    /// The position with these stones, whose order is made up: only the finished board is judged.
    pub(crate) fn from_stones(
        size: usize,
        rule: Rule,
        stones: &Sequence,
    ) -> Result<Self, InputError> {
        let mut board = Self::new(size, rule);
        board.set_up(stones);

        let has_five = |colour: Colour| {
            let is_in_five = |&point: &Point| {
                board.stone(point) == Some(colour) && board.makes_five(point, colour)
            };
            stones.moves.iter().any(is_in_five)
        };
        if has_five(board.to_move()) {
            return Err("the side to move has five already".into());
        }
        board.status = if has_five(board.to_move().other()) {
            Status::Five
        } else if board.played == board.area {
            Status::Draw
        } else {
            Status::Playing
        };
        Ok(board)
    }

    /// The number of points along a side.
    #[inline]
    pub fn size(&self) -> usize {
        self.stones.size()
    }

    /// What counts as a win.
    #[inline]
    pub fn rule(&self) -> Rule {
        self.rule
    }

    #[inline]
    pub(crate) fn status(&self) -> Status {
        self.status
    }

    /// Whether a side has won or the board is full.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.status != Status::Playing
    }

    /// Every stone in the order of play, with the opening. The first is [`Board::first_colour`]'s.
    #[inline]
    pub fn moves(&self) -> &[Point] {
        &self.points[..self.played]
    }

    /// How many moves it starts with that are also those of a game that `first` began.
    pub(crate) fn shared_moves(&self, first: Colour, moves: impl Iterator<Item = Point>) -> usize {
        if first != self.first {
            return 0;
        }
        moves.zip(self.moves()).take_while(|(other, own)| other == *own).count()
    }

    /// The points without a stone, in an order that depends only on the moves.
    #[inline]
    pub fn free_points(&self) -> &[Point] {
        &self.points[self.played..self.area]
    }

    /// The colour of the next stone.
    #[inline]
    pub fn to_move(&self) -> Colour {
        self.first.after(self.played)
    }

    /// The colour of the first move: black, unless a record or a position gave it to white.
    #[inline]
    pub fn first_colour(&self) -> Colour {
        self.first
    }

    /// The colour that has won.
    #[inline]
    pub fn winner(&self) -> Option<Colour> {
        match self.status {
            Status::Five => Some(self.to_move().other()),
            Status::Foul => Some(Colour::White),
            Status::Playing | Status::Draw => None,
        }
    }

    #[inline]
    pub(crate) fn stones(&self) -> &Stones {
        &self.stones
    }

    /// Whether a point is on the board and has no stone.
    #[inline]
    pub fn is_free(&self, point: Point) -> bool {
        point.x().max(point.y()) < self.size()
            && usize::from(self.slots[point.index()]) >= self.played
    }

    /// The stone on a point. There is none off the board.
    #[inline]
    pub fn stone(&self, point: Point) -> Option<Colour> {
        if point.x().max(point.y()) < self.size() { self.stones.at(point) } else { None }
    }

    /// The lengths of the unbroken rows that a stone of `colour` on a point of the board would be
    /// part of: across, down, and along both diagonals.
    #[inline]
    pub fn rows(&self, point: Point, colour: Colour) -> [u32; 4] {
        self.stones.rows(point, colour)
    }

    /// Whether a stone of `colour` on a point wins.
    pub fn makes_five(&self, point: Point, colour: Colour) -> bool {
        let exactly = self.rule.needs_exactly_five(colour);
        self.stones.rows(point, colour).iter().any(|&row| row == 5 || row > 5 && !exactly)
    }

    /// Whether the side to move would lose at once by playing on a free point.
    #[inline]
    pub fn is_forbidden(&self, point: Point) -> bool {
        self.rule.restricts(self.to_move()) && renju::is_forbidden(&self.stones, point)
    }

    /// The points that are forbidden to the side to move, by x and then by y.
    pub fn forbidden(&self) -> impl Iterator<Item = Point> {
        let is_forbidden = |&point: &Point| self.is_free(point) && self.is_forbidden(point);
        let side = if self.is_over() { 0 } else { self.size() };
        (0..side).flat_map(move |x| (0..side).map(move |y| Point::new(x, y))).filter(is_forbidden)
    }

    /// Plays moves that [`Board::from_sequence`] accepts, on an empty board.
    pub(crate) fn set_up(&mut self, sequence: &Sequence) {
        self.first = sequence.first;
        for &point in &sequence.moves {
            self.play_on(point);
        }
    }

    /// Plays a move, even if the one before it ended the game.
    fn play_on(&mut self, point: Point) {
        self.status = Status::Playing;
        self.play(point);
    }

    /// Takes back the last move, before which the game was not over.
    #[inline]
    pub(crate) fn undo(&mut self) {
        self.played -= 1;
        self.stones.flip(self.points[self.played], self.to_move());
        self.status = Status::Playing;
    }

    /// Puts the next stone on a free point of an unfinished game.
    #[inline(always)]
    pub fn play(&mut self, point: Point) {
        let colour = self.to_move();
        let foul = self.is_forbidden(point);
        let played = self.played;
        let slot = self.slots[point.index()];
        let displaced = self.points[played];
        let has_long_row = self.stones.flip(point, colour);
        self.points[usize::from(slot)] = displaced;
        self.slots[displaced.index()] = slot;
        self.points[played] = point;
        self.slots[point.index()] = played as u16;
        self.played = played + 1;

        if has_long_row && self.makes_five(point, colour) {
            self.status = Status::Five;
        } else if foul {
            self.status = Status::Foul;
        } else if self.played == self.area {
            self.status = Status::Draw;
        }
    }
}
