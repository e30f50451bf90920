//! The learned Q-function: the value of each move, from a table or from weights.

use arena_core::model::{Position, Rng};
use serde::{Deserialize, Serialize};

use super::features::FeatureValues;
use super::table::QTable;
use super::{Features, PerMove};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum QFunction {
    Table(QTable),
    /// One for each feature.
    Weights(Vec<f64>),
}

/// All that play needs.
#[derive(Clone, Debug)]
pub struct Policy {
    pub features: Features,
    /// The features' names.
    pub names: Vec<String>,
    pub values: QFunction,
}

impl Policy {
    /// `simple` names the game's simple features.
    pub(super) fn untrained(features: Features, simple: &[String]) -> Self {
        let names = features.names(simple);
        let values = match features {
            Features::Table => QFunction::Table(QTable::default()),
            _ => QFunction::Weights(vec![0.0; names.len()]),
        };
        Self { features, names, values }
    }

    /// Adds any `weights` to an answer of `arena analyze`.
    pub fn explain(&self, answer: &mut Position) {
        if !self.names.is_empty() {
            answer.insert("weights".to_owned(), self.weights().collect());
        }
    }

    /// Each feature's name and weight. A table has none.
    pub fn weights(&self) -> impl Iterator<Item = (&str, f64)> {
        let weights = match &self.values {
            QFunction::Table(_) => &[][..],
            QFunction::Weights(weights) => weights,
        };
        self.names.iter().map(String::as_str).zip(weights.iter().copied())
    }
}

impl QFunction {
    /// Finds a position's row, if there is a table.
    #[inline]
    pub(super) fn look_up(&self, observed: &mut FeatureValues) {
        if let Self::Table(table) = self {
            observed.row = table.find(observed.key.words());
        }
    }

    /// The value of each move: 0 for one that was never met, and `-inf` for one that is not legal.
    #[inline]
    pub(super) fn q_values(&self, observed: &FeatureValues) -> PerMove {
        let if_legal =
            |column: usize| [f64::NEG_INFINITY, 0.0][usize::from(observed.legal >> column & 1)];
        let add = |sums: PerMove, (row, weight): (&PerMove, &f64)| {
            std::array::from_fn(|column| sums[column] + weight * row[column])
        };

        let start = std::array::from_fn(if_legal);
        match self {
            Self::Table(table) => {
                observed.row.map_or(start, |row| add(start, (&table.rows[row], &1.0)))
            }
            Self::Weights(weights) => observed.features.iter().zip(weights).fold(start, add),
        }
    }

    /// Moves a move's value in the table by `step`, or each weight by that times its feature.
    #[inline]
    pub(super) fn adjust(&mut self, observed: &FeatureValues, column: usize, step: f64) {
        match self {
            Self::Table(table) => {
                table.rows[observed.row.expect("a position in training has a row")][column] += step;
            }
            Self::Weights(weights) => {
                for (weight, row) in weights.iter_mut().zip(&observed.features) {
                    *weight += step * row[column];
                }
            }
        }
    }
}

#[inline]
pub(super) fn max_value(q_values: &PerMove) -> f64 {
    q_values.iter().fold(f64::NEG_INFINITY, |best, &value| if value > best { value } else { best })
}

/// A uniformly random one of the best legal columns. If values have overflowed, any legal one.
#[inline]
pub(super) fn pick_best(q_values: &PerMove, legal: u8, rng: &mut Rng) -> usize {
    let best = max_value(q_values);
    let tied = q_values.iter().rfold(0, |bits, &value| bits << 1 | u8::from(value == best)) & legal;
    pick(if tied == 0 { legal } else { tied }, rng)
}

/// A uniformly random one of the columns whose bits are set.
#[inline]
pub(super) fn pick(mut bits: u8, rng: &mut Rng) -> usize {
    if bits & bits.wrapping_sub(1) != 0 {
        for _ in 0..rng.below(bits.count_ones()) {
            bits &= bits - 1;
        }
    }
    bits.trailing_zeros() as usize
}
