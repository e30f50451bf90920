//! The gradient for the moves.
//!
//! The policy's table is fitted as if it stood alone, as it chooses the moves for the second look.

use std::f32::consts::LN_2;

use super::{Gradient, MOVE_TERMS, Pass, RATINGS, Slopes, through};
use crate::gomoku::engine::network::{BIT, SHORTLIST};
use crate::gomoku::engine::training::example::Choice;
use crate::gomoku::engine::weights::{Row, Weights, part};

/// How much the moves count against the evaluation.
const POLICY_SHARE: f32 = 0.15;

impl Gradient {
    /// Adds the gradient for the policy's table. Returns each move's odds against the top one's.
    #[inline(always)]
    pub(super) fn learn_table(
        &mut self,
        weights: &Weights,
        choices: &[Choice],
        situation: usize,
    ) -> Vec<f32> {
        let places = |choice: &Choice| {
            [0, 1].map(|role| {
                let number = choice.point.combinations[role];
                let row = choice.distance_rows[role];
                (usize::from(number), usize::from(row), 2 * situation + role)
            })
        };
        let rating = |(number, row, column): (usize, usize, usize)| {
            self.combinations[number][RATINGS].weights.0[column] + weights.0[row].0[column]
        };

        let mut odds: Vec<f32> =
            choices.iter().map(|choice| places(choice).map(rating).iter().sum()).collect();
        let top = odds.iter().copied().fold(f32::MIN, f32::max);
        odds.iter_mut().for_each(|rating| *rating = bounded_exp(*rating - top));

        let total: f32 = odds.iter().sum();
        for (nth, choice) in choices.iter().enumerate() {
            let error = POLICY_SHARE * (odds[nth] / total - f32::from(nth == 0));
            for (number, row, column) in places(choice) {
                self.combinations[number][RATINGS].gradient.0[column] += error;
                self.rows[row].0[column] += error;
            }
        }
        odds
    }

    #[inline(always)]
    pub(super) fn learn_second_look(
        &mut self,
        weights: &Weights,
        choices: &[Choice],
        mut odds: Vec<f32>,
        pass: &Pass,
        slopes: &mut Slopes,
    ) {
        let aims = weights.0[part::AIM_BIAS] + through(weights, part::TO_AIMS, pass.hidden);
        let least = bounded_exp(-SHORTLIST as f32 / BIT as f32 * LN_2);
        let mut shortlist = Vec::with_capacity(choices.len());
        for (nth, Choice { point, .. }) in choices.iter().enumerate() {
            if odds[nth] >= least {
                let mut merits = self.of_point(MOVE_TERMS, point);
                for (line, entry) in point.lines() {
                    merits += pass.lines[line] * self.move_gates[entry].weights;
                }
                odds[nth] *= bounded_exp(merits.rectified().dot(aims));
                shortlist.push((nth, merits.rectified()));
            }
        }

        let total = odds.iter().sum::<f32>();
        let mut aim_slopes = Row::default();
        for &(nth, merits) in &shortlist {
            let error = POLICY_SHARE * (odds[nth] / total - f32::from(nth == 0));
            let point = &choices[nth].point;
            let slope = aims.where_positive(merits) * error;
            aim_slopes += merits * error;
            self.add_to_point(MOVE_TERMS, point, slope);
            for (line, entry) in point.lines() {
                slopes.lines[line] += slope * self.move_gates[entry].weights;
                self.move_gates[entry].gradient += slope * pass.lines[line];
            }
        }

        self.rows[part::AIM_BIAS] += aim_slopes;
        slopes.hidden += self.back_through(weights, part::TO_AIMS, pass.hidden, aim_slopes);
    }
}

/// The bounds keep the odds finite, and clear of subnormal numbers, which are slow.
#[inline(always)]
fn bounded_exp(power: f32) -> f32 {
    libm::expf(power.clamp(-20.0, 20.0))
}
