//! How much each key matters, as far as the search's own games tell.
//!
//! A figure is modelled as a sum: the effect of its group's deals, and for each key the effect of
//! the bin that its value lies in. The effects are found by backfitting.

use super::candidates::Point;
use crate::spec::TunedKey;

/// A range of numbers is cut into so many bins.
const BINS: usize = 6;
const PASSES: usize = 30;
/// Each bin starts with this many measurements of no effect, lest a few unlucky ones decide.
const PRIOR_MEASUREMENTS: f64 = 4.0;

/// One candidate's figure in one group. More is better.
pub(super) struct Measurement {
    pub point: Point,
    pub group: usize,
    pub deals: u64,
    pub figure: f64,
}

/// The groups, or the bins of one key.
struct Factor {
    /// For each measurement, the group or the bin that it is in.
    levels: Vec<usize>,
    /// One for each level.
    effects: Vec<f64>,
    prior_weight: f64,
}

/// For each key, how much worse its worst bin is than the bin of `winner`.
pub(super) fn worst_losses(
    winner: &Point,
    keys: &[TunedKey],
    measurements: &[Measurement],
) -> Vec<f64> {
    let group_count = measurements.last().map_or(0, |last| last.group + 1);
    let mut groups = Factor {
        levels: measurements.iter().map(|measurement| measurement.group).collect(),
        effects: vec![0.0; group_count],
        prior_weight: 0.0,
    };

    let prior_weight =
        PRIOR_MEASUREMENTS * measurements.first().map_or(1, |first| first.deals) as f64;
    let mut factors = Vec::new();
    for (index, key) in keys.iter().enumerate() {
        let levels =
            measurements.iter().map(|measurement| bin(key, measurement.point[index])).collect();
        factors.push(Factor { levels, effects: vec![0.0; bin_count(key)], prior_weight });
    }

    let mut residuals: Vec<_> = measurements.iter().map(|measurement| measurement.figure).collect();
    for _ in 0..PASSES {
        groups.fit(measurements, &mut residuals);
        for factor in &mut factors {
            factor.fit(measurements, &mut residuals);
        }
    }

    let mut losses = Vec::new();
    for ((key, &position), factor) in keys.iter().zip(winner).zip(&factors) {
        let own = factor.effects[bin(key, position)];
        losses.push(factor.effects.iter().map(|effect| own - effect).fold(0.0, f64::max));
    }
    losses
}

fn bin_count(key: &TunedKey) -> usize {
    key.choices().unwrap_or(BINS)
}

fn bin(key: &TunedKey, position: f64) -> usize {
    let count = bin_count(key);
    ((position * count as f64) as usize).min(count - 1)
}

impl Factor {
    /// Fits the effects to what the other factors leave unexplained.
    fn fit(&mut self, measurements: &[Measurement], residuals: &mut [f64]) {
        let mut sums = vec![0.0; self.effects.len()];
        let mut weights = vec![self.prior_weight; self.effects.len()];
        for ((&level, measurement), residual) in
            self.levels.iter().zip(measurements).zip(&mut *residuals)
        {
            *residual += self.effects[level];
            sums[level] += measurement.deals as f64 * *residual;
            weights[level] += measurement.deals as f64;
        }

        self.effects = sums.iter().zip(weights).map(|(sum, weight)| sum / weight).collect();
        for (&level, residual) in self.levels.iter().zip(residuals) {
            *residual -= self.effects[level];
        }
    }
}
