//! The network in floating point, and backpropagation through it.
//!
//! The loss is the cross-entropy of the evaluation, plus a share of that of the policy.

mod policy;

use std::mem::take;

use arena_core::model::maths::logistic;
use arrayvec::ArrayVec;

use super::example::{Example, PointInput};
use crate::gomoku::engine::board::shape::SHAPES;
use crate::gomoku::engine::board::threat::all_combinations;
use crate::gomoku::engine::network::{self, EMBEDDING_SCALE, LINES, ODDS_UNIT, SQUARE_SCALE};
use crate::gomoku::engine::weights::{self, Row, WIDTH, Weights, part};

/// The parts that have a row for each combination, and their places in a [`CombinationRows`].
const BY_COMBINATION: [usize; 3] = [part::EMBEDDINGS, part::POLICY_TABLE, part::MOVE_EMBEDDINGS];
const EMBEDDINGS: usize = 0;
const POLICY_TABLE: usize = 1;
const MOVE_EMBEDDINGS: usize = 2;

/// A sum of rows, and the gradient for it.
#[derive(Clone, Copy, Default)]
struct SummedRow {
    weights: Row,
    gradient: Row,
}

type CombinationRows = [SummedRow; BY_COMBINATION.len()];

/// The results of the forward pass on one example.
struct Activations {
    embeddings: Row,
    /// After ReLU.
    lines: [Row; LINES],
    squares: Row,
    hidden: Row,
}

/// The gradient of an example's loss for the [`Activations`] that the policy reads.
struct ActivationGradients {
    lines: [Row; LINES],
    hidden: Row,
}

/// The gradient of the loss. Rows that are sums of shared rows are added up once for each batch.
pub(super) struct Gradient {
    /// For each row of the weights.
    pub rows: Vec<Row>,
    rows_of: Vec<ArrayVec<usize, 7>>,
    /// Only those that the batch uses are up to date.
    combinations: Vec<CombinationRows>,
    is_used: Vec<bool>,
    /// By the entry of both shapes.
    gates: Box<[SummedRow; 256]>,
    move_gates: Box<[SummedRow; 256]>,
}

impl Gradient {
    pub fn new() -> Self {
        let rows_of: Vec<_> = all_combinations().map(weights::rows_of).collect();
        Self {
            rows: Weights::zero().0,
            combinations: vec![CombinationRows::default(); rows_of.len()],
            is_used: vec![false; rows_of.len()],
            rows_of,
            gates: Box::new([SummedRow::default(); 256]),
            move_gates: Box::new([SummedRow::default(); 256]),
        }
    }

    /// Adds the gradient of a batch. It is inlined so that the compiler can vectorise all of it.
    #[inline(always)]
    pub fn add_batch(&mut self, weights: &Weights, batch: &[Example]) {
        self.gather(weights, batch);
        for example in batch {
            self.add_example(weights, example);
        }
        self.scatter();
    }

    /// Computes the summed rows that a batch uses.
    #[inline(always)]
    fn gather(&mut self, weights: &Weights, examples: &[Example]) {
        for example in examples {
            let chosen = example.candidates.iter().map(|candidate| &candidate.point);
            for number in example.points.iter().chain(chosen).flat_map(|point| point.combinations) {
                self.is_used[usize::from(number)] = true;
            }
        }

        for number in (0..self.is_used.len()).filter(|&number| self.is_used[number]) {
            for (sum, part) in self.combinations[number].iter_mut().zip(BY_COMBINATION) {
                sum.weights = weights.sum(part, &self.rows_of[number]);
            }
        }

        for entry in 0..=u8::MAX {
            self.gates[usize::from(entry)].weights = weights.gate(entry);
            self.move_gates[usize::from(entry)].weights = weights.move_gate(entry);
        }
    }

    /// Passes the gradient of each summed row back to the shared rows.
    #[inline(always)]
    fn scatter(&mut self) {
        for number in 0..self.rows_of.len() {
            if !take(&mut self.is_used[number]) {
                continue;
            }
            for (sum, part) in self.combinations[number].iter_mut().zip(BY_COMBINATION) {
                let gradient = take(&mut sum.gradient);
                for row in &self.rows_of[number] {
                    self.rows[part + row] += gradient;
                }
            }
        }

        for entry in 0..SHAPES * SHAPES {
            let own = entry % SHAPES;
            let enemy = entry / SHAPES;
            let gradient = take(&mut self.gates[entry].gradient);
            self.rows[part::GATES + own] += gradient;
            self.rows[part::GATES + enemy] += gradient.swapped();

            let gradient = take(&mut self.move_gates[entry].gradient);
            self.rows[part::MOVE_GATES + own] += gradient;
            self.rows[part::MOVE_GATES + SHAPES + enemy] += gradient;
        }
    }

    #[inline(always)]
    fn add_example(&mut self, weights: &Weights, example: &Example) {
        let activations = self.forward(weights, example);
        let log_odds = activations.hidden.dot(weights.0[part::OUTPUT]);
        let error = logistic(log_odds) - example.target;
        self.rows[part::OUTPUT] += activations.hidden * error;

        let mut gradients = ActivationGradients {
            lines: [Row::default(); LINES],
            hidden: weights.0[part::OUTPUT] * error,
        };
        if !example.candidates.is_empty() {
            let evaluation = (log_odds * ODDS_UNIT as f32) as i32;
            let situation = network::situation(example.faces_three, evaluation);
            let odds = self.add_table_gradient(weights, &example.candidates, situation);
            self.add_head_gradient(
                weights,
                &example.candidates,
                odds,
                &activations,
                &mut gradients,
            );
        }
        self.backward(weights, example, &activations, &mut gradients);
    }

    #[inline(always)]
    fn forward(&self, weights: &Weights, example: &Example) -> Activations {
        let bias = weights.line_bias();
        let mut embeddings = Row::default();
        let mut lines = [bias; LINES];
        for point in &example.points {
            let embedding = self.point_row(EMBEDDINGS, point);
            embeddings += embedding;
            for (line, entry) in point.lines() {
                lines[line] += embedding * self.gates[entry].weights;
            }
        }

        let mut squares = Row::default();
        let empty = bias.relu() * bias * -1.0;
        for line in &mut lines {
            *line = line.relu();
            squares += *line * *line + empty;
        }

        let embeddings = embeddings * EMBEDDING_SCALE;
        let squares = squares * SQUARE_SCALE;
        let hidden = weights.0[part::HIDDEN_BIAS]
            + multiply(weights, part::FROM_EMBEDDINGS, embeddings)
            + multiply(weights, part::FROM_SQUARES, squares);
        Activations { embeddings, lines, squares, hidden: hidden.relu() }
    }

    #[inline(always)]
    fn backward(
        &mut self,
        weights: &Weights,
        example: &Example,
        activations: &Activations,
        gradients: &mut ActivationGradients,
    ) {
        let hidden = gradients.hidden.where_positive(activations.hidden);
        self.rows[part::HIDDEN_BIAS] += hidden;
        let embeddings =
            self.backward_multiply(weights, part::FROM_EMBEDDINGS, activations.embeddings, hidden)
                * EMBEDDING_SCALE;
        let squares =
            self.backward_multiply(weights, part::FROM_SQUARES, activations.squares, hidden);

        let squares = squares * (2.0 * SQUARE_SCALE);
        let mut bias = Row::default();
        let empty = weights.line_bias().relu() * squares * -1.0;
        for (gradient, &line) in gradients.lines.iter_mut().zip(&activations.lines) {
            *gradient = gradient.where_positive(line) + squares * line;
            bias += *gradient + empty;
        }
        self.rows[part::LINE_BIAS] += bias + bias.swapped();

        for point in &example.points {
            let embedding = self.point_row(EMBEDDINGS, point);
            let mut gradient = embeddings;
            for (line, entry) in point.lines() {
                gradient += gradients.lines[line] * self.gates[entry].weights;
                self.gates[entry].gradient += gradients.lines[line] * embedding;
            }
            self.add_point_gradient(EMBEDDINGS, point, gradient);
        }
    }

    /// A point's row in one of the parts of [`BY_COMBINATION`].
    #[inline(always)]
    fn point_row(&self, part_index: usize, point: &PointInput) -> Row {
        let [own, enemy] = point.combinations.map(usize::from);
        self.combinations[own][part_index].weights
            + self.combinations[enemy][part_index].weights.swapped()
    }

    #[inline(always)]
    fn add_point_gradient(&mut self, part_index: usize, point: &PointInput, gradient: Row) {
        let [own, enemy] = point.combinations.map(usize::from);
        self.combinations[own][part_index].gradient += gradient;
        self.combinations[enemy][part_index].gradient += gradient.swapped();
    }

    /// Adds the gradient for a matrix, and returns that for its inputs.
    #[inline(always)]
    fn backward_multiply(
        &mut self,
        weights: &Weights,
        matrix: usize,
        inputs: Row,
        gradients: Row,
    ) -> Row {
        let mut input_gradients = Row::default();
        for input in 0..WIDTH {
            self.rows[matrix + input] += gradients * inputs.0[input];
            input_gradients.0[input] = gradients.dot(weights.0[matrix + input]);
        }
        input_gradients
    }
}

#[inline(always)]
fn multiply(weights: &Weights, matrix: usize, inputs: Row) -> Row {
    let mut outputs = Row::default();
    for input in 0..WIDTH {
        outputs += weights.0[matrix + input] * inputs.0[input];
    }
    outputs
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use super::*;
    use crate::gomoku::Rule;
    use crate::gomoku::engine::board::SearchBoard;
    use crate::gomoku::engine::network::{Accumulator, MAX_EVALUATION, Network};
    use crate::gomoku::training::{example, self_play};

    #[test]
    fn whole_numbers_evaluate_as_the_fit_does() {
        let weights = Weights::bundled();
        let mut gradient = Gradient::new();
        let network = Network::new(&weights);
        for seed in 0..40 {
            let game = self_play::play(&network, 200, seed, &AtomicBool::new(false));
            let examples = example::examples(&game);
            gradient.gather(&weights, &examples);

            let mut board = SearchBoard::new(game.size, Rule::Freestyle);
            let mut accumulator = Accumulator::new();
            let mut examples = examples.iter();
            for step in &game.steps {
                if step.label.is_some() {
                    let hidden = gradient.forward(&weights, examples.next().unwrap()).hidden;
                    let expected = (hidden.dot(weights.0[part::OUTPUT]) * ODDS_UNIT as f32) as i32;
                    let expected = expected.clamp(-MAX_EVALUATION, MAX_EVALUATION);
                    let found = accumulator.evaluate(&board, &network);
                    assert!((found - expected).abs() <= 30, "{found} {expected}");
                }
                board.play(step.played);
            }
        }
    }
}
