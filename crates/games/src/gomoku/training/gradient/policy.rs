//! The gradient of the policy's cross-entropy.
//!
//! The policy's table is fitted as if it stood alone, as it chooses the moves that the head
//! refines.

use std::f32::consts::LN_2;

use super::{ActivationGradients, Activations, Gradient, MOVE_EMBEDDINGS, POLICY_TABLE, multiply};
use crate::gomoku::engine::move_picker::BIT;
use crate::gomoku::engine::network::SHORTLIST;
use crate::gomoku::engine::weights::{Row, Weights, part};
use crate::gomoku::training::example::Candidate;

/// How much the policy's loss counts against the evaluation's.
const POLICY_LOSS_WEIGHT: f32 = 0.15;

/// Where the policy's table holds two of the four weights that add up to a move's logit.
struct TableIndex {
    combination: usize,
    distance_row: usize,
    column: usize,
}

/// The mover's combination goes with the last move, and the enemy's with the move before.
#[inline(always)]
fn table_indices(candidate: &Candidate, situation: usize) -> [TableIndex; 2] {
    std::array::from_fn(|role| TableIndex {
        combination: candidate.point.combinations[role].into(),
        distance_row: candidate.distance_rows[role].into(),
        column: 2 * situation + role,
    })
}

impl Gradient {
    /// Adds the gradient for the policy's table. Returns each move's odds against the top one's.
    #[inline(always)]
    pub(super) fn add_table_gradient(
        &mut self,
        weights: &Weights,
        candidates: &[Candidate],
        situation: usize,
    ) -> Vec<f32> {
        let weight = |TableIndex { combination, distance_row, column }| {
            self.combinations[combination][POLICY_TABLE].weights.0[column]
                + weights.0[distance_row].0[column]
        };
        let logit = |candidate| table_indices(candidate, situation).map(weight).iter().sum();

        let mut odds: Vec<f32> = candidates.iter().map(logit).collect();
        let top = odds.iter().copied().fold(f32::MIN, f32::max);
        for logit in &mut odds {
            *logit = bounded_exp(*logit - top);
        }

        let total: f32 = odds.iter().sum();
        for (nth, candidate) in candidates.iter().enumerate() {
            let error = POLICY_LOSS_WEIGHT * (odds[nth] / total - f32::from(nth == 0));
            for TableIndex { combination, distance_row, column } in
                table_indices(candidate, situation)
            {
                self.combinations[combination][POLICY_TABLE].gradient.0[column] += error;
                self.rows[distance_row].0[column] += error;
            }
        }
        odds
    }

    /// Adds the gradient for the policy head, which refines the table's `odds`.
    #[inline(always)]
    pub(super) fn add_head_gradient(
        &mut self,
        weights: &Weights,
        candidates: &[Candidate],
        mut odds: Vec<f32>,
        activations: &Activations,
        gradients: &mut ActivationGradients,
    ) {
        let query =
            weights.0[part::QUERY_BIAS] + multiply(weights, part::TO_QUERY, activations.hidden);
        let least = bounded_exp(-SHORTLIST as f32 / BIT as f32 * LN_2);
        let mut shortlist = Vec::with_capacity(candidates.len());
        for (nth, Candidate { point, .. }) in candidates.iter().enumerate() {
            if odds[nth] >= least {
                let mut features = self.point_row(MOVE_EMBEDDINGS, point);
                for (line, entry) in point.lines() {
                    features += activations.lines[line] * self.move_gates[entry].weights;
                }
                odds[nth] *= bounded_exp(features.relu().dot(query));
                shortlist.push((nth, features.relu()));
            }
        }

        let total = odds.iter().sum::<f32>();
        let mut query_gradient = Row::default();
        for &(nth, features) in &shortlist {
            let error = POLICY_LOSS_WEIGHT * (odds[nth] / total - f32::from(nth == 0));
            let point = &candidates[nth].point;
            let gradient = query.where_positive(features) * error;
            query_gradient += features * error;
            self.add_point_gradient(MOVE_EMBEDDINGS, point, gradient);
            for (line, entry) in point.lines() {
                gradients.lines[line] += gradient * self.move_gates[entry].weights;
                self.move_gates[entry].gradient += gradient * activations.lines[line];
            }
        }

        self.rows[part::QUERY_BIAS] += query_gradient;
        gradients.hidden +=
            self.backward_multiply(weights, part::TO_QUERY, activations.hidden, query_gradient);
    }
}

/// The bounds keep the odds finite, and clear of subnormal numbers, which are slow.
#[inline(always)]
fn bounded_exp(power: f32) -> f32 {
    libm::expf(power.clamp(-20.0, 20.0))
}
