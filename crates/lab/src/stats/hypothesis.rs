//! Tests of whether a mean difference is 0.
//!
//! Each has the interval that belongs to it: the interval leaves out 0 at a level just if the
//! p-value is below that level. So the two never disagree.

use super::interval::Variance;
use super::interval::distribution::{
    Z95, least_chance_of_heads, sign_test, t_quantile, t_test, t95,
};
use super::{Estimate, Ratio};

/// A two-sided test, with what it needs to know besides the mean.
pub(super) enum Test {
    /// The mean is known without error.
    Exact,
    /// A single observation says nothing, except that no difference exceeds `max`.
    Inconclusive { max: Option<f64> },
    /// The t test.
    Student(Variance),
    /// A normal test of an estimate that is shrunk towards 0.
    Shrunk { centre: f64, error: f64 },
    /// The sign test, which is exact where the differences vary only in their signs.
    Sign { more: u64, fewer: u64 },
}

impl Test {
    /// There is none without a variance.
    pub fn student(variance: Variance) -> Option<Self> {
        (variance.standard_error() > 0.0).then_some(Self::Student(variance))
    }

    /// A t test of `count` observations, with room for a difference of the size `unseen` that may
    /// just not have come up.
    pub fn student_with_unseen(variance: Variance, count: f64, unseen: f64) -> Self {
        let has_variance = variance.standard_error() > 0.0;
        let degrees = if has_variance { variance.degrees_of_freedom() } else { count - 1.0 };
        let degrees = degrees.max(1.0);
        let error = variance.standard_error().hypot(unseen * Z95 / t95(degrees));
        Self::Student(Variance::new(error * error, degrees))
    }

    /// Agresti and Min's, for wins or points, which holds with few differences: it adds two deals,
    /// of which half a deal is a full difference either way. `max` is the most that a game adds.
    pub fn agresti_min(differences: &Ratio, max: f64) -> Self {
        let deals = differences.effective_size();
        let padded_deals = deals + 2.0;
        let games_per_deal = differences.y as f64 / deals;
        let full = max * games_per_deal;
        let sum = differences.x as f64;

        let error = (differences.sum_of_squares() + full * full - sum * sum / padded_deals).sqrt();
        let games = padded_deals * games_per_deal;
        Self::Shrunk { centre: sum / games, error: error / games }
    }

    /// From how many differences are positive, and how many negative.
    pub fn sign(positive: u64, negative: u64) -> Self {
        Self::Sign { more: positive.max(negative), fewer: positive.min(negative) }
    }

    pub fn p_value(&self, mean: f64) -> f64 {
        match *self {
            Self::Exact => f64::from(mean == 0.0),
            Self::Inconclusive { .. } => 1.0,
            Self::Student(variance) => variance.p_value(mean).unwrap_or(1.0),
            Self::Shrunk { centre, error } => t_test(centre / error, f64::INFINITY),
            Self::Sign { more, fewer } => sign_test(more, fewer),
        }
    }

    /// An interval that misses the truth with the chance `alpha`.
    pub fn interval(&self, mean: f64, alpha: f64) -> Estimate {
        match *self {
            Self::Exact => Estimate::exact(Some(mean)),
            Self::Inconclusive { max: Some(max) } => Estimate::between(mean, -max, max),
            Self::Inconclusive { max: None } => Estimate::point(Some(mean)),
            Self::Student(variance) => {
                let quantile = t_quantile(alpha, variance.degrees_of_freedom());
                Estimate::around(Some(mean), quantile * variance.standard_error())
            }
            Self::Shrunk { centre, error } => {
                let margin = t_quantile(alpha, f64::INFINITY) * error;
                Estimate::between(mean, centre - margin, centre + margin)
            }
            Self::Sign { more, fewer } if more == fewer => Estimate::point(Some(mean)),
            Self::Sign { more, fewer } => {
                // The mean is proportional to the lead of the more common sign.
                let lead = (more - fewer) as f64 / (more + fewer) as f64;
                let least_lead = 2.0 * least_chance_of_heads(more, fewer, alpha) - 1.0;
                let bound = mean * least_lead / lead;
                Estimate::between(mean, bound.min(mean), bound.max(mean))
            }
        }
    }
}
