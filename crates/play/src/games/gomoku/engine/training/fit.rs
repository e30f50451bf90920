//! Gradient descent on the weights, by Adam (Kingma and Ba, 2015).

use std::array::from_fn;
use std::mem::take;

use super::self_play::Example;
use crate::games::gomoku::engine::network::{self, CROSS_SHARE, ODDS_UNIT};
use crate::games::gomoku::engine::weights::{
    self, HIDDEN, OUTPUT_ROW, POLICY, ROWS, Row, SHAPES, WIDTH, Weights, add_scaled,
};
use crate::model::Rng;
use crate::model::maths::logistic;

/// Examples in one step.
pub(super) const BATCH: usize = 512;
/// Pulls the weights of rare shapes towards 0.
const DECAY: f32 = 0.05;
/// How fast Adam's running means of the slope and of its square follow a new batch.
const MEAN_RATE: f32 = 0.1;
const SQUARE_RATE: f32 = 0.01;
/// These keep the running means clear of subnormal numbers, which are slow.
const MEAN_FLOOR: f32 = 1e-15;
const SQUARE_FLOOR: f32 = 1e-8;
/// A row that a position uses this often learns at half the rate.
const USES_AT_HALF_RATE: f32 = 3.0;

/// A combination of shapes that the current batch has met.
#[derive(Clone)]
struct Combination {
    /// The sum of its rows.
    weights: Row,
    gradient: Row,
    /// How often the evaluation has counted it.
    uses: f32,
}

pub(super) struct Fitter {
    pub weights: Weights,
    rows_of: Vec<Vec<usize>>,
    combinations: Vec<Option<Combination>>,
    gradient: Vec<Row>,
    /// The running means of the gradient and of its square.
    moments: Vec<[[f32; 2]; WIDTH]>,
}

impl Fitter {
    /// Starts from weights that know nothing of the game.
    pub fn new(rng: &mut Rng) -> Self {
        let mut rows = vec![[0.0; WIDTH]; ROWS];
        for row in &mut rows[..SHAPES] {
            row[..POLICY].fill_with(|| (rng.unit() as f32 - 0.5) / 10.0);
        }

        for outputs in rows[OUTPUT_ROW][HIDDEN..POLICY].chunks_mut(2) {
            outputs.copy_from_slice(&[0.25, -0.25]);
        }

        let rows_of = weights::rows_of_combinations();
        Self {
            weights: Weights(rows),
            combinations: vec![None; rows_of.len()],
            rows_of,
            gradient: vec![[0.0; WIDTH]; ROWS],
            moments: vec![[[0.0, 0.01]; WIDTH]; ROWS],
        }
    }

    /// Takes one step of size `rate` against the cross-entropy of the values and of the moves.
    pub fn step<'a>(&mut self, batch: impl Iterator<Item = &'a Example>, rate: f32) {
        for example in batch {
            let evaluation = (self.learn_value(example) * ODDS_UNIT as f32) as i32;
            self.learn_move(example, network::situation(example.faces_three, evaluation));
        }

        let mut uses = [0.0; ROWS];
        for (met, rows) in self.combinations.iter_mut().zip(&self.rows_of) {
            let Some(met) = met.take() else { continue };
            for &row in rows {
                add_scaled(&mut self.gradient[row], &met.gradient, 1.0);
                uses[row] += met.uses / BATCH as f32;
            }
        }

        for (row, weights) in self.weights.0.iter_mut().enumerate() {
            // A row that is counted many times in each position must move slowly.
            let value_rate = rate / (1.0 + uses[row] / USES_AT_HALF_RATE);
            for (column, weight) in weights.iter_mut().enumerate() {
                let slope = take(&mut self.gradient[row][column]) + DECAY * *weight;
                let [mean, square] = &mut self.moments[row][column];
                *mean += MEAN_RATE * (slope - *mean) + MEAN_FLOOR;
                *square += SQUARE_RATE * (slope * slope - *square) + SQUARE_FLOOR;
                *weight -= *mean / square.sqrt() * if column < POLICY { value_rate } else { rate };
            }
        }
    }

    #[inline]
    fn combination(&mut self, number: u16) -> &mut Combination {
        self.combinations[usize::from(number)].get_or_insert_with(|| Combination {
            weights: self.weights.sum(&self.rows_of[usize::from(number)]),
            gradient: [0.0; WIDTH],
            uses: 0.0,
        })
    }

    /// Adds the gradient of the evaluation's loss, and returns the evaluation as log odds.
    fn learn_value(&mut self, example: &Example) -> f32 {
        let last = self.weights.0[OUTPUT_ROW];
        let mut hidden: [f32; HIDDEN] = from_fn(|unit| last[unit]);
        for (role, counts) in example.counts.iter().enumerate() {
            for &(number, count) in counts {
                let terms = &self.combination(number).weights[role * HIDDEN..];
                add_scaled(&mut hidden, terms, CROSS_SHARE * f32::from(count));
            }
        }

        let (hidden, outputs) = (hidden.map(|input| input.max(0.0)), &last[HIDDEN..POLICY]);
        let log_odds = hidden.iter().zip(outputs).map(|(unit, output)| unit * output).sum();
        let error = logistic(log_odds) - example.target;
        let slopes: [f32; HIDDEN] =
            from_fn(|unit| if hidden[unit] > 0.0 { error * outputs[unit] } else { 0.0 });
        add_scaled(&mut self.gradient[OUTPUT_ROW], &slopes, 1.0);
        add_scaled(&mut self.gradient[OUTPUT_ROW][HIDDEN..], &hidden, error);

        for (role, counts) in example.counts.iter().enumerate() {
            for &(number, count) in counts {
                let (met, count) = (self.combination(number), f32::from(count));
                add_scaled(&mut met.gradient[role * HIDDEN..], &slopes, CROSS_SHARE * count);
                met.uses += count.abs();
            }
        }

        log_odds
    }

    /// Adds the gradient of the policy's loss.
    fn learn_move(&mut self, example: &Example, situation: usize) {
        let columns = [0, 1].map(|role| POLICY + 2 * situation + role);
        let mut odds = Vec::with_capacity(example.choices.len());
        for choice in &example.choices {
            let mut rating = 0.0;
            for (role, column) in columns.into_iter().enumerate() {
                rating += self.combination(choice.combinations[role]).weights[column];
                rating += self.weights.0[usize::from(choice.distance_rows[role])][column];
            }
            odds.push(libm::expf(rating.clamp(-60.0, 60.0)));
        }

        let total: f32 = odds.iter().sum();
        for (nth, (choice, odds)) in example.choices.iter().zip(odds).enumerate() {
            let error = odds / total - f32::from(nth == 0);
            for (role, column) in columns.into_iter().enumerate() {
                self.combination(choice.combinations[role]).gradient[column] += error;
                self.gradient[usize::from(choice.distance_rows[role])][column] += error;
            }
        }
    }
}
