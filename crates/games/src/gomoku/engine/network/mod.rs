//! The value and policy network, quantised to 16-bit numbers.
//!
//! Each free point has an *embedding* of 32 numbers, looked up by the two colours' combinations of
//! shapes there. Each line sums the embeddings of its points, each times a *gate* that is looked up
//! by the point's shapes on that line. So a line knows when it joins points at which threats can be
//! made. One hidden layer reads the sum of all embeddings and that of the lines' squares, and gives
//! the evaluation. [`policy`] reads the same lines.
//!
//! The first half of an embedding is about black, and the second says the same about white.

mod accumulator;
mod policy;
mod simd;
#[cfg(test)]
mod tests;

use std::array::from_fn;
use std::f32::consts::LOG2_E;

pub(crate) use accumulator::{Accumulator, LINES, lines_through};
pub(crate) use policy::{PolicyKernel, SHORTLIST, situation};
pub(crate) use simd::Kernel;
use simd::{PRODUCT_UNIT, QuantisedRow, Vector};

use super::board::threat::{COMBINATIONS, Combination};
use super::move_picker::BIT;
use super::weights::{self, Row, WIDTH, Weights, part};
use crate::gomoku::rules::INDICES;
use crate::gomoku::{Colour, MAX_SIZE, Point};

/// An evaluation is the mover's natural log-odds, times this.
pub(crate) const ODDS_UNIT: i32 = 200;
/// No evaluation is further from 0.
pub(crate) const MAX_EVALUATION: i32 = 2500;

/// The sum of all embeddings is scaled by this for the hidden layer, as there are hundreds of them.
pub(crate) const EMBEDDING_SCALE: f32 = 1.0 / 8.0;
/// The same for the squares of the lines.
pub(crate) const SQUARE_SCALE: f32 = 1.0 / 16.0;

// The fixed-point scales: the whole number that stands for 1 in each kind of value.
const EMBEDDING_UNIT: f32 = 2048.0;
const EMBEDDING_SUM_UNIT: f32 = 256.0;
const LINE_UNIT: f32 = 1024.0;
const SQUARE_UNIT: f32 = LINE_UNIT * LINE_UNIT / PRODUCT_UNIT;
const HIDDEN_UNIT: f32 = 512.0;
const OUTPUT_UNIT: f32 = 2048.0;
const MOVE_UNIT: f32 = 256.0;

/// Numbers for each combination of shapes.
struct ByCombination(Box<[QuantisedRow; COMBINATIONS]>);
/// Numbers for each pair of shapes, by its entry in the shape table.
type ByShapes = [QuantisedRow; 256];
/// For each input, what it adds to the outputs.
type Matrix = [QuantisedRow; WIDTH];

/// The logits of the policy's first stage, in one situation.
struct PolicyTable {
    /// For the mover's combination, and for the enemy's.
    combinations: [[i16; COMBINATIONS]; 2],
    /// By the difference of indices from the last move, and from the one before.
    distances: [[i16; 2 * INDICES]; 2],
}

/// The quantised [`Weights`]. The fields are described in [`part`].
pub(crate) struct Network {
    embeddings: ByCombination,
    gates: Box<ByShapes>,
    line_bias: QuantisedRow,
    from_embeddings: Matrix,
    from_squares: Matrix,
    hidden_bias: QuantisedRow,
    output: QuantisedRow,
    policy_tables: Vec<PolicyTable>,
    move_embeddings: ByCombination,
    /// For each colour to move.
    move_gates: Vec<ByShapes>,
    to_query: Matrix,
    query_bias: QuantisedRow,
}

impl Network {
    pub fn new(weights: &Weights) -> Self {
        // The unit of weights that turn numbers of one unit into numbers of another.
        let factor = |from: f32, to: f32| PRODUCT_UNIT * to / from;
        let quantise = |row: usize, unit: f32| QuantisedRow::new(weights.0[row], unit);
        let matrix = |start: usize, unit: f32| from_fn(|input| quantise(start + input, unit));

        let gate =
            |entry| QuantisedRow::new(weights.gate(entry as u8), factor(EMBEDDING_UNIT, LINE_UNIT));
        let move_gate = |entry: u8| weights.move_gate(entry);
        let move_gates = |mover: Colour| {
            let oriented = |entry: u8| match mover {
                Colour::Black => move_gate(entry),
                Colour::White => move_gate(entry.rotate_left(4)).swapped(),
            };
            from_fn(|entry| QuantisedRow::new(oriented(entry as u8), factor(LINE_UNIT, MOVE_UNIT)))
        };

        Self {
            embeddings: ByCombination::new(
                weights.of_combinations(part::EMBEDDINGS),
                EMBEDDING_UNIT,
            ),
            gates: Box::new(from_fn(gate)),
            line_bias: QuantisedRow::new(weights.line_bias(), LINE_UNIT),
            from_embeddings: matrix(
                part::FROM_EMBEDDINGS,
                EMBEDDING_SCALE * factor(EMBEDDING_SUM_UNIT, HIDDEN_UNIT),
            ),
            from_squares: matrix(
                part::FROM_SQUARES,
                SQUARE_SCALE * factor(SQUARE_UNIT, HIDDEN_UNIT),
            ),
            hidden_bias: quantise(part::HIDDEN_BIAS, HIDDEN_UNIT),
            output: quantise(part::OUTPUT, OUTPUT_UNIT),
            policy_tables: PolicyTable::all(weights),
            move_embeddings: ByCombination::new(
                weights.of_combinations(part::MOVE_EMBEDDINGS),
                MOVE_UNIT,
            ),
            move_gates: Colour::BOTH.into_iter().map(move_gates).collect(),
            to_query: matrix(part::TO_QUERY, factor(HIDDEN_UNIT, MOVE_UNIT)),
            query_bias: quantise(part::QUERY_BIAS, MOVE_UNIT),
        }
    }
}

impl ByCombination {
    fn new(rows: impl Iterator<Item = Row>, unit: f32) -> Self {
        let mut all: Vec<_> = rows.map(|row| QuantisedRow::new(row, unit)).collect();
        all.resize(COMBINATIONS, QuantisedRow::default());
        Self(all.try_into().expect("it has just been given that length"))
    }

    /// The row of a point with these combinations.
    #[inline(always)]
    fn of<V: Vector>(&self, [black, white]: [Combination; 2]) -> V {
        V::load(&self.0[black.index()]).plus(V::load(&self.0[white.index()]).swapped())
    }
}

impl PolicyTable {
    fn all(weights: &Weights) -> Vec<Self> {
        const UNIT: f32 = BIT as f32 * LOG2_E;
        let by_combination = ByCombination::new(weights.of_combinations(part::POLICY_TABLE), UNIT);
        let mut by_index = vec![QuantisedRow::default(); 2 * INDICES];
        // Long steps to the left and to the right share indices, as they share a row.
        for step in Point::all(MAX_SIZE) {
            let row = QuantisedRow::new(weights.0[weights::distance_row(step.x(), step.y())], UNIT);
            for index in [step.index(), step.index().abs_diff(2 * step.x())] {
                by_index[INDICES + index] = row;
                by_index[INDICES - index] = row;
            }
        }

        let in_situation = |situation: usize| Self {
            combinations: from_fn(|role| {
                from_fn(|number| by_combination.0[number].0[2 * situation + role])
            }),
            distances: from_fn(|role| from_fn(|index| by_index[index].0[2 * situation + role])),
        };
        (0..weights::SITUATIONS).map(in_situation).collect()
    }
}

/// `sum + inputs * matrix`.
#[inline(always)]
fn affine<V: Vector>(matrix: &Matrix, inputs: &QuantisedRow, mut sum: V) -> V {
    for (row, &input) in matrix.iter().zip(&inputs.0) {
        sum = sum.plus(V::load(row).times(V::splat(input)));
    }
    sum
}

/// Turns black's view into the mover's, or back.
#[inline(always)]
fn from_perspective<V: Vector>(vector: V, mover: Colour) -> V {
    if mover == Colour::Black { vector } else { vector.swapped() }
}
