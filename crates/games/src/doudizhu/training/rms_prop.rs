//! Backpropagation through the network, and gradient steps scaled by RMSProp.
//!
//! A "gradient" here points the way in which the loss falls, so a step adds it.

use arena_core::model::Rng;
use serde::{Deserialize, Serialize};
use serde_big_array::BigArray;

use super::self_play::Example;
use crate::doudizhu::engine::evaluator::EvaluatedPlay;
use crate::doudizhu::engine::features::{FeatureExtractor, Features, INPUTS};
use crate::doudizhu::engine::network::{FIRST_WIDTH, Network, OUTPUTS, Row, SECOND_WIDTH, UNIT};

/// How much of a weight's mean squared gradient each step replaces.
const SQUARE_RATE: f32 = 0.005;
/// Gradients that are small beside this make small steps.
const EPSILON: f32 = 0.01;
/// What an error in the winnings counts for against one in the chance of winning.
const WINNINGS_LOSS_WEIGHT: f32 = 0.2;

/// Weights in floating point, of which the network gets a quantised copy.
#[derive(Clone, Serialize, Deserialize)]
#[repr(align(64))]
struct FloatWeights<const N: usize> {
    #[serde(with = "BigArray")]
    weights: [f32; N],
    #[serde(with = "BigArray")]
    mean_squares: [f32; N],
}

/// Weights with the gradient that a batch has added up for them.
#[derive(Clone, Serialize, Deserialize)]
#[repr(C)]
struct DenseWeights<const N: usize> {
    float: FloatWeights<N>,
    #[serde(with = "BigArray")]
    gradient: [f32; N],
}

#[derive(Clone, Serialize, Deserialize)]
struct FloatHead {
    weights: Vec<DenseWeights<FIRST_WIDTH>>,
    biases: DenseWeights<SECOND_WIDTH>,
    outputs: [DenseWeights<SECOND_WIDTH>; OUTPUTS],
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct FirstLayerGradient([f32; FIRST_WIDTH]);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct RmsProp {
    rows: Vec<FloatWeights<FIRST_WIDTH>>,
    heads: Vec<FloatHead>,
    /// The first layer's gradient in each example of the batch.
    #[serde(skip)]
    gradients: Vec<FirstLayerGradient>,
    /// The examples that have each input.
    uses: Vec<Vec<u32>>,
}

impl RmsProp {
    pub fn new(players: usize, rng: &mut Rng) -> Self {
        let rows = (0..INPUTS).map(|_| FloatWeights::random(0.05, rng)).collect();
        let head = FloatHead {
            weights: (0..SECOND_WIDTH).map(|_| DenseWeights::random(0.15, rng)).collect(),
            biases: DenseWeights::random(0.0, rng),
            outputs: [0.3, 0.03, 0.03].map(|spread| DenseWeights::random(spread, rng)),
        };

        // Equal heads at the start let the roles teach the first layer the same things.
        let heads = vec![head; players];
        Self { rows, heads, gradients: Vec::new(), uses: vec![Vec::new(); INPUTS] }
    }

    /// Takes one step of about `learning_rate` for each weight. Rows that no example has ever used
    /// stay 0 in the network.
    #[inline(always)]
    pub fn step(&mut self, network: &mut Network, examples: &[Example], learning_rate: f32) {
        self.gradients.clear();
        for example in examples {
            self.backpropagate(network, example);
        }

        for ((float, row), uses) in self.rows.iter_mut().zip(&mut network.rows).zip(&mut self.uses)
        {
            if !uses.is_empty() {
                float.step(&total(&self.gradients, uses), learning_rate);
                row.0 = float.quantised();
                uses.clear();
            }
        }

        for (float, head) in self.heads.iter_mut().zip(&mut network.heads) {
            for (unit, float) in float.weights.iter_mut().enumerate() {
                let quantised = float.step(learning_rate);
                for (weights, &pair) in head.weights.0.iter_mut().zip(quantised.as_chunks().0) {
                    weights[unit] = pair;
                }
            }
            for (float, output) in float.outputs.iter_mut().zip(&mut head.outputs) {
                *output = float.step(learning_rate).map(dequantise);
            }
            head.biases = float.biases.step(learning_rate).map(dequantise);
        }
    }

    /// Back-propagates the cross-entropy of the chance and the squared error of the winnings.
    #[inline(always)]
    fn backpropagate(&mut self, network: &Network, example: &Example) {
        let extractor = FeatureExtractor::new(&example.game);
        let play = example.play;
        let mut on = Features::new();
        let mut off = Features::new();
        extractor.of_table(&mut on);
        extractor.ended_by(play, &mut off);
        on.retain(|input| !off.contains(input));
        extractor.of_play(play, &mut on);

        let head = &network.heads[extractor.role];
        let float = &mut self.heads[extractor.role];
        let first = network.accumulate(&Row::ZERO, &on, &[]).relu();
        let hidden = head.hidden(&first);
        let stake = example.game.stake_after(play);
        let evaluated = EvaluatedPlay { play, prediction: head.predict(&hidden), stake };

        let win_chance = evaluated.win_chance();
        let winnings_error =
            WINNINGS_LOSS_WEIGHT * (example.target.winnings - evaluated.winnings()) / stake;
        let errors = [
            example.target.win_chance - win_chance,
            winnings_error * win_chance,
            winnings_error * (win_chance - 1.0),
        ];
        let mut hidden_gradient = [0.0; SECOND_WIDTH];
        for (output, error) in float.outputs.iter_mut().zip(errors) {
            add_scaled(&mut hidden_gradient, &output.float.weights, error);
            add_scaled(&mut output.gradient, &hidden, error);
        }

        let mut values = [0.0; FIRST_WIDTH];
        let mut gradient = [0.0; FIRST_WIDTH];
        for (value, &quantised) in values.iter_mut().zip(&first.0) {
            *value = dequantise(quantised);
        }
        for unit in (0..SECOND_WIDTH).filter(|&unit| hidden[unit] > 0.0) {
            let weights = &mut float.weights[unit];
            float.biases.gradient[unit] += hidden_gradient[unit];
            add_scaled(&mut gradient, &weights.float.weights, hidden_gradient[unit]);
            add_scaled(&mut weights.gradient, &values, hidden_gradient[unit]);
        }

        for (gradient, &value) in gradient.iter_mut().zip(&values) {
            *gradient = if value > 0.0 { *gradient } else { 0.0 };
        }
        for &input in &on {
            self.uses[usize::from(input)].push(self.gradients.len() as u32);
        }
        self.gradients.push(FirstLayerGradient(gradient));
    }
}

impl<const N: usize> FloatWeights<N> {
    fn random(spread: f64, rng: &mut Rng) -> Self {
        let weights = std::array::from_fn(|_| ((2.0 * rng.unit() - 1.0) * spread) as f32);
        Self { weights, mean_squares: [0.01; N] }
    }

    #[inline(always)]
    fn step(&mut self, gradient: &[f32; N], learning_rate: f32) {
        for ((weight, square), &gradient) in
            self.weights.iter_mut().zip(&mut self.mean_squares).zip(gradient)
        {
            *square += SQUARE_RATE * (gradient * gradient + EPSILON * EPSILON - *square);
            *weight += learning_rate * gradient / square.sqrt();
        }
    }

    /// The weights in whole [`UNIT`]s.
    #[inline(always)]
    fn quantised(&self) -> [i16; N] {
        /// Adding this leaves the nearest whole number in the low bits, which vectors do quickly.
        const SHIFT: f32 = 12_582_912.0;

        let mut quantised = [0; N];
        for (quantised, weight) in quantised.iter_mut().zip(&self.weights) {
            *quantised = (weight / UNIT + SHIFT).to_bits() as i16;
        }
        quantised
    }
}

impl<const N: usize> DenseWeights<N> {
    fn random(spread: f64, rng: &mut Rng) -> Self {
        Self { float: FloatWeights::random(spread, rng), gradient: [0.0; N] }
    }

    #[inline(always)]
    fn step(&mut self, learning_rate: f32) -> [i16; N] {
        self.float.step(&self.gradient, learning_rate);
        self.gradient = [0.0; N];
        self.float.quantised()
    }
}

/// The sum of some examples' gradients.
#[inline(always)]
fn total(gradients: &[FirstLayerGradient], examples: &[u32]) -> [f32; FIRST_WIDTH] {
    /// As many sums as stay in registers.
    const PART: usize = 64;

    let mut total = [0.0; FIRST_WIDTH];
    for (index, part) in total.as_chunks_mut::<PART>().0.iter_mut().enumerate() {
        let mut sums = [0.0; PART];
        for &example in examples {
            add_scaled(&mut sums, &gradients[example as usize].0.as_chunks().0[index], 1.0);
        }
        *part = sums;
    }
    total
}

#[inline(always)]
fn dequantise(units: i16) -> f32 {
    f32::from(units) * UNIT
}

#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f32; N], values: &[f32; N], scale: f32) {
    for index in 0..N {
        sums[index] += values[index] * scale;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use arena_core::model::OwnedContext;
    use arena_core::model::cpu::widely_vectorised;

    use super::super::self_play::SelfPlay;
    use super::*;
    use crate::doudizhu::engine::evaluator::Evaluator;

    #[test]
    fn vector_instructions_change_no_step() {
        let mut self_play = SelfPlay::new(3, Evaluator::new(Arc::new(Network::zero(3))));
        let mut parts = OwnedContext::new(11);
        for _ in 0..8 {
            self_play.play_game(&mut parts.context());
        }

        let trained_bits = |is_wide: bool| {
            let mut optimiser = RmsProp::new(3, &mut Rng::from_seed(12));
            let mut network = Network::zero(3);
            for _ in 0..5 {
                if is_wide {
                    widely_vectorised(
                        #[inline(always)]
                        || optimiser.step(&mut network, &self_play.examples, 0.01),
                    );
                } else {
                    optimiser.step(&mut network, &self_play.examples, 0.01);
                }
            }
            optimiser.rows.iter().flat_map(|row| row.weights.map(f32::to_bits)).collect::<Vec<_>>()
        };
        assert!(trained_bits(false) == trained_bits(true));
    }
}
