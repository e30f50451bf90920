//! Elo differences.

use arena_core::model::Ending;

use crate::spec::{Measure, Scoring};

/// The measure that Elo rests on: points, or for a stake that cannot be drawn, wins.
pub fn measure(scoring: &Scoring) -> Measure {
    if scoring.points {
        Measure::Score
    } else if scoring.sum.is_some() {
        Measure::Points
    } else {
        Measure::Rate(Ending::WIN)
    }
}

/// The difference that a share of the points implies. It is unbounded at 0 and 1.
pub(super) fn from_score(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| 400.0 * libm::log10(score / (1.0 - score)))
}

pub(super) fn to_score(elo: f64) -> f64 {
    1.0 / (1.0 + libm::pow(10.0, -elo / 400.0))
}
