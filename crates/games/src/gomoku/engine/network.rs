//! The evaluation and the move policy, as tables of small whole numbers.
//!
//! Each free point has 32 *terms*, looked up by its two crosses. Each line sums the terms of its
//! points, each times a *gate* that is looked up by the point's shapes on that line. So a line
//! knows when it joins points at which threats can be made. One hidden layer reads the sum of all
//! terms and that of the lines' squares, and gives the evaluation. [`policy`] reads the same lines.
//!
//! The first half of the terms is about black, and the second says the same about white.

mod lanes;
mod policy;
mod sums;
#[cfg(test)]
mod tests;

use std::array::from_fn;
use std::f32::consts::LOG2_E;

pub(super) use lanes::{Kernel, Vector};
use lanes::{Lanes, PRODUCT_UNIT};
pub(super) use policy::{Rating, SHORTLIST, situation};
pub(super) use sums::{LINES, Sums, lines_through};

use super::threat::{COMBINATIONS, Cross};
use super::weights::{self, Row, WIDTH, Weights, part};
use crate::gomoku::point::INDICES;
use crate::gomoku::{Colour, MAX_SIZE, Point};

/// An evaluation is the natural logarithm of the mover's odds, in this many parts.
pub(super) const ODDS_UNIT: i32 = 200;
/// No evaluation is further from 0.
pub(super) const MAX_EVALUATION: i32 = 2500;
/// The policy gives binary logarithms of chances, in this many parts.
pub(super) const BIT: i32 = 32;

/// The hidden layer reads this much of the sum of all terms, as there are hundreds of them.
pub(super) const TERM_SHARE: f32 = 1.0 / 8.0;
/// The same for the squares of the lines.
pub(super) const SQUARE_SHARE: f32 = 1.0 / 16.0;

// Each kind of number is counted in so many parts.
const TERM_UNIT: f32 = 2048.0;
const TERM_SUM_UNIT: f32 = 256.0;
const LINE_UNIT: f32 = 1024.0;
const SQUARE_UNIT: f32 = LINE_UNIT * LINE_UNIT / PRODUCT_UNIT;
const HIDDEN_UNIT: f32 = 512.0;
const OUTPUT_UNIT: f32 = 2048.0;
const MOVE_UNIT: f32 = 256.0;

/// Numbers for each combination of shapes.
struct ByCross(Box<[Lanes; COMBINATIONS]>);
/// Numbers for each pair of shapes, by its entry in the shape table.
type ByShapes = [Lanes; 256];
/// For each input, what it adds to the outputs.
type Matrix = [Lanes; WIDTH];

/// The policy's first rating in one situation.
struct Ratings {
    /// For the mover's cross, and for the enemy's.
    crosses: [[i16; COMBINATIONS]; 2],
    /// By the difference of indices from the last move, and from the one before.
    distances: [[i16; 2 * INDICES]; 2],
}

/// The parts are those of [`part`].
pub(crate) struct Network {
    terms: ByCross,
    gates: Box<ByShapes>,
    line_bias: Lanes,
    from_terms: Matrix,
    from_squares: Matrix,
    hidden_bias: Lanes,
    output: Lanes,
    ratings: Vec<Ratings>,
    move_terms: ByCross,
    /// For each colour to move.
    move_gates: Vec<ByShapes>,
    to_aims: Matrix,
    aim_bias: Lanes,
}

impl Network {
    pub fn new(weights: &Weights) -> Self {
        // The unit of weights that turn numbers of one unit into numbers of another.
        let factor = |from: f32, to: f32| PRODUCT_UNIT * to / from;
        let lanes = |row: usize, unit: f32| Lanes::new(weights.0[row], unit);
        let matrix = |start: usize, unit: f32| from_fn(|input| lanes(start + input, unit));

        let gate = |entry| Lanes::new(weights.gate(entry as u8), factor(TERM_UNIT, LINE_UNIT));
        let move_gate = |entry: u8| weights.move_gate(entry);
        let move_gates = |mover: Colour| {
            let seen = |entry: u8| match mover {
                Colour::Black => move_gate(entry),
                Colour::White => move_gate(entry.rotate_left(4)).swapped(),
            };
            from_fn(|entry| Lanes::new(seen(entry as u8), factor(LINE_UNIT, MOVE_UNIT)))
        };

        Self {
            terms: ByCross::new(weights.of_combinations(part::TERMS), TERM_UNIT),
            gates: Box::new(from_fn(gate)),
            line_bias: Lanes::new(weights.line_bias(), LINE_UNIT),
            from_terms: matrix(part::FROM_TERMS, TERM_SHARE * factor(TERM_SUM_UNIT, HIDDEN_UNIT)),
            from_squares: matrix(
                part::FROM_SQUARES,
                SQUARE_SHARE * factor(SQUARE_UNIT, HIDDEN_UNIT),
            ),
            hidden_bias: lanes(part::HIDDEN_BIAS, HIDDEN_UNIT),
            output: lanes(part::OUTPUT, OUTPUT_UNIT),
            ratings: Ratings::all(weights),
            move_terms: ByCross::new(weights.of_combinations(part::MOVE_TERMS), MOVE_UNIT),
            move_gates: Colour::BOTH.into_iter().map(move_gates).collect(),
            to_aims: matrix(part::TO_AIMS, factor(HIDDEN_UNIT, MOVE_UNIT)),
            aim_bias: lanes(part::AIM_BIAS, MOVE_UNIT),
        }
    }
}

impl ByCross {
    fn new(rows: impl Iterator<Item = Row>, unit: f32) -> Self {
        let mut all: Vec<_> = rows.map(|row| Lanes::new(row, unit)).collect();
        all.resize(COMBINATIONS, Lanes::default());
        Self(all.try_into().expect("it has just been given that length"))
    }

    /// The numbers of a point with these crosses.
    #[inline(always)]
    fn of<V: Vector>(&self, [black, white]: [Cross; 2]) -> V {
        V::load(&self.0[black.combination()]).plus(V::load(&self.0[white.combination()]).swapped())
    }
}

impl Ratings {
    fn all(weights: &Weights) -> Vec<Self> {
        const UNIT: f32 = BIT as f32 * LOG2_E;
        let by_cross = ByCross::new(weights.of_combinations(part::RATINGS), UNIT);
        let mut by_index = vec![Lanes::default(); 2 * INDICES];
        // Long steps to the left and to the right share indices, as they share a row.
        for step in Point::all(MAX_SIZE) {
            let row = Lanes::new(weights.0[weights::distance_row(step.x(), step.y())], UNIT);
            for index in [step.index(), step.index().abs_diff(2 * step.x())] {
                by_index[INDICES + index] = row;
                by_index[INDICES - index] = row;
            }
        }

        let in_situation = |situation: usize| Self {
            crosses: from_fn(|role| from_fn(|number| by_cross.0[number].0[2 * situation + role])),
            distances: from_fn(|role| from_fn(|index| by_index[index].0[2 * situation + role])),
        };
        (0..weights::SITUATIONS).map(in_situation).collect()
    }
}

/// Adds to `sum` what `inputs` give through a matrix.
#[inline(always)]
fn through<V: Vector>(matrix: &Matrix, inputs: &Lanes, mut sum: V) -> V {
    for (row, &input) in matrix.iter().zip(&inputs.0) {
        sum = sum.plus(V::load(row).times(V::splat(input)));
    }
    sum
}

/// Turns black's view into the mover's, or back.
#[inline(always)]
fn turned<V: Vector>(vector: V, mover: Colour) -> V {
    if mover == Colour::Black { vector } else { vector.swapped() }
}
