//! Differences between two agents that met the same deals.

use super::interval::distribution::{Z95, normal_quantile, sign_test, t_test};
use super::interval::{Variance, sample};
use super::{Estimate, Ratio, Sample};

/// The chance with which the runs that are advised should show a true difference.
const POWER: f64 = 0.8;

/// What the two sides got from one deal, made comparable.
#[derive(Clone, Copy, Debug, Default)]
pub struct PairedDeal {
    first: i128,
    second: i128,
    /// How many pairs of games the amounts are sums over.
    weight: i64,
    games: i64,
}

impl PairedDeal {
    /// From each side's amount and games. Every game of one side is set against every game of the
    /// other, so the sides need not have equally many.
    pub fn new<A: Into<i128>>(
        [(first, first_games), (second, second_games)]: [(A, i64); 2],
    ) -> Self {
        Self {
            first: first.into() * i128::from(second_games),
            second: second.into() * i128::from(first_games),
            weight: first_games * second_games,
            games: first_games.min(second_games),
        }
    }

    /// Makes the two one observation.
    pub fn join(&mut self, other: Self) {
        self.first += other.first;
        self.second += other.second;
        self.weight += other.weight;
        self.games += other.games;
    }
}

/// The result of one comparison, in the units of the amounts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// How many games of each side it rests on.
    pub games: u64,
    /// Each side's figure on those games.
    pub means: [Option<f64>; 2],
    /// The first mean less the second.
    pub estimate: Estimate,
    /// The chance of so large a difference, if the sides were equally good.
    pub p_value: Option<f64>,
}

impl Difference {
    /// The same in other units.
    pub fn scaled(self, unit: f64) -> Self {
        let means = self.means.map(|mean| Some(mean? * unit));
        Self { means, estimate: self.estimate.map(|value| Some(value * unit)), ..self }
    }
}

/// The running sums of one comparison.
#[derive(Clone, Debug, Default)]
pub struct Differences {
    first: Ratio,
    second: Ratio,
    differences: Ratio,
    games: u64,
    /// The deals in which the first side got more.
    positive: u64,
    /// Those in which it got less.
    negative: u64,
    /// The largest difference either way.
    largest: i128,
    /// Whether a deal sums more than one cell's one deal on each side.
    is_pooled: bool,
    samples: Vec<Sample>,
    /// The part of the deals' variance that also shows in the samples.
    within_variance: f64,
}

impl Differences {
    /// For sides of several cells, or with repeated games.
    pub fn pooled() -> Self {
        Self { is_pooled: true, ..Self::default() }
    }

    /// Adds one observation.
    pub fn add(&mut self, deal: PairedDeal) {
        let difference = deal.first - deal.second;
        self.first.add(deal.first, deal.weight);
        self.second.add(deal.second, deal.weight);
        self.differences.add(difference, deal.weight);
        self.games += deal.games as u64;
        self.positive += u64::from(difference > 0);
        self.negative += u64::from(difference < 0);
        self.largest = self.largest.max(difference.abs());
    }

    /// The sums of the deals' differences.
    pub fn ratio(&self) -> &Ratio {
        &self.differences
    }

    /// Adds the variance of one sampled column: a sample of the differences if both sides have the
    /// same values in it, and else a sample of each side's own amounts.
    pub fn add_samples(&mut self, samples: &[Sample]) {
        let within = samples.iter().map(Sample::within_variance).sum();
        self.within_variance = self.within_variance.max(within);
        self.samples.extend(samples.iter().filter(|sample| sample.has_variance()));
    }

    /// `max` is the most that a game can add, for wins or points, whose variance it bounds.
    /// With `exact`, neither side drew any randomness.
    pub fn difference(&self, max: Option<f64>, exact: bool) -> Difference {
        let mean = self.differences.value();
        let mut result = Difference {
            games: self.games,
            means: [self.first.value(), self.second.value()],
            estimate: if exact { Estimate::exact(mean) } else { self.interval(max) },
            p_value: if exact { mean.map(|mean| f64::from(mean == 0.0)) } else { self.p_value() },
        };

        if let Some(mean) = mean
            && let Some(values) = self.samples.iter().map(|sample| sample.values.deals).min()
        {
            let variance = self.total_variance();
            if exact {
                // Each value is then one deal, and of equal differences only the signs are known.
                let margin = max.map_or(0.0, |max| Z95 * max / values as f64);
                let by_signs = if mean == 0.0 { 1.0 } else { sign_test(values as u64, 0) };
                result.estimate = Estimate::around(Some(mean), margin);
                result.p_value = Some(variance.p_value(mean).unwrap_or(by_signs));
            }

            let over_samples = variance.p_value(mean).unwrap_or(0.0);
            result.estimate =
                result.estimate.union(Estimate::around(Some(mean), variance.margin()));
            result.p_value = result.p_value.map(|p_value| p_value.max(over_samples));
        }

        if let Some(max) = max {
            result.estimate = result.estimate.clamp(-max, max);
        }
        result
    }

    /// About how many times the evidence so far would show a true difference of the measured size
    /// four times in five, at the level `alpha`.
    pub fn growth_needed(&self, alpha: f64) -> Option<f64> {
        self.differences.standard_error()?;
        let mean = self.differences.value().filter(|&mean| mean != 0.0)?;
        let quantiles = normal_quantile(1.0 - alpha / 2.0) + normal_quantile(POWER);
        Some((quantiles * self.total_variance().standard_error() / mean).powi(2))
    }

    fn total_variance(&self) -> Variance {
        sample::total_variance(&self.differences, &self.samples, self.within_variance)
    }

    /// The paired t test, or the sign test where only the signs vary, for which it is exact.
    fn p_value(&self) -> Option<f64> {
        let mean = self.differences.value()?;
        let error = self.differences.standard_error();
        if self.all_have_one_size() || error == Some(0.0) {
            return Some(sign_test(self.positive, self.negative));
        }
        Some(t_test(mean / error?, (self.differences.effective_size() - 1.0).max(1.0)))
    }

    /// Whether every difference but 0 is the largest, either way.
    fn all_have_one_size(&self) -> bool {
        let count = i128::from(self.positive + self.negative);
        let if_so = self.largest.checked_pow(2).and_then(|square| square.checked_mul(count));
        if_so.is_some() && if_so == self.differences.exact_sum_of_squares()
    }

    fn interval(&self, max: Option<f64>) -> Estimate {
        let differences = &self.differences;
        let (Some(max), Some(mean)) = (max, differences.value()) else { return differences.mean() };
        if !self.is_pooled {
            return agresti_min(differences, mean, max);
        }
        if differences.deals == 1 {
            return Estimate::between(mean, -max, max);
        }

        // A difference of one more game may just not have come up.
        let unseen = Z95 * max / (differences.effective_size() * differences.cluster_size as f64);
        Estimate::around(Some(mean), differences.variance().margin().hypot(unseen))
    }
}

/// Agresti and Min's interval, which holds with few differences: it adds two deals, of which half a
/// deal is a full difference either way.
fn agresti_min(differences: &Ratio, mean: f64, max: f64) -> Estimate {
    let deals = differences.effective_size();
    let padded_deals = deals + 2.0;
    let games_per_deal = differences.y as f64 / deals;
    let full = max * games_per_deal;
    let sum = differences.x as f64;

    let margin =
        Z95 * (differences.sum_of_squares() + full * full - sum * sum / padded_deals).sqrt();
    let per_game = |total: f64| total / padded_deals / games_per_deal;
    Estimate::between(mean, per_game(sum - margin), per_game(sum + margin))
}

/// Holm's correction for the number of comparisons.
pub fn holm(p_values: &[Option<f64>]) -> Vec<Option<f64>> {
    let known = p_values.iter().enumerate().filter_map(|(index, p)| Some((index, (*p)?)));
    let mut ascending: Vec<_> = known.collect();
    ascending.sort_by(|(_, a), (_, b)| a.total_cmp(b));

    let mut adjusted = vec![None; p_values.len()];
    let mut highest: f64 = 0.0;
    for (rank, &(index, p)) in ascending.iter().enumerate() {
        highest = highest.max(p * (ascending.len() - rank) as f64).min(1.0);
        adjusted[index] = Some(highest);
    }

    adjusted
}
