//! Gradient descent on the weights, by Adam (Kingma and Ba, 2015).

use std::mem::take;

use arena_core::model::Rng;

use super::example::Example;
use super::gradient::{Batch, Gradient};
use crate::gomoku::engine::network::Kernel;
use crate::gomoku::engine::shape::{SHAPES, Shape};
use crate::gomoku::engine::weights::{self, Row, WIDTH, Weights, part};

/// Examples in one step.
pub(super) const BATCH: usize = 256;
/// Pulls the weights of rare shapes towards 0.
const DECAY: f32 = 0.005;
/// How fast Adam's running means of the slope and of its square follow a new batch.
const MEAN_RATE: f32 = 0.1;
const SQUARE_RATE: f32 = 0.01;
/// These keep the running means clear of subnormal numbers, which are slow.
const MEAN_FLOOR: f32 = 1e-15;
const SQUARE_FLOOR: f32 = 1e-8;
/// The first steps are shorter, while the running means know little.
const WARM_UP_STEPS: u32 = 30;

/// How a row starts and learns.
#[derive(Clone, Copy)]
struct Habit {
    /// Its first weights lie within `spread` of `centre`.
    centre: f32,
    spread: f32,
    /// Its share of the size of a step.
    pace: f32,
    /// Larger weights would not fit the network's whole numbers.
    limit: f32,
}

impl Habit {
    fn of(row: usize) -> Self {
        let usual = Self { centre: 0.0, spread: 0.0, pace: 0.5, limit: 2.0 };
        match row {
            // Points far from all stones get no terms, so that the board's size does not matter.
            ..part::GATES if weights::shape_of(row) <= Shape::One => Self { pace: 0.0, ..usual },
            ..part::GATES => Self { spread: 0.03, pace: term_pace(row), ..usual },
            part::GATES..part::LINE_BIAS => {
                Self { centre: 0.25, spread: 0.2, pace: 1.0, limit: 1.0 }
            }
            part::LINE_BIAS => Self { pace: 0.2, ..usual },
            part::FROM_TERMS..part::HIDDEN_BIAS => {
                Self { spread: 0.2, pace: 0.3, limit: 1.0, ..usual }
            }
            part::HIDDEN_BIAS => Self { centre: 0.2, limit: 7.0, ..usual },
            part::OUTPUT => Self { spread: 0.35, ..usual },
            part::RATINGS..part::MOVE_TERMS => Self { pace: 2.0, limit: 7.0, ..usual },
            part::MOVE_TERMS..part::MOVE_GATES => Self { spread: 0.03, pace: 0.4, ..usual },
            part::MOVE_GATES..part::TO_AIMS => Self { spread: 0.2, pace: 0.6, ..usual },
            part::TO_AIMS..part::AIM_BIAS => Self { spread: 0.03, pace: 0.1, ..usual },
            _ => usual,
        }
    }
}

/// A row of terms that is counted many times in each position must move slowly.
fn term_pace(row: usize) -> f32 {
    let pace = if weights::shape_of(row) < Shape::ClosedThree { 0.05 } else { 0.15 };
    if row < SHAPES { pace / 2.0 } else { pace }
}

pub(super) struct Fitter {
    pub weights: Weights,
    habits: Vec<Habit>,
    gradient: Gradient,
    /// The running means of the gradient and of its square.
    moments: Vec<[Row; 2]>,
    steps: u32,
}

impl Fitter {
    /// Starts from weights that know nothing of the game.
    pub fn new(rng: &mut Rng) -> Self {
        let habits: Vec<_> = (0..part::END).map(Habit::of).collect();
        let mut weights = Weights::zero();
        for (row, habit) in weights.0.iter_mut().zip(&habits) {
            row.0.fill_with(|| habit.centre + habit.spread * (2.0 * rng.unit() as f32 - 1.0));
        }

        let moments = vec![[Row::default(), Row([0.01; WIDTH])]; part::END];
        Self { weights, habits, gradient: Gradient::new(), moments, steps: 0 }
    }

    /// Takes one step of size `rate` against the loss on some examples.
    pub fn step(&mut self, examples: &[Example], rate: f32) {
        Batch { gradient: &mut self.gradient, weights: &self.weights, examples }.run_fastest();
        self.steps = WARM_UP_STEPS.min(self.steps + 1);
        let rate = rate * self.steps as f32 / WARM_UP_STEPS as f32;

        for (row, weights) in self.weights.0.iter_mut().enumerate() {
            let Habit { pace, limit, .. } = self.habits[row];
            let slopes = take(&mut self.gradient.rows[row]) + *weights * DECAY;
            let [means, squares] = &mut self.moments[row];
            for column in 0..WIDTH {
                let mean = &mut means.0[column];
                let square = &mut squares.0[column];
                let slope = slopes.0[column];
                *mean += MEAN_RATE * (slope - *mean) + MEAN_FLOOR;
                *square += SQUARE_RATE * (slope * slope - *square) + SQUARE_FLOOR;
                let weight = weights.0[column] - rate * pace * *mean / square.sqrt();
                weights.0[column] = weight.clamp(-limit, limit);
            }
        }
    }
}
