//! Differences between two agents that met the same deals.

use super::distribution::{Z95, normal_quantile, sign_test, t_test};
use super::{Estimate, Ratio, Sample, sample};

/// The running sums of one comparison.
#[derive(Clone, Debug, Default)]
pub struct Differences {
    sides: [Ratio; 2],
    gaps: Ratio,
    games: u64,
    ahead: u64,
    behind: u64,
    largest: u64,
    /// Whether a deal sums more than one cell's one deal on each side.
    is_pooled: bool,
    samples: Vec<Sample>,
    /// The part of the deals' variance that also shows in the samples.
    noise: f64,
}

/// What the two sides got from one deal, made comparable.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meeting {
    amounts: [i64; 2],
    weight: i64,
    games: i64,
}

impl Meeting {
    /// From each side's amount and games. Every game of one side is set against every game of the
    /// other, so the sides need not have equally many.
    pub fn new([(a, a_games), (b, b_games)]: [(i64, i64); 2]) -> Self {
        let amounts = [a * b_games, b * a_games];
        Self { amounts, weight: a_games * b_games, games: a_games.min(b_games) }
    }

    /// Makes the two one observation.
    pub fn join(&mut self, other: Self) {
        self.amounts = [0, 1].map(|side| self.amounts[side] + other.amounts[side]);
        self.weight += other.weight;
        self.games += other.games;
    }
}

/// The result of one comparison, in the units of the amounts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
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
    /// For sides of several cells, or with repeated games.
    pub fn pooled() -> Self {
        Self { is_pooled: true, ..Self::default() }
    }

    pub fn add(&mut self, Meeting { amounts, weight, games }: Meeting) {
        let gap = amounts[0] - amounts[1];
        self.sides[0].add(amounts[0], weight);
        self.sides[1].add(amounts[1], weight);
        self.gaps.add(gap, weight);
        self.games += games as u64;
        self.ahead += u64::from(gap > 0);
        self.behind += u64::from(gap < 0);
        self.largest = self.largest.max(gap.unsigned_abs());
    }

    pub fn gaps(&self) -> &Ratio {
        &self.gaps
    }

    /// Adds the luck of one sampled column: a sample of the gaps if both sides have the same
    /// values in it, and else a sample of each side's own amounts.
    pub fn add_samples(&mut self, samples: &[Sample]) {
        self.noise = self.noise.max(samples.iter().map(Sample::noise).sum());
        self.samples.extend(samples.iter().filter(|sample| sample.is_telling()));
    }

    /// `top` is the most that a game can add, for wins or points, whose spread it bounds.
    /// With `exact`, neither side drew any randomness.
    pub fn difference(&self, top: Option<f64>, exact: bool) -> Difference {
        let games = self.games;
        let means = self.sides.map(|side| side.value());
        let gap = self.gaps.value();
        let (mut estimate, mut p_value) = if exact {
            (Estimate::exact(gap), gap.map(|gap| f64::from(gap == 0.0)))
        } else {
            (self.interval(top), self.p_value())
        };

        if let (Some(gap), Some(fewest)) =
            (gap, self.samples.iter().map(|it| it.values.deals).min())
        {
            let spread = sample::spread(&self.gaps, &self.samples, self.noise);
            let over = Estimate::around(Some(gap), spread.margin());
            if exact {
                // Each value is then one deal, and the signs of equal gaps are all that is known.
                estimate =
                    Estimate::around(Some(gap), top.map_or(0.0, |top| Z95 * top / fewest as f64));
                let signs = if gap == 0.0 { 1.0 } else { sign_test(fewest as u64, 0) };
                p_value = Some(spread.p_value(gap).unwrap_or(signs));
            }
            estimate = estimate.holding(over);
            p_value = p_value.map(|own| own.max(spread.p_value(gap).unwrap_or(0.0)));
        }

        let top = top.unwrap_or(f64::INFINITY);
        let estimate = estimate.map(|value| Some(value.clamp(-top, top)));
        Difference { games, means, estimate, p_value }
    }

    fn p_value(&self) -> Option<f64> {
        let gaps = &self.gaps;
        let mean = self.gaps.value()?;
        // When every gap has one size only the signs vary, and their test is exact.
        let one_size = i128::from(self.largest).pow(2) * i128::from(self.ahead + self.behind);
        if gaps.xx == one_size || gaps.error() == Some(0.0) {
            return Some(sign_test(self.ahead, self.behind));
        }
        Some(t_test(mean / gaps.error()?, (gaps.worth() - 1.0).max(1.0)))
    }

    fn interval(&self, top: Option<f64>) -> Estimate {
        let gaps = &self.gaps;
        let (Some(top), Some(gap)) = (top, gaps.value()) else { return gaps.mean() };
        let deals = gaps.worth();
        if self.is_pooled && gaps.deals == 1 {
            return Estimate::between(gap, -top, top);
        } else if self.is_pooled {
            // A gap of one more game may just not have come up.
            let unseen = Z95 * top / (deals * gaps.parts as f64);
            return Estimate::around(Some(gap), gaps.spread().margin().hypot(unseen));
        }

        // Agresti and Min's interval, which holds with few differences: it adds two deals, of
        // which half a deal is a full gap either way.
        let sum = gaps.x as f64;
        let total = deals + 2.0;
        let per_deal = gaps.y as f64 / deals;
        let full = top * per_deal;
        let margin = Z95 * (gaps.xx as f64 + full * full - sum * sum / total).sqrt();
        let bound = |sign: f64| (sum + sign * margin) / total / per_deal;
        Estimate::between(gap, bound(-1.0), bound(1.0))
    }

    /// About how many times the evidence so far would show a true difference of the measured size
    /// four times in five, at the level `alpha`.
    pub fn growth_needed(&self, alpha: f64) -> Option<f64> {
        let mean = self.gaps.error().and(self.gaps.value())?;
        let error = sample::spread(&self.gaps, &self.samples, self.noise).error();
        let reach = normal_quantile(1.0 - alpha / 2.0) + normal_quantile(0.8);
        (mean != 0.0).then(|| (reach * error / mean).powi(2))
    }
}

/// Holm's correction for the number of comparisons.
pub fn holm(p_values: &[Option<f64>]) -> Vec<Option<f64>> {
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
