//! The scorer of iAmCorey/gobang: what a stone of either colour would be worth on each point.
//!
//! `pattern` plays from these scores, `minimax` and `alphabeta` search over them, and some terms
//! sum them up.

mod lookup;
mod table;
#[cfg(test)]
mod tests;

use std::cell::{OnceCell, RefCell};
use std::sync::{Arc, LazyLock};

use arena_core::model::Params;
use arrayvec::ArrayVec;
pub(super) use lookup::{LineScore, PatternScores};
pub(super) use table::{params, resolve};

use crate::gomoku::Gomoku;
use crate::gomoku::rules::{
    Board, Colour, Direction, INDICES, Line, MAX_POINTS, MAX_SIZE, Point, Rule, Stones,
    places_within, renju, set_bits,
};

/// A list of points that needs no allocation.
pub(super) type Points = ArrayVec<Point, MAX_POINTS>;

/// What a stone of each colour would make on a point.
#[derive(Clone, Copy, Default)]
struct PointScores {
    lines: [[LineScore; 4]; 2],
    scores: [i32; 2],
}

/// Sums over the free points near the stones, for each colour.
#[derive(Clone, Copy)]
pub(super) struct Totals {
    /// How many of them make five.
    pub threats: [u32; 2],
    /// The scores of the others. A five is about to be made or blocked, so it is worth nothing.
    pub potential: [f64; 2],
    /// The highest of those scores.
    pub best: [f64; 2],
}

/// A position with the scores of its free points, kept up along the four lines of each move.
pub(super) struct Scorer {
    table: Arc<PatternScores>,
    rule: Rule,
    stones: Stones,
    by_point: Box<[PointScores; INDICES]>,
    /// The colour of the first move.
    first: Colour,
    /// Each move, with the length of `changes` before it.
    moves: Vec<(Point, usize)>,
    changes: Vec<(Point, PointScores)>,
    totals: OnceCell<Totals>,
}

/// Lends this thread's scorer with the built-in table, at the position on `board`. It is quick if
/// that is near the last one.
pub(super) fn with_built_in<R>(game: &Gomoku, board: &Board, read: impl FnOnce(&Scorer) -> R) -> R {
    static TABLE: LazyLock<Arc<PatternScores>> = LazyLock::new(|| {
        let table = PatternScores::of(&Params::defaults(&params()), false);
        Arc::new(table.expect("the built-in table is valid"))
    });
    thread_local!(static SCORER: RefCell<Option<Scorer>> = const { RefCell::new(None) });

    SCORER.with_borrow_mut(|kept| {
        kept.take_if(|scorer| scorer.rule != game.rule() || scorer.stones.size() != game.size());
        let scorer = kept.get_or_insert_with(|| Scorer::new(game, TABLE.clone()));
        scorer.sync_with(board);
        read(scorer)
    })
}

impl Scorer {
    /// An empty board.
    pub fn new(game: &Gomoku, table: Arc<PatternScores>) -> Self {
        let mut scorer = Self {
            table,
            rule: game.rule(),
            stones: Stones::new(game.size()),
            by_point: Box::new([PointScores::default(); INDICES]),
            first: Colour::Black,
            moves: Vec::new(),
            changes: Vec::new(),
            totals: OnceCell::new(),
        };
        for point in Point::all(game.size()) {
            for direction in Direction::ALL {
                let lines = scorer.lines(point, direction);
                scorer.rescore(point, direction, lines);
            }
        }

        scorer
    }

    /// Takes back and makes moves until this is the position on `board`.
    pub fn sync_with(&mut self, board: &Board) {
        let moves = self.moves.iter().map(|&(point, _)| point);
        let shared = board.shared_moves(self.first, moves);
        while self.moves.len() > shared {
            self.undo();
        }
        self.first = board.first_colour();
        for &point in &board.moves()[shared..] {
            self.play(point);
        }
    }

    pub fn play(&mut self, point: Point) {
        self.totals.take();
        self.stones.flip(point, self.to_move());
        self.moves.push((point, self.changes.len()));
        for direction in Direction::ALL {
            let lines = self.lines(point, direction);
            let Line { free, place: start, .. } = lines[0];
            for place in set_bits(free & places_within(self.table.reach(), start)) {
                let near = point.along(direction, place as i32 - start as i32);
                self.changes.push((near, self.by_point[near.index()]));
                self.rescore(near, direction, lines.map(|line| Line { place, ..line }));
            }
        }
    }

    pub fn undo(&mut self) {
        self.totals.take();
        let (point, changes_before) = self.moves.pop().expect("a move was made");
        self.stones.flip(point, self.to_move());
        for (near, scores) in self.changes.drain(changes_before..) {
            self.by_point[near.index()] = scores;
        }
    }

    fn lines(&self, point: Point, direction: Direction) -> [Line; 2] {
        Colour::BOTH.map(|colour| self.stones.line(point, direction, colour))
    }

    #[inline]
    fn rescore(&mut self, point: Point, direction: Direction, lines: [Line; 2]) {
        let scores = &mut self.by_point[point.index()];
        for colour in Colour::BOTH {
            let exactly_five = self.rule.needs_exactly_five(colour);
            let found = self.table.find(lines[colour as usize], exactly_five);
            let before = &mut scores.lines[colour as usize][direction as usize];
            scores.scores[colour as usize] += found.score() - before.score();
            *before = found;
        }
    }

    pub fn to_move(&self) -> Colour {
        self.first.after(self.moves.len())
    }

    pub fn is_full(&self) -> bool {
        self.moves.len() == self.stones.size().pow(2)
    }

    /// The score of a stone on a free point: the sum over its four directions.
    #[inline]
    pub fn score(&self, point: Point, colour: Colour) -> i32 {
        self.by_point[point.index()].scores[colour as usize]
    }

    #[inline]
    pub fn makes_five(&self, point: Point, colour: Colour) -> bool {
        self.by_point[point.index()].lines[colour as usize].iter().any(|found| found.is_five())
    }

    #[inline]
    pub fn totals(&self) -> Totals {
        *self.totals.get_or_init(|| {
            let mut threats = [0; 2];
            let mut sums = [0; 2];
            let mut best = [0; 2];
            for point in self.near_stones() {
                for colour in Colour::BOTH {
                    if self.makes_five(point, colour) {
                        threats[colour as usize] += 1;
                    } else {
                        let score = i64::from(self.score(point, colour));
                        sums[colour as usize] += score;
                        best[colour as usize] = score.max(best[colour as usize]);
                    }
                }
            }
            let unscaled = |score: i64| score as f64 / self.table.scale();
            Totals { threats, potential: sums.map(unscaled), best: best.map(unscaled) }
        })
    }

    pub fn is_forbidden(&self, point: Point) -> bool {
        self.rule.restricts(self.to_move()) && renju::is_forbidden(&self.stones, point)
    }

    /// The free points within two rows and columns of a stone, row by row.
    pub fn near_stones(&self) -> Points {
        let size = self.stones.size();
        let mut free = [0; MAX_SIZE];
        let mut spread = [0; MAX_SIZE + 4];
        for y in 0..size {
            free[y] = self.stones.line(Point::new(0, y), Direction::Across, Colour::Black).free;
            let taken = !free[y] & ((1 << size) - 1);
            spread[y + 2] = taken | taken << 1 | taken << 2 | taken >> 1 | taken >> 2;
        }

        let mut points = Points::new();
        for (y, rows) in spread.windows(5).take(size).enumerate() {
            let near = rows.iter().fold(0, |near, row| near | row);
            for x in set_bits(near & free[y]) {
                points.push(Point::new(x as usize, y));
            }
        }
        points
    }

    /// The points worth scoring in an unfinished game: at least one, and a forbidden one only if
    /// there is no other.
    pub fn candidates(&self) -> Points {
        let size = self.stones.size();
        if self.moves.is_empty() {
            return Points::from_iter([Point::new(size / 2, size / 2)]);
        }

        let mut points = self.near_stones();
        if self.rule.restricts(self.to_move()) {
            let first = points[0];
            points.retain(|point| !self.is_forbidden(*point));
            if points.is_empty() {
                let is_safe = |&p: &Point| self.stones.at(p).is_none() && !self.is_forbidden(p);
                points.push(Point::all(size).find(is_safe).unwrap_or(first));
            }
        }

        points
    }

    /// Keeps only the points that make five if there are any, or else those that block one.
    pub fn keep_urgent(&self, points: &mut Points) {
        let mover = self.to_move();
        let has_five = |&colour: &Colour| points.iter().any(|&p| self.makes_five(p, colour));
        if let Some(colour) = [mover, mover.other()].into_iter().find(has_five) {
            points.retain(|point| self.makes_five(*point, colour));
        }
    }
}
