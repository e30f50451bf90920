//! An estimated variance, with its degrees of freedom.

use super::distribution::{t_test, t95};

/// The variance of a figure, as a sum of components that were each estimated from few values.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::stats) struct Variance {
    total: f64,
    /// The sum of each component over its degrees of freedom.
    per_degree: f64,
}

impl Variance {
    pub fn new(variance: f64, degrees_of_freedom: f64) -> Self {
        Self { total: variance, per_degree: variance / degrees_of_freedom.max(1.0) }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { total: self.total + other.total, per_degree: self.per_degree + other.per_degree }
    }

    /// What is left once `variance` is accounted for elsewhere.
    pub fn minus(self, variance: f64) -> Self {
        let rest = self.total - variance;
        if rest > 0.0 { Self::new(rest, self.degrees_of_freedom()) } else { Self::default() }
    }

    /// Takes another estimate of the same variance, from the same values. With few values a lower
    /// one may be chance, so it is shrunk towards this one.
    pub fn reestimated(self, variance: f64) -> Self {
        if self.total == 0.0 {
            return self;
        }
        let degrees = self.degrees_of_freedom();
        Self::new(variance + (self.total - variance).max(0.0) / degrees, degrees)
    }

    pub fn standard_error(self) -> f64 {
        self.total.sqrt()
    }

    /// Half the width of a 95% interval.
    pub fn margin(self) -> f64 {
        if self.total > 0.0 { self.standard_error() * t95(self.degrees_of_freedom()) } else { 0.0 }
    }

    /// The two-sided p-value of a figure, under the hypothesis that its true value is 0.
    pub fn p_value(self, figure: f64) -> Option<f64> {
        (self.total > 0.0)
            .then(|| t_test(figure / self.standard_error(), self.degrees_of_freedom()))
    }

    /// Fewer than Satterthwaite's, which are too many for two or three seeds.
    pub fn degrees_of_freedom(self) -> f64 {
        self.total / self.per_degree
    }
}
