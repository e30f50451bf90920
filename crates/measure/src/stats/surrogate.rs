//! A Gaussian process over an agent's tuned keys: from noisy trials, it estimates how good any
//! values are, and how unsure that is (Rasmussen and Williams, 2006, chapters 2 and 5).
//!
//! A trial's figure is the sum of four parts: a smooth function of the values, what is peculiar to
//! those very values, the luck of its deals, which all trials of a heat share, and its own noise.

use super::cholesky::{Cholesky, dot};

/// A position from 0 to 1 for each key.
pub type Point = Vec<f64>;

/// One candidate's mean figure on the deals of one heat. More is better.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    pub candidate: usize,
    pub heat: usize,
    /// The number of its deals, as a multiple of a usual heat's.
    pub weight: f64,
    pub figure: f64,
}

/// A number that is fitted to the trials, on a scale on which its prior is normal.
#[derive(Clone, Copy, Debug)]
struct Fitted {
    value: f64,
    mean: f64,
    deviation: f64,
}

impl Fitted {
    fn around(typical: f64, deviation: f64) -> Self {
        let mean = libm::log(typical);
        Self { value: mean, mean, deviation }
    }

    fn get(self) -> f64 {
        libm::exp(self.value)
    }

    fn log_prior(self) -> f64 {
        -0.5 * ((self.value - self.mean) / self.deviation).powi(2)
    }
}

/// How the figure varies, as far as the trials tell.
#[derive(Clone, Debug)]
pub struct Shape {
    is_choice: Vec<bool>,
    /// For each key, the odds that a change in it changes everything.
    relevance: Vec<Fitted>,
    /// How far apart two positions are that still have much in common.
    reach: Fitted,
    smooth: Fitted,
    peculiar: Fitted,
    luck: Fitted,
    noise: Fitted,
}

impl Shape {
    pub fn new(is_choice: Vec<bool>) -> Self {
        Self {
            relevance: vec![Fitted::around(0.6, 1.5); is_choice.len()],
            is_choice,
            reach: Fitted::around(0.4, 0.6),
            smooth: Fitted::around(1.0, 1.5),
            peculiar: Fitted::around(0.01, 1.5),
            luck: Fitted::around(0.1, 2.0),
            noise: Fitted::around(0.3, 2.0),
        }
    }

    /// Moves each number a step up or down, if that explains the trials better.
    pub fn improve(&mut self, points: &[Point], trials: &[Trial], step: f64) {
        let merit = |shape: &mut Self| {
            let prior: f64 = shape.numbers().map(|number| number.log_prior()).sum();
            prior + Surrogate::new(shape, points, trials).log_likelihood
        };

        let mut best = merit(self);
        for index in 0..self.numbers().count() {
            for change in [step, -step] {
                let mut moved = self.clone();
                moved.numbers().nth(index).into_iter().for_each(|number| number.value += change);
                let found = merit(&mut moved);
                if found > best {
                    (*self, best) = (moved, found);
                    break;
                }
            }
        }
    }

    fn numbers(&mut self) -> impl Iterator<Item = &mut Fitted> {
        let Self { relevance, reach, smooth, peculiar, luck, noise, .. } = self;
        [noise, luck, smooth, peculiar, reach].into_iter().chain(relevance)
    }
}

/// The covariance of the smooth part. While keys matter little their effects add up, which few
/// games can teach; keys that matter much also act together.
struct Kernel {
    variance: f64,
    /// For each key: the share of the variance that it moves, and how fast it does.
    keys: Vec<(f64, f64)>,
}

impl Kernel {
    /// Makes any two choices as unlike as can be.
    const CHOICE_SHARPNESS: f64 = 1e12;

    fn new(shape: &Shape) -> Self {
        let sharpness = shape.reach.get().powi(-2);
        let key = |(odds, &is_choice): (&Fitted, &bool)| {
            let share = odds.get() / (1.0 + odds.get());
            (share, if is_choice { Self::CHOICE_SHARPNESS } else { sharpness })
        };
        let keys = shape.relevance.iter().zip(&shape.is_choice).map(key).collect();
        Self { variance: shape.smooth.get(), keys }
    }

    fn between(&self, a: &[f64], b: &[f64]) -> f64 {
        let factors = self.keys.iter().zip(a.iter().zip(b)).map(|(&(share, sharpness), (a, b))| {
            let gap = sharpness * (a - b) * (a - b);
            1.0 - share * gap / (1.0 + gap)
        });
        // The 1 stands for the unknown mean.
        1.0 + self.variance * factors.product::<f64>()
    }
}

/// Draws the worse half of the figures towards the median, since how badly a hopeless candidate
/// fails would otherwise drown the differences among the good ones.
#[derive(Clone, Copy, Debug)]
struct Scale {
    median: f64,
    spread: f64,
}

impl Scale {
    fn of(trials: &[Trial]) -> Self {
        let mut figures: Vec<_> = trials.iter().map(|trial| trial.figure).collect();
        figures.sort_by(f64::total_cmp);
        let quantile = |share: f64| figures[(share * (figures.len() - 1) as f64) as usize];

        let median = quantile(0.5);
        let spreads = [quantile(0.9) - median, quantile(1.0) - median, median - quantile(0.0)];
        Self { median, spread: spreads.into_iter().find(|&spread| spread > 0.0).unwrap_or(1.0) }
    }

    fn apply(self, figure: f64) -> f64 {
        let scaled = (figure - self.median) / self.spread;
        if scaled < 0.0 { -2.0 * libm::log1p(-scaled / 2.0) } else { scaled }
    }

    fn undo(self, scaled: f64) -> f64 {
        let scaled = if scaled < 0.0 { -2.0 * libm::expm1(-scaled / 2.0) } else { scaled };
        self.median + self.spread * scaled
    }
}

/// What the trials so far say about any point.
pub struct Surrogate<'a> {
    points: &'a [Point],
    trials: &'a [Trial],
    kernel: Kernel,
    scale: Scale,
    peculiar: f64,
    noise: f64,
    factor: Cholesky,
    /// Each trial's weight in a prediction.
    weights: Vec<f64>,
    log_likelihood: f64,
}

impl<'a> Surrogate<'a> {
    /// There is at least one trial.
    pub fn new(shape: &Shape, points: &'a [Point], trials: &'a [Trial]) -> Self {
        let (kernel, scale) = (Kernel::new(shape), Scale::of(trials));
        let [peculiar, luck, noise] = [shape.peculiar, shape.luck, shape.noise].map(Fitted::get);
        let factor = Cholesky::new(trials.len(), |row, column| {
            let (a, b) = (&trials[row], &trials[column]);
            kernel.between(&points[a.candidate], &points[b.candidate])
                + peculiar * f64::from(a.candidate == b.candidate)
                + (luck * f64::from(a.heat == b.heat) + noise * f64::from(row == column)) / a.weight
        });

        let whitened = factor.forward(trials.iter().map(|trial| scale.apply(trial.figure)));
        let log_likelihood = -0.5 * (dot(&whitened, &whitened) + factor.log_determinant());
        let weights = factor.backward(whitened);
        Self { points, trials, kernel, scale, peculiar, noise, factor, weights, log_likelihood }
    }

    /// How good a point is expected to be, on a scale that only serves to compare.
    pub fn merit(&self, point: &[f64]) -> f64 {
        self.covariances(point).zip(&self.weights).map(|(a, b)| a * b).sum()
    }

    /// The figure that is expected at a point.
    pub fn figure(&self, point: &[f64]) -> f64 {
        self.scale.undo(self.merit(point))
    }

    /// Up to `count` of the `offers`, each the most promising once `daring` times its uncertainty
    /// is added. The first is taken regardless. Those taken count as tried, which spreads the rest
    /// out (Desautels, Krause and Burdick, 2014).
    pub fn choose(&self, offers: &[Point], count: usize, daring: f64) -> Vec<usize> {
        let merits: Vec<_> = offers.iter().map(|offer| self.merit(offer)).collect();
        let explained = |offer: &Point| self.factor.forward(self.covariances(offer));
        let mut explained: Vec<_> = offers.iter().map(explained).collect();
        let own_variance = |offer: &Point| self.kernel.between(offer, offer) + self.peculiar;
        let variance = |(offer, known): (_, &Vec<f64>)| own_variance(offer) - dot(known, known);
        let mut variances: Vec<_> = offers.iter().zip(&explained).map(variance).collect();

        let mut chosen = vec![0];
        while chosen.len() < count.min(offers.len()) {
            let last = chosen[chosen.len() - 1];
            let (taken, spread) = (explained[last].clone(), (variances[last] + self.noise).sqrt());
            for ((offer, known), variance) in offers.iter().zip(&mut explained).zip(&mut variances)
            {
                let shared = self.kernel.between(offer, &offers[last]) - dot(known, &taken);
                known.push(shared / spread);
                *variance -= (shared / spread).powi(2);
            }

            let hope = |&index: &usize| merits[index] + daring * variances[index].max(0.0).sqrt();
            let open = (0..offers.len()).filter(|index| !chosen.contains(index));
            chosen.extend(open.max_by(|a, b| hope(a).total_cmp(&hope(b))));
        }

        chosen
    }

    fn covariances(&self, point: &[f64]) -> impl Iterator<Item = f64> {
        self.trials.iter().map(move |trial| {
            let tried = &self.points[trial.candidate];
            self.kernel.between(point, tried) + self.peculiar * f64::from(point == tried)
        })
    }
}
