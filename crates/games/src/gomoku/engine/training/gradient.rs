//! The network in floating point, and the gradient of its loss on a batch of examples.
//!
//! The loss is the cross-entropy of the evaluation, and a share of that of the moves.

mod policy;

use std::mem::take;

use arena_core::model::maths::logistic;
use arrayvec::ArrayVec;

use super::example::{Example, Seen};
use crate::gomoku::engine::network::{
    self, Kernel, LINES, ODDS_UNIT, SQUARE_SHARE, TERM_SHARE, Vector,
};
use crate::gomoku::engine::shape::SHAPES;
use crate::gomoku::engine::threat::combinations;
use crate::gomoku::engine::weights::{self, Row, WIDTH, Weights, part};

/// The parts that have a row for each combination, and their places in a [`Combination`].
const BY_CROSS: [usize; 3] = [part::TERMS, part::RATINGS, part::MOVE_TERMS];
const TERMS: usize = 0;
const RATINGS: usize = 1;
const MOVE_TERMS: usize = 2;

/// A sum of rows, and the gradient for it.
#[derive(Clone, Copy, Default)]
struct Sum {
    weights: Row,
    gradient: Row,
}

type Combination = [Sum; BY_CROSS.len()];

/// What one example gives on its way through the network.
struct Pass {
    terms: Row,
    /// Rectified.
    lines: [Row; LINES],
    squares: Row,
    hidden: Row,
}

/// The gradient of an example's loss for the parts of its [`Pass`] that the policy reads.
struct Slopes {
    lines: [Row; LINES],
    hidden: Row,
}

pub(super) struct Gradient {
    /// For each row of the weights.
    pub rows: Vec<Row>,
    rows_of: Vec<ArrayVec<usize, 7>>,
    /// Only those that the batch has met are up to date.
    combinations: Vec<Combination>,
    is_met: Vec<bool>,
    /// By the entry of both shapes.
    gates: Box<[Sum; 256]>,
    move_gates: Box<[Sum; 256]>,
}

/// Adding a batch to a gradient, which the compiler vectorises by itself.
pub(super) struct Batch<'a> {
    pub gradient: &'a mut Gradient,
    pub weights: &'a Weights,
    pub examples: &'a [Example],
}

impl Kernel for Batch<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { gradient, weights, examples } = self;
        gradient.gather(weights, examples);
        for example in examples {
            gradient.learn(weights, example);
        }
        gradient.scatter();
    }
}

impl Gradient {
    pub fn new() -> Self {
        let rows_of: Vec<_> = combinations().map(weights::rows_of).collect();
        Self {
            rows: Weights::zero().0,
            combinations: vec![Combination::default(); rows_of.len()],
            is_met: vec![false; rows_of.len()],
            rows_of,
            gates: Box::new([Sum::default(); 256]),
            move_gates: Box::new([Sum::default(); 256]),
        }
    }

    /// Adds up the rows of all that a batch uses.
    #[inline(always)]
    fn gather(&mut self, weights: &Weights, examples: &[Example]) {
        for example in examples {
            let chosen = example.choices.iter().map(|choice| &choice.point);
            for number in example.points.iter().chain(chosen).flat_map(|seen| seen.combinations) {
                self.is_met[usize::from(number)] = true;
            }
        }

        for number in (0..self.is_met.len()).filter(|&number| self.is_met[number]) {
            for (sum, part) in self.combinations[number].iter_mut().zip(BY_CROSS) {
                sum.weights = weights.sum(part, &self.rows_of[number]);
            }
        }

        for entry in 0..=u8::MAX {
            self.gates[usize::from(entry)].weights = weights.gate(entry);
            self.move_gates[usize::from(entry)].weights = weights.move_gate(entry);
        }
    }

    /// Hands the gradient of each sum to its rows.
    #[inline(always)]
    fn scatter(&mut self) {
        for number in (0..self.rows_of.len()).filter(|&number| take(&mut self.is_met[number])) {
            for (sum, part) in self.combinations[number].iter_mut().zip(BY_CROSS) {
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
    fn learn(&mut self, weights: &Weights, example: &Example) {
        let pass = self.forward(weights, example);
        let log_odds = pass.hidden.dot(weights.0[part::OUTPUT]);
        let error = logistic(log_odds) - example.target;
        self.rows[part::OUTPUT] += pass.hidden * error;

        let mut slopes =
            Slopes { lines: [Row::default(); LINES], hidden: weights.0[part::OUTPUT] * error };
        if !example.choices.is_empty() {
            let evaluation = (log_odds * ODDS_UNIT as f32) as i32;
            let situation = network::situation(example.faces_three, evaluation);
            let odds = self.learn_table(weights, &example.choices, situation);
            self.learn_second_look(weights, &example.choices, odds, &pass, &mut slopes);
        }
        self.backward(weights, example, &pass, &mut slopes);
    }

    #[inline(always)]
    fn forward(&self, weights: &Weights, example: &Example) -> Pass {
        let bias = weights.line_bias();
        let mut terms = Row::default();
        let mut lines = [bias; LINES];
        for point in &example.points {
            let own = self.of_point(TERMS, point);
            terms += own;
            for (line, entry) in point.lines() {
                lines[line] += own * self.gates[entry].weights;
            }
        }

        let mut squares = Row::default();
        let empty = bias.rectified() * bias * -1.0;
        for line in &mut lines {
            *line = line.rectified();
            squares += *line * *line + empty;
        }

        let terms = terms * TERM_SHARE;
        let squares = squares * SQUARE_SHARE;
        let hidden = weights.0[part::HIDDEN_BIAS]
            + through(weights, part::FROM_TERMS, terms)
            + through(weights, part::FROM_SQUARES, squares);
        Pass { terms, lines, squares, hidden: hidden.rectified() }
    }

    #[inline(always)]
    fn backward(&mut self, weights: &Weights, example: &Example, pass: &Pass, slopes: &mut Slopes) {
        let hidden = slopes.hidden.where_positive(pass.hidden);
        self.rows[part::HIDDEN_BIAS] += hidden;
        let terms = self.back_through(weights, part::FROM_TERMS, pass.terms, hidden) * TERM_SHARE;
        let squares = self.back_through(weights, part::FROM_SQUARES, pass.squares, hidden);

        let squares = squares * (2.0 * SQUARE_SHARE);
        let mut bias = Row::default();
        let empty = weights.line_bias().rectified() * squares * -1.0;
        for (slope, &line) in slopes.lines.iter_mut().zip(&pass.lines) {
            *slope = slope.where_positive(line) + squares * line;
            bias += *slope + empty;
        }
        self.rows[part::LINE_BIAS] += bias + bias.swapped();

        for point in &example.points {
            let own = self.of_point(TERMS, point);
            let mut slope = terms;
            for (line, entry) in point.lines() {
                slope += slopes.lines[line] * self.gates[entry].weights;
                self.gates[entry].gradient += slopes.lines[line] * own;
            }
            self.add_to_point(TERMS, point, slope);
        }
    }

    /// What one of [`BY_CROSS`] gives a point.
    #[inline(always)]
    fn of_point(&self, place: usize, point: &Seen) -> Row {
        let [own, enemy] = point.combinations.map(usize::from);
        self.combinations[own][place].weights + self.combinations[enemy][place].weights.swapped()
    }

    #[inline(always)]
    fn add_to_point(&mut self, place: usize, point: &Seen, slope: Row) {
        let [own, enemy] = point.combinations.map(usize::from);
        self.combinations[own][place].gradient += slope;
        self.combinations[enemy][place].gradient += slope.swapped();
    }

    /// Adds the gradient for a matrix, and returns that for its inputs.
    #[inline(always)]
    fn back_through(&mut self, weights: &Weights, matrix: usize, inputs: Row, slopes: Row) -> Row {
        let mut input_slopes = Row::default();
        for input in 0..WIDTH {
            self.rows[matrix + input] += slopes * inputs.0[input];
            input_slopes.0[input] = slopes.dot(weights.0[matrix + input]);
        }
        input_slopes
    }
}

#[inline(always)]
fn through(weights: &Weights, matrix: usize, inputs: Row) -> Row {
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
    use crate::gomoku::engine::field::Field;
    use crate::gomoku::engine::network::{MAX_EVALUATION, Network, Sums};
    use crate::gomoku::engine::training::{example, self_play};

    #[test]
    fn whole_numbers_evaluate_as_the_fit_does() {
        let weights = Weights::bundled();
        let mut gradient = Gradient::new();
        let network = Network::new(&weights);
        for seed in 0..40 {
            let game = self_play::play(&network, 200, seed, &AtomicBool::new(false));
            let examples = example::examples(&game);
            gradient.gather(&weights, &examples);

            let mut field = Field::new(game.size, Rule::Freestyle);
            let mut sums = Sums::new();
            let mut examples = examples.iter();
            for step in &game.steps {
                if step.lesson.is_some() {
                    let hidden = gradient.forward(&weights, examples.next().unwrap()).hidden;
                    let expected = (hidden.dot(weights.0[part::OUTPUT]) * ODDS_UNIT as f32) as i32;
                    let expected = expected.clamp(-MAX_EVALUATION, MAX_EVALUATION);
                    let found = sums.evaluate(&field, &network);
                    assert!((found - expected).abs() <= 30, "{found} {expected}");
                }
                field.play(step.played);
            }
        }
    }
}
