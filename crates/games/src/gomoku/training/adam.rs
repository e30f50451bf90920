//! Gradient descent on the weights, by Adam (Kingma and Ba, 2015).

use std::mem::take;

use arena_core::model::Rng;
use arena_core::model::cpu::vectorised;
use serde::{Deserialize, Serialize};

use super::example::Example;
use super::gradient::Gradient;
use crate::gomoku::engine::board::shape::{SHAPES, Shape};
use crate::gomoku::engine::weights::{self, Row, WIDTH, Weights, part};

/// Pulls the weights of rare shapes towards 0.
const WEIGHT_DECAY: f32 = 0.005;
/// How fast the running means of the gradient and of its square follow a new batch: 1 - β₁ and 1 -
/// β₂.
const MEAN_RATE: f32 = 0.1;
const SQUARE_RATE: f32 = 0.01;
/// These keep the running means clear of subnormal numbers, which are slow.
const MEAN_FLOOR: f32 = 1e-15;
const SQUARE_FLOOR: f32 = 1e-8;
/// The first steps are shorter, in place of Adam's bias correction.
const WARM_UP_STEPS: u32 = 30;

/// How a row is initialised and updated.
#[derive(Clone, Copy)]
struct RowTraining {
    /// Its first weights are uniform within `spread` of `centre`.
    centre: f32,
    spread: f32,
    learning_rate_scale: f32,
    /// Larger weights could not be quantised.
    limit: f32,
}

impl RowTraining {
    fn all() -> Vec<Self> {
        (0..part::END).map(Self::of).collect()
    }

    fn of(row: usize) -> Self {
        let usual = Self { centre: 0.0, spread: 0.0, learning_rate_scale: 0.5, limit: 2.0 };
        match row {
            // Points far from all stones get no embedding, so that the board's size does not
            // matter.
            ..part::GATES if weights::shape_of(row) <= Shape::One => {
                Self { learning_rate_scale: 0.0, ..usual }
            }
            ..part::GATES => {
                Self { spread: 0.03, learning_rate_scale: embedding_rate_scale(row), ..usual }
            }
            part::GATES..part::LINE_BIAS => {
                Self { centre: 0.25, spread: 0.2, learning_rate_scale: 1.0, limit: 1.0 }
            }
            part::LINE_BIAS => Self { learning_rate_scale: 0.2, ..usual },
            part::FROM_EMBEDDINGS..part::HIDDEN_BIAS => {
                Self { spread: 0.2, learning_rate_scale: 0.3, limit: 1.0, ..usual }
            }
            part::HIDDEN_BIAS => Self { centre: 0.2, limit: 7.0, ..usual },
            part::OUTPUT => Self { spread: 0.35, ..usual },
            part::POLICY_TABLE..part::MOVE_EMBEDDINGS => {
                Self { learning_rate_scale: 2.0, limit: 7.0, ..usual }
            }
            part::MOVE_EMBEDDINGS..part::MOVE_GATES => {
                Self { spread: 0.03, learning_rate_scale: 0.4, ..usual }
            }
            part::MOVE_GATES..part::TO_QUERY => {
                Self { spread: 0.2, learning_rate_scale: 0.6, ..usual }
            }
            part::TO_QUERY..part::QUERY_BIAS => {
                Self { spread: 0.03, learning_rate_scale: 0.1, ..usual }
            }
            _ => usual,
        }
    }
}

/// A row that is summed many times in each position must move slowly.
fn embedding_rate_scale(row: usize) -> f32 {
    let scale = if weights::shape_of(row) < Shape::ClosedThree { 0.05 } else { 0.15 };
    if row < SHAPES { scale / 2.0 } else { scale }
}

/// The running means of a row's gradient and of its square.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Moments {
    mean: Row,
    square: Row,
}

/// The weights, with the optimiser's state.
#[derive(Serialize, Deserialize)]
pub(super) struct Adam {
    pub weights: Weights,
    #[serde(skip, default = "RowTraining::all")]
    row_training: Vec<RowTraining>,
    /// It is 0 between steps.
    #[serde(skip, default = "Gradient::new")]
    gradient: Gradient,
    moments: Vec<Moments>,
    steps: u32,
}

impl Adam {
    /// Starts from random weights.
    pub fn new(rng: &mut Rng) -> Self {
        let row_training = RowTraining::all();
        let mut weights = Weights::zero();
        for (row, training) in weights.0.iter_mut().zip(&row_training) {
            row.0.fill_with(|| training.centre + training.spread * (2.0 * rng.unit() as f32 - 1.0));
        }

        let moments = vec![Moments { mean: Row::default(), square: Row([0.01; WIDTH]) }; part::END];
        Self { weights, row_training, gradient: Gradient::new(), moments, steps: 0 }
    }

    /// Takes one step against the loss on a batch.
    pub fn step(&mut self, batch: &[Example], learning_rate: f32) {
        vectorised(
            #[inline(always)]
            || self.gradient.add_batch(&self.weights, batch),
        );
        self.steps = WARM_UP_STEPS.min(self.steps + 1);
        let learning_rate = learning_rate * self.steps as f32 / WARM_UP_STEPS as f32;

        for (row, weights) in self.weights.0.iter_mut().enumerate() {
            let RowTraining { learning_rate_scale, limit, .. } = self.row_training[row];
            let row_rate = learning_rate * learning_rate_scale;
            let gradients = take(&mut self.gradient.rows[row]) + *weights * WEIGHT_DECAY;
            let moments = &mut self.moments[row];
            for column in 0..WIDTH {
                let mean = &mut moments.mean.0[column];
                let square = &mut moments.square.0[column];
                let gradient = gradients.0[column];
                *mean += MEAN_RATE * (gradient - *mean) + MEAN_FLOOR;
                *square += SQUARE_RATE * (gradient * gradient - *square) + SQUARE_FLOOR;
                let weight = weights.0[column] - row_rate * *mean / square.sqrt();
                weights.0[column] = weight.clamp(-limit, limit);
            }
        }
    }
}
