//! Figures whose cells are themselves a sample, of training seeds or of mazes.

use super::Ratio;
use super::distribution::{t_test, t95};

/// The variance of a figure, put together from parts that were each measured on few values.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spread {
    variance: f64,
    /// The sum of each part's variance over its degrees of freedom.
    doubt: f64,
}

impl Spread {
    pub(super) fn new(variance: f64, freedom: f64) -> Self {
        Self { variance, doubt: variance / freedom.max(1.0) }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self { variance: self.variance + other.variance, doubt: self.doubt + other.doubt }
    }

    /// What is left once `variance` is accounted for elsewhere.
    pub(super) fn less(self, variance: f64) -> Self {
        match self.variance - variance {
            rest if rest > 0.0 => Self::new(rest, self.freedom()),
            _ => Self::default(),
        }
    }

    /// Another measure of the same variance, on the same values. With few values a lower one may
    /// be chance, so it is believed only in part.
    pub(super) fn remeasured(self, variance: f64) -> Self {
        if self.variance == 0.0 {
            return self;
        }
        Self::new(variance + (self.variance - variance).max(0.0) / self.freedom(), self.freedom())
    }

    pub(super) fn error(self) -> f64 {
        self.variance.sqrt()
    }

    /// Half the width of a 95% interval.
    pub(super) fn margin(self) -> f64 {
        if self.variance > 0.0 { self.error() * t95(self.freedom()) } else { 0.0 }
    }

    /// The two-sided p-value of a figure whose true value is said to be 0.
    pub(super) fn p_value(self, figure: f64) -> Option<f64> {
        (self.variance > 0.0).then(|| t_test(figure / self.error(), self.freedom()))
    }

    /// Fewer degrees than Satterthwaite's, which are too many for two or three seeds.
    fn freedom(self) -> f64 {
        self.variance / self.doubt
    }
}

/// The sums of one figure for each value of a sampled column, such as each training seed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    /// Each value's games as one observation.
    pub(super) values: Ratio,
    /// The variance of the total amount that the values' own deals explain.
    noise: f64,
}

impl Sample {
    /// Adds the deals of one value.
    pub fn add(&mut self, deals: &Ratio) {
        self.values.add_sums(deals.x, deals.y);
        self.noise += (deals.error().unwrap_or(0.0) * deals.y as f64).powi(2);
    }

    /// Whether it has the two values that it takes to see a spread.
    pub fn is_telling(&self) -> bool {
        self.values.deals > 1
    }

    /// The part of the deals' variance that already shows between the values.
    pub(super) fn noise(&self) -> f64 {
        if self.is_telling() { self.noise / (self.values.y as f64).powi(2) } else { 0.0 }
    }
}

/// The luck of each sample, and that of the deals. All values meet the same deals, so the luck
/// that they share does not show between them; `noise` is the part that does.
pub(super) fn spread<'a>(
    deals: &Ratio,
    samples: impl IntoIterator<Item = &'a Sample>,
    noise: f64,
) -> Spread {
    let between = samples.into_iter().map(|sample| sample.values.spread());
    between.fold(deals.spread().less(noise), Spread::plus)
}

/// The most noise that one of several samples of the same games shows.
pub(super) fn noise(samples: &[Sample]) -> f64 {
    samples.iter().map(Sample::noise).fold(0.0, f64::max)
}

/// The luck of the samples alone.
pub(super) fn between(samples: &[Sample]) -> Spread {
    samples.iter().map(|sample| sample.values.spread()).fold(Spread::default(), Spread::plus)
}
