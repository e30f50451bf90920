//! Differences between two agents that met the same deals.

use super::hypothesis::Test;
use super::interval::distribution::normal_quantile;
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

    /// The difference, with an interval that leaves out 0 just if the p-value is below `alpha`.
    /// `max` is the most that a game can add, for wins or points, whose variance it bounds. With
    /// `exact`, neither side drew any randomness.
    pub fn difference(&self, alpha: f64, max: Option<f64>, exact: bool) -> Difference {
        let mean = self.differences.value();
        let means = [self.first.value(), self.second.value()];
        let mut estimate = Estimate::point(mean);
        let mut p_value = None;
        if let Some(mean) = mean {
            // The difference has to pass every test.
            let tests = if exact { self.exact_tests(mean, max) } else { self.tests(max) };
            p_value = tests.iter().map(|test| test.p_value(mean)).reduce(f64::max);
            for test in &tests {
                estimate = estimate.union(test.interval(mean, alpha));
            }
        }

        if let Some(max) = max {
            estimate = estimate.clamp(-max, max);
        }
        Difference { games: self.games, means, estimate, p_value }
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

    /// The tests against the luck of the deals, and against that of any samples.
    fn tests(&self, max: Option<f64>) -> Vec<Test> {
        let differences = &self.differences;
        let error = differences.standard_error();
        let mut tests = Vec::new();
        match max {
            Some(max) if !self.is_pooled => tests.push(Test::agresti_min(differences, max)),
            _ if error.is_none() => return vec![Test::Inconclusive { max }],
            Some(max) => {
                let deals = differences.effective_size();
                let one_game = max / (deals * differences.cluster_size as f64);
                tests.push(Test::student_with_unseen(differences.variance(), deals, one_game));
            }
            None => tests.extend(Test::student(differences.variance())),
        }

        if self.all_have_one_size() || error == Some(0.0) {
            tests.push(Test::sign(self.positive, self.negative));
        }
        if !self.samples.is_empty() {
            tests.extend(Test::student(self.total_variance()));
        }
        tests
    }

    /// Without chance in the games, each value of a sample is one observation.
    fn exact_tests(&self, mean: f64, max: Option<f64>) -> Vec<Test> {
        let Some(values) = self.samples.iter().map(|sample| sample.values.deals).min() else {
            return vec![Test::Exact];
        };

        let variance = self.total_variance();
        let count = values as f64;
        let mut tests = Vec::new();
        match max {
            Some(max) => tests.push(Test::student_with_unseen(variance, count, max / count)),
            None => tests.extend(Test::student(variance)),
        }
        if variance.standard_error() == 0.0 {
            tests.push(Test::sign(if mean == 0.0 { 0 } else { values as u64 }, 0));
        }
        tests
    }

    /// Whether every difference but 0 is the largest, either way.
    fn all_have_one_size(&self) -> bool {
        let count = i128::from(self.positive + self.negative);
        let if_so = self.largest.checked_pow(2).and_then(|square| square.checked_mul(count));
        if_so.is_some() && if_so == self.differences.exact_sum_of_squares()
    }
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
