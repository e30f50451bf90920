//! The network's sums for a position, brought up to date move by move when an evaluation is wanted.

use super::lanes::{Kernel, Lanes, PRODUCT_UNIT, Vector};
use super::{
    HIDDEN_UNIT, MAX_EVALUATION, Network, ODDS_UNIT, OUTPUT_UNIT, TERM_SUM_UNIT, TERM_UNIT,
    through, turned,
};
use crate::gomoku::engine::field::{Change, Field};
use crate::gomoku::{Colour, MAX_SIZE, Point};

/// The network numbers the lines so that a set of them fits in two words.
pub(in super::super) const LINES: usize = 128;

/// The lines through a point, by direction. On the largest board, two corners join the next diagonal.
#[inline(always)]
pub(in super::super) fn lines_through(point: Point) -> [usize; 4] {
    let x = point.x();
    let y = point.y();
    let diagonal = |number: usize| MAX_SIZE + number.min(63 - MAX_SIZE);
    [y % 64, 64 + x, diagonal((MAX_SIZE - 1 + x).wrapping_sub(y)), 64 + diagonal(x + y)]
}

/// The sums after one move, less those of the empty board.
#[derive(Clone)]
struct Ply {
    terms: Lanes,
    squares: Lanes,
    /// Where each line's sum is kept.
    slots: [u16; LINES],
    /// How many slots this ply and the earlier ones use.
    used: usize,
    hash: u64,
}

pub(in super::super) struct Sums {
    /// The empty board, then one entry for each move.
    plies: Vec<Ply>,
    /// The first is for lines that no move has changed. Each ply adds those that it changes.
    slots: Vec<Lanes>,
    /// What a move adds to each line. It is 0 between moves.
    gains: Box<[Lanes; LINES]>,
    /// The hidden layer and the evaluation of the last ply, and its hash.
    pub(super) hidden: Lanes,
    pub(super) evaluation: i32,
    evaluated: Option<u64>,
}

impl Sums {
    pub fn new() -> Self {
        let zero = Lanes::default();
        Self {
            plies: vec![Ply { terms: zero, squares: zero, slots: [0; LINES], used: 1, hash: 0 }],
            slots: vec![zero],
            gains: Box::new([zero; LINES]),
            hidden: zero,
            evaluation: 0,
            evaluated: None,
        }
    }

    /// Follows `field`, and gives its value for the side to move.
    #[inline]
    pub fn evaluate(&mut self, field: &Field, network: &Network) -> i32 {
        if self.evaluated != Some(field.hash()) {
            Evaluation { sums: self, field, network }.run_fastest();
        }
        self.evaluation
    }

    /// The sum of a line in the position last evaluated.
    #[inline(always)]
    pub(super) fn line<V: Vector>(&self, line: usize) -> V {
        V::load(&self.slots[usize::from(self.last().slots[line])])
    }

    #[inline(always)]
    fn last(&self) -> &Ply {
        self.plies.last().expect("the empty board stays")
    }

    /// Adds the ply in which these points changed.
    #[inline(always)]
    fn push<V: Vector>(&mut self, changes: &[Change], hash: u64, network: &Network) {
        self.plies.extend_from_within(self.plies.len() - 1..);
        let ply = self.plies.last_mut().expect("it has just been added");
        if self.slots.len() < ply.used + LINES {
            self.slots.resize(ply.used + 4 * LINES, Lanes::default());
        }

        let to_sum = V::splat((PRODUCT_UNIT * TERM_SUM_UNIT / TERM_UNIT) as i16);
        let mut terms = V::load(&ply.terms);
        let mut changed_lines = [0_u64; 2];
        let gains = &mut *self.gains;
        let gates = &*network.gates;
        for Change { point, before, after } in changes {
            let old: V = network.terms.of(before.crosses);
            let new: V = network.terms.of(after.crosses);
            terms = terms.plus(new.times(to_sum)).minus(old.times(to_sum));

            for (direction, line) in lines_through(*point).into_iter().enumerate() {
                let lost = old.times(V::load(&gates[before.entry(direction)]));
                let won = new.times(V::load(&gates[after.entry(direction)]));
                gains[line] = V::load(&gains[line]).plus(won.minus(lost)).store();
                changed_lines[direction % 2] |= 1 << (line % 64);
            }
        }

        let mut squares = V::load(&ply.squares);
        let mut used = ply.used;
        let slots = &mut self.slots[..];
        for (word, mut bits) in changed_lines.into_iter().enumerate() {
            while bits != 0 {
                let line = (64 * word + bits.trailing_zeros() as usize) % LINES;
                let old = V::load(&slots[usize::from(ply.slots[line])]);
                let new = old.plus(V::load(&std::mem::take(&mut gains[line])));
                squares = squares.plus(square(new).minus(square(old)));
                slots[used] = new.store();
                ply.slots[line] = used as u16;
                used = used + 1;
                bits = bits & (bits - 1);
            }
        }

        ply.terms = terms.store();
        ply.squares = squares.store();
        ply.used = used;
        ply.hash = hash;
    }

    #[inline(always)]
    fn finish<V: Vector>(&mut self, mover: Colour, network: &Network) {
        let terms = turned(V::load(&self.last().terms), mover).store();
        let squares = turned(V::load(&self.last().squares), mover).store();
        let hidden = through(&network.from_terms, &terms, V::load(&network.hidden_bias));
        let hidden = through(&network.from_squares, &squares, hidden).rectified();

        let output = i64::from(hidden.dot(V::load(&network.output))) * i64::from(ODDS_UNIT);
        let evaluation = (output / (HIDDEN_UNIT * OUTPUT_UNIT) as i64) as i32;
        self.evaluation = evaluation.clamp(-MAX_EVALUATION, MAX_EVALUATION);
        (self.hidden, self.evaluated) = (hidden.store(), Some(self.last().hash));
    }
}

#[inline(always)]
fn square<V: Vector>(line: V) -> V {
    line.rectified().times(line)
}

/// Bringing the sums up to date, and the hidden layer with them.
pub(super) struct Evaluation<'a> {
    pub sums: &'a mut Sums,
    pub field: &'a Field,
    pub network: &'a Network,
}

impl Kernel for Evaluation<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { sums, field, network } = self;
        sums.slots[0] = network.line_bias;
        sums.plies.truncate(field.played() + 1);
        while sums.last().hash != field.hash_at(sums.plies.len() - 1) {
            sums.plies.pop();
        }

        for ply in sums.plies.len()..=field.played() {
            sums.push::<V>(field.changes_at(ply), field.hash_at(ply), network);
        }
        sums.finish::<V>(field.to_move(), network);
    }
}
