//! Figures whose cells are themselves a sample, of training seeds or of mazes.

use super::{Ratio, Variance};

/// The sums of one figure for each value of a sampled column, such as each training seed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    /// Each value's games as one observation.
    pub(in crate::stats) values: Ratio,
    /// The variance of the total amount that the values' own deals explain.
    within_total: f64,
}

impl Sample {
    /// Adds the deals of one value.
    pub fn add(&mut self, deals: &Ratio) {
        self.values.add(deals.x, deals.y);
        self.within_total += (deals.standard_error().unwrap_or(0.0) * deals.y as f64).powi(2);
    }

    /// Whether it has the two values that it takes to estimate a variance.
    pub fn has_variance(&self) -> bool {
        self.values.deals > 1
    }

    /// The part of the deals' variance that already shows between the values.
    pub(in crate::stats) fn within_variance(&self) -> f64 {
        if self.has_variance() { self.within_total / (self.values.y as f64).powi(2) } else { 0.0 }
    }
}

/// The variance between each sample's values, and that of the deals. All values meet the same
/// deals, so the luck that they share does not show between them; `within` is the part that does.
pub(in crate::stats) fn total_variance(deals: &Ratio, samples: &[Sample], within: f64) -> Variance {
    add_between(deals.variance().minus(within), samples)
}

/// The variance between the samples' values alone.
pub(in crate::stats) fn between_variance(samples: &[Sample]) -> Variance {
    add_between(Variance::default(), samples)
}

fn add_between(start: Variance, samples: &[Sample]) -> Variance {
    samples.iter().map(|sample| sample.values.variance()).fold(start, Variance::plus)
}
