//! Differences between two agents that met the same deals.

use super::distribution::{Z95, normal_quantile, sign_test, t_test};
use super::{Estimate, Ratio};

/// The running sums of one comparison.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Differences {
    sides: [Ratio; 2],
    gaps: Ratio,
    ahead: u64,
    behind: u64,
    largest: u64,
}

/// The result of one comparison, in the units of the amounts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Difference {
    pub games: u64,
    pub means: [Option<f64>; 2],
    /// The first mean less the second.
    pub estimate: Estimate,
    pub p_value: Option<f64>,
}

impl Difference {
    /// The same in other units.
    pub fn scaled(self, unit: f64) -> Self {
        let means = self.means.map(|mean| Some(mean? * unit));
        Self { means, estimate: self.estimate.map(|value| Some(value * unit)), ..self }
    }
}

impl Differences {
    /// Adds what the two sides got from the same `games` of one deal.
    pub fn add(&mut self, amounts: [i64; 2], games: i64) {
        let gap = amounts[0] - amounts[1];
        self.sides[0].add(amounts[0], games);
        self.sides[1].add(amounts[1], games);
        self.gaps.add(gap, games);
        self.ahead += u64::from(gap > 0);
        self.behind += u64::from(gap < 0);
        self.largest = self.largest.max(gap.unsigned_abs());
    }

    /// `top` is the most that a game can add, for wins or points, whose spread it bounds.
    /// With `exact`, neither side drew any randomness.
    pub fn difference(&self, top: Option<f64>, exact: bool) -> Difference {
        let gaps = &self.gaps;
        let (games, means) = (gaps.games(), self.sides.map(|side| side.value()));
        if exact {
            let p_value = gaps.value().map(|gap| f64::from(gap == 0.0));
            return Difference { games, means, estimate: Estimate::exact(gaps.value()), p_value };
        }

        let mut estimate = gaps.mean();
        let deals = gaps.deals as f64;
        let p_value = match (gaps.value(), gaps.error()) {
            (None, _) => None,
            // When every gap has one size only the signs vary, and their test is exact.
            _ if gaps.xx
                == i128::from(self.largest).pow(2) * i128::from(self.ahead + self.behind) =>
            {
                Some(sign_test(self.ahead, self.behind))
            }
            (Some(mean), error) => error.map(|error| t_test(mean / error, deals - 1.0)),
        };

        if let Some(top) = top.filter(|_| deals > 0.0) {
            // Agresti and Min's interval, which holds with few differences: it adds two deals, of
            // which half a deal is a full gap either way.
            let (sum, total, per_deal) = (gaps.x as f64, deals + 2.0, gaps.y as f64 / deals);
            let full = top * per_deal;
            let margin = Z95 * (gaps.xx as f64 + full * full - sum * sum / total).sqrt();
            let bound =
                |sign: f64| Some(((sum + sign * margin) / total / per_deal).clamp(-top, top));
            (estimate.lo, estimate.hi) = (bound(-1.0), bound(1.0));
        }

        Difference { games, means, estimate, p_value }
    }

    /// About how many times the games so far would show a true difference of the measured size
    /// four times in five, at the level `alpha`.
    pub fn growth_needed(&self, alpha: f64) -> Option<f64> {
        let (mean, error) = (self.gaps.value()?, self.gaps.error()?);
        let reach = normal_quantile(1.0 - alpha / 2.0) + normal_quantile(0.8);
        (mean != 0.0).then(|| (reach * error / mean).powi(2))
    }
}

/// Holm's correction for the number of comparisons.
pub(crate) fn holm(p_values: &[Option<f64>]) -> Vec<Option<f64>> {
    let known = p_values.iter().enumerate().filter_map(|(index, p)| Some((index, (*p)?)));
    let mut order: Vec<_> = known.collect();
    order.sort_by(|a, b| a.1.total_cmp(&b.1));

    let mut adjusted = vec![None; p_values.len()];
    let mut highest: f64 = 0.0;
    for (rank, &(index, p)) in order.iter().enumerate() {
        highest = highest.max(p * (order.len() - rank) as f64).min(1.0);
        adjusted[index] = Some(highest);
    }

    adjusted
}
