//! The network's first layer for a position. As in NNUE, it is updated from what each move changed,
//! and only when an evaluation is wanted.

use super::simd::{Kernel, PRODUCT_UNIT, QuantisedRow, Vector};
use super::{
    EMBEDDING_SUM_UNIT, EMBEDDING_UNIT, HIDDEN_UNIT, MAX_EVALUATION, Network, ODDS_UNIT,
    OUTPUT_UNIT, affine, from_perspective,
};
use crate::gomoku::engine::board::{Change, SearchBoard};
use crate::gomoku::{Colour, MAX_SIZE, Point};

/// The network numbers the lines so that a set of them fits in two words.
pub(crate) const LINES: usize = 128;

/// The lines through a point, by direction. On the largest board, two corners join the next
/// diagonal.
#[inline(always)]
pub(crate) fn lines_through(point: Point) -> [usize; 4] {
    let x = point.x();
    let y = point.y();
    let diagonal = |number: usize| MAX_SIZE + number.min(63 - MAX_SIZE);
    [y % 64, 64 + x, diagonal((MAX_SIZE - 1 + x).wrapping_sub(y)), 64 + diagonal(x + y)]
}

/// The sums after one move, less those of the empty board.
#[derive(Clone)]
struct Ply {
    embeddings: QuantisedRow,
    squares: QuantisedRow,
    /// Where each line's sum is kept.
    slots: [u16; LINES],
    /// How many slots this ply and the earlier ones use.
    used: usize,
    hash: u64,
}

pub(crate) struct Accumulator {
    /// The empty board, then one entry for each move.
    plies: Vec<Ply>,
    /// The first is for lines that no move has changed. Each ply adds those that it changes.
    slots: Vec<QuantisedRow>,
    /// What a move adds to each line. It is 0 between moves.
    line_deltas: Box<[QuantisedRow; LINES]>,
    /// The hidden layer and the evaluation of the last ply, and its hash.
    pub(super) hidden: QuantisedRow,
    pub(super) evaluation: i32,
    evaluated: Option<u64>,
}

impl Accumulator {
    pub fn new() -> Self {
        let zero = QuantisedRow::default();
        Self {
            plies: vec![Ply {
                embeddings: zero,
                squares: zero,
                slots: [0; LINES],
                used: 1,
                hash: 0,
            }],
            slots: vec![zero],
            line_deltas: Box::new([zero; LINES]),
            hidden: zero,
            evaluation: 0,
            evaluated: None,
        }
    }

    /// The value of `board` for the side to move.
    #[inline]
    pub fn evaluate(&mut self, board: &SearchBoard, network: &Network) -> i32 {
        if self.evaluated != Some(board.hash()) {
            EvaluationKernel { accumulator: self, board, network }.run_fastest();
        }
        self.evaluation
    }

    /// The sum of a line in the position last evaluated.
    #[inline(always)]
    pub(crate) fn line<V: Vector>(&self, line: usize) -> V {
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
            self.slots.resize(ply.used + 4 * LINES, QuantisedRow::default());
        }

        let to_sum = V::splat((PRODUCT_UNIT * EMBEDDING_SUM_UNIT / EMBEDDING_UNIT) as i16);
        let mut embeddings = V::load(&ply.embeddings);
        let mut changed_lines = [0_u64; 2];
        let line_deltas = &mut *self.line_deltas;
        let gates = &*network.gates;
        for Change { point, before, with_move } in changes {
            let old: V = network.embeddings.of(before.combinations);
            let new: V = network.embeddings.of(with_move.combinations);
            embeddings = embeddings.plus(new.times(to_sum)).minus(old.times(to_sum));

            for (direction, line) in lines_through(*point).into_iter().enumerate() {
                let removed = old.times(V::load(&gates[before.entry(direction)]));
                let added = new.times(V::load(&gates[with_move.entry(direction)]));
                line_deltas[line] = V::load(&line_deltas[line]).plus(added.minus(removed)).store();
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
                let new = old.plus(V::load(&std::mem::take(&mut line_deltas[line])));
                squares = squares.plus(square(new).minus(square(old)));
                slots[used] = new.store();
                ply.slots[line] = used as u16;
                used += 1;
                bits &= bits - 1;
            }
        }

        ply.embeddings = embeddings.store();
        ply.squares = squares.store();
        ply.used = used;
        ply.hash = hash;
    }

    #[inline(always)]
    fn run_hidden_layer<V: Vector>(&mut self, mover: Colour, network: &Network) {
        let embeddings = from_perspective(V::load(&self.last().embeddings), mover).store();
        let squares = from_perspective(V::load(&self.last().squares), mover).store();
        let hidden = affine(&network.from_embeddings, &embeddings, V::load(&network.hidden_bias));
        let hidden = affine(&network.from_squares, &squares, hidden).relu();

        let output = i64::from(hidden.dot(V::load(&network.output))) * i64::from(ODDS_UNIT);
        let evaluation = (output / (HIDDEN_UNIT * OUTPUT_UNIT) as i64) as i32;
        self.evaluation = evaluation.clamp(-MAX_EVALUATION, MAX_EVALUATION);
        self.hidden = hidden.store();
        self.evaluated = Some(self.last().hash);
    }
}

#[inline(always)]
fn square<V: Vector>(line: V) -> V {
    line.relu().times(line)
}

/// Brings the accumulator up to date, and runs the hidden layer.
pub(crate) struct EvaluationKernel<'a> {
    pub accumulator: &'a mut Accumulator,
    pub board: &'a SearchBoard,
    pub network: &'a Network,
}

impl Kernel for EvaluationKernel<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { accumulator, board, network } = self;
        accumulator.slots[0] = network.line_bias;
        accumulator.plies.truncate(board.played() + 1);
        while accumulator.last().hash != board.hash_at(accumulator.plies.len() - 1) {
            accumulator.plies.pop();
        }

        for ply in accumulator.plies.len()..=board.played() {
            accumulator.push::<V>(board.changes_at(ply), board.hash_at(ply), network);
        }
        accumulator.run_hidden_layer::<V>(board.to_move(), network);
    }
}
