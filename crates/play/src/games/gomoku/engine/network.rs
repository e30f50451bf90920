//! The evaluation and the move policy, as tables of small whole numbers.
//!
//! The evaluation has one hidden layer, whose input is a sum over the crosses of all free points.
//! The policy rates a point by its two crosses and its distance from the last two moves.

use std::array::from_fn;

use super::threat::{COMBINATIONS, Cross};
use super::weights::{self, HIDDEN, OUTPUT_ROW, POLICY, SITUATIONS, Weights};
use crate::games::gomoku::point::INDICES;
use crate::games::gomoku::{Colour, MAX_SIZE, Point};

/// An evaluation is the natural logarithm of the mover's odds, in this many parts.
pub(super) const ODDS_UNIT: i32 = 200;
/// No evaluation is further from 0.
pub(super) const MAX_EVALUATION: i32 = 2500;
/// The policy gives binary logarithms of chances, in this many parts.
pub(super) const BIT: i32 = 32;

/// A cross adds this much of its weights to the hidden layer, as there are hundreds of them.
pub(super) const CROSS_SHARE: f32 = 0.125;
const HIDDEN_UNIT: f32 = 512.0;
const OUTPUT_UNIT: i32 = 4;

/// What a colour's crosses add to the hidden layer when it is to move, and when it is not.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct UnitWeights([[i16; HIDDEN]; 2]);

/// The terms of each colour, summed over the board, less those of the empty board.
#[derive(Clone, Copy, Default)]
pub(super) struct Sums([UnitWeights; 2]);

/// The policy in one situation.
pub(super) struct Policy {
    /// For the mover's cross, and for the enemy's.
    crosses: [[i16; COMBINATIONS]; 2],
    /// By the difference of indices from the last move, and from the one before.
    distances: [[i16; 2 * INDICES]; 2],
}

pub(crate) struct Network {
    terms: Box<[UnitWeights; COMBINATIONS]>,
    biases: [i16; HIDDEN],
    outputs: [i16; HIDDEN],
    policies: Vec<Policy>,
}

impl Network {
    pub fn new(weights: &Weights) -> Self {
        let whole = |weight: f32, unit: f32| (weight * unit).round() as i16;
        let rating = |weight: f32| whole(weight, BIT as f32 * std::f32::consts::LOG2_E);
        let mut rows: Vec<_> =
            weights::rows_of_combinations().iter().map(|rows| weights.sum(rows)).collect();
        rows.resize(COMBINATIONS, rows[0]);

        let terms = rows.iter().map(|row| {
            let term = |column: usize| whole(row[column], CROSS_SHARE * HIDDEN_UNIT);
            UnitWeights(from_fn(|role| from_fn(|unit| term(role * HIDDEN + unit))))
        });
        let policy = |situation: usize| {
            let column = |role: usize| POLICY + 2 * situation + role;
            let crosses = from_fn(|role| from_fn(|number| rating(rows[number][column(role)])));
            let distances = from_fn(|role| {
                let mut by_index = [0; 2 * INDICES];
                // Long steps to the left and to the right share indices, as they share a row.
                for step in Point::all(MAX_SIZE) {
                    let row = &weights.0[weights::distance_row(step.x(), step.y())];
                    for index in [step.index(), step.index().abs_diff(2 * step.x())] {
                        by_index[INDICES + index] = rating(row[column(role)]);
                        by_index[INDICES - index] = rating(row[column(role)]);
                    }
                }
                by_index
            });
            Policy { crosses, distances }
        };

        let last = &weights.0[OUTPUT_ROW];
        Self {
            terms: terms.collect::<Vec<_>>().try_into().ok().expect("a row for each combination"),
            biases: from_fn(|unit| whole(last[unit], HIDDEN_UNIT)),
            outputs: from_fn(|unit| whole(last[HIDDEN + unit], (ODDS_UNIT * OUTPUT_UNIT) as f32)),
            policies: (0..SITUATIONS).map(policy).collect(),
        }
    }

    /// Updates the sums for one point whose crosses have changed.
    #[inline]
    pub(super) fn replace(&self, sums: &mut Sums, before: [Cross; 2], after: [Cross; 2]) {
        for colour in 0..2 {
            let terms = |cross: Cross| self.terms[cross.combination()].0.as_flattened();
            let changes = terms(before[colour]).iter().zip(terms(after[colour]));
            for (sum, (old, new)) in sums.0[colour].0.as_flattened_mut().iter_mut().zip(changes) {
                *sum = sum.wrapping_add(*new).wrapping_sub(*old);
            }
        }
    }

    /// The value of a position for the side to move.
    #[inline]
    pub(super) fn evaluate(&self, sums: &Sums, mover: Colour) -> i32 {
        let (own, enemy) = (&sums.0[mover as usize].0[0], &sums.0[mover.other() as usize].0[1]);
        let output = (0..HIDDEN).fold(0_i32, |output, unit| {
            let hidden = own[unit].saturating_add(enemy[unit]).saturating_add(self.biases[unit]);
            output.wrapping_add(i32::from(hidden.max(0)) * i32::from(self.outputs[unit]))
        });
        (output / (HIDDEN_UNIT as i32 * OUTPUT_UNIT)).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    #[inline]
    pub(super) fn policy(&self, situation: usize) -> &Policy {
        &self.policies[situation]
    }
}

/// The kind of a position for the policy: the mover faces a three, or else is behind, about level
/// or ahead. That tells it whether to defend or to attack.
#[inline]
pub(super) fn situation(faces_three: bool, evaluation: i32) -> usize {
    match evaluation {
        _ if faces_three => 0,
        ..-100 => 1,
        -100..=250 => 2,
        _ => 3,
    }
}

impl Policy {
    /// The binary logarithm of the chance that a point is best, up to a constant for the position.
    #[inline]
    pub fn rate(&self, point: Point, crosses: [Cross; 2], last_moves: [Point; 2]) -> i32 {
        let part = |role: usize| {
            let offset = INDICES + point.index() - last_moves[role].index();
            i32::from(self.crosses[role][crosses[role].combination()])
                + i32::from(self.distances[role][offset])
        };
        part(0) + part(1)
    }
}
