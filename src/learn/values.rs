//! What has been learned: the worth of each move, from a table or from weights.

use arrayvec::ArrayVec;

use super::features::Sight;
use super::table::Table;
use super::{Features, MAX_MOVES};
use crate::model::Rng;

/// The value of each legal move.
pub(super) type Ratings = ArrayVec<f64, MAX_MOVES>;

#[derive(Clone, Debug)]
pub(crate) enum Values {
    Table(Table),
    /// One for each feature.
    Weights(Vec<f64>),
}

/// All that play needs.
#[derive(Clone, Debug)]
pub(crate) struct Policy {
    pub features: Features,
    /// The features' names.
    pub names: Vec<String>,
    pub values: Values,
}

impl Policy {
    /// `simple` names the game's simple features.
    pub(super) fn untrained(features: Features, simple: &[&str]) -> Self {
        let names = features.names(simple);
        let values = match features {
            Features::Table => Values::Table(Table::default()),
            _ => Values::Weights(vec![0.0; names.len()]),
        };
        Self { features, names, values }
    }

    /// Each feature's name and weight. A table has none.
    pub fn weights(&self) -> impl Iterator<Item = (&str, f64)> {
        let weights = match &self.values {
            Values::Table(_) => &[][..],
            Values::Weights(weights) => weights,
        };
        self.names.iter().map(String::as_str).zip(weights.iter().copied())
    }
}

impl Values {
    /// Finds a position's row, if there is a table.
    #[inline]
    pub(super) fn look_up(&self, sight: &mut Sight) {
        if let Self::Table(table) = self {
            sight.row = table.find(sight.key.words());
        }
    }

    /// What was never met is worth 0.
    #[inline]
    pub(super) fn rate(&self, sight: &Sight) -> Ratings {
        match self {
            Self::Table(table) => {
                let row = sight.row.map_or([0.0; MAX_MOVES], |row| table.rows[row]);
                sight.columns.iter().map(|&column| row[usize::from(column)]).collect()
            }
            Self::Weights(weights) => {
                let weigh =
                    |features: &[f64]| features.iter().zip(weights).map(|(x, w)| x * w).sum();
                sight.features.chunks_exact(weights.len()).map(weigh).collect()
            }
        }
    }

    /// Moves the value of the legal move `index` by `step`, or each weight by that times its feature.
    #[inline]
    pub(super) fn adjust(&mut self, sight: &Sight, index: usize, step: f64) {
        match self {
            Self::Table(table) => {
                let row = sight.row.expect("a position in training has a row");
                table.rows[row][usize::from(sight.columns[index])] += step;
            }
            Self::Weights(weights) => {
                let features = &sight.features[index * weights.len()..];
                weights.iter_mut().zip(features).for_each(|(weight, x)| *weight += step * x);
            }
        }
    }
}

#[inline]
pub(super) fn highest(ratings: &Ratings) -> f64 {
    ratings.iter().fold(f64::NEG_INFINITY, |best, &value| if value > best { value } else { best })
}

/// The index of a uniformly random one of the best moves.
#[inline]
pub(super) fn pick_best(ratings: &Ratings, rng: &mut Rng) -> usize {
    let best = highest(ratings);
    let (mut tied, mut count) = ([0; MAX_MOVES + 1], 0);
    for (index, &value) in ratings.iter().enumerate() {
        tied[count] = index;
        count += usize::from(value == best);
    }
    tied[rng.below(count.max(1) as u32) as usize]
}
