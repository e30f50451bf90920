//! One game in play: the stones, their order, and who has won.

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
    pub const ALL: [Self; 3] = [Self::Freestyle, Self::Standard, Self::Renju];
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
        Self { stones, points, slots, played: 0, area, rule, status: Status::Playing }
    }

    /// The position after `moves`, black first. An error names the move that cannot be made.
    ///
    /// A forbidden stone ends the game only as the last move. Before that, white has let it
    /// stand, and so any renju diagram can be set up.
    pub fn from_moves(size: usize, rule: Rule, moves: &[Point]) -> Result<Self, String> {
        let mut board = Self::new(size, rule);
        for (number, &point) in (1..).zip(moves) {
            let cause = if point.x() >= size || point.y() >= size {
                format!("is off the {size}x{size} board")
            } else if !board.is_free(point) {
                format!("repeats move {}; remove one", board.slots[point.index()] + 1)
            } else if board.status == Status::Five {
                format!("comes after move {} made five; end the list there", number - 1)
            } else {
                board.set_up(&[point]);
                continue;
            };
            return Err(format!("move {number} ({point}) {cause}"));
        }

        Ok(board)
    }

    /// The position with these stones of black's and of white's, in whatever order they came.
    pub(super) fn from_stones(
        size: usize,
        rule: Rule,
        stones: &[Vec<Point>; 2],
    ) -> Result<Self, String> {
        let [black, white] = stones.each_ref().map(Vec::len);
        if !matches!(black.checked_sub(white), Some(0 | 1)) {
            return Err(format!(
                "it has {black} black and {white} white stones, but the colours take turns, black first"
            ));
        }

        let mut board = Self::new(size, rule);
        (0..black + white).for_each(|turn| board.set_up(&[stones[turn % 2][turn / 2]]));

        let has_five = |colour: Colour| {
            stones[colour as usize].iter().any(|&point| board.makes_five(point, colour))
        };
        board.status = match (has_five(board.to_move()), has_five(board.to_move().other())) {
            (true, _) => return Err("the side to move has five already".to_owned()),
            (false, true) => Status::Five,
            (false, false) if board.played == board.area => Status::Draw,
            (false, false) => Status::Playing,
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

    /// Every stone in the order of play, black first, with the opening.
    #[inline]
    pub fn moves(&self) -> &[Point] {
        &self.points[..self.played]
    }

    /// The points without a stone, in an order that depends only on the moves.
    #[inline]
    pub fn free_points(&self) -> &[Point] {
        &self.points[self.played..self.area]
    }

    /// The colour of the next stone.
    #[inline]
    pub fn to_move(&self) -> Colour {
        Colour::after(self.played)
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
    pub(super) fn stones(&self) -> &Stones {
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

    /// Plays moves that [`Board::from_moves`] accepts.
    pub(super) fn set_up(&mut self, moves: &[Point]) {
        for &point in moves {
            self.status = Status::Playing;
            self.play(point);
        }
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
