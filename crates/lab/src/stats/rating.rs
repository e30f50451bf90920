//! Bradley-Terry ratings on the Elo scale, with intervals.
//!
//! All pairings meet the same deals, so the variance of a rating is summed deal by deal: each
//! deal's residuals are turned into the change that they make to the fit (a sandwich estimate).

use std::collections::HashMap;
use std::f64::consts::LN_10;

use super::elo::to_score;
use super::interval::Variance;
use super::{Estimate, Ratio};

/// Elo points for one unit of the log of the odds.
const SCALE: f64 = 400.0 / LN_10;
const MAX_ITERATIONS: u32 = 10_000;
/// The most that one iteration moves a rating.
const MAX_STEP: f64 = 100.0;
/// The fit ends once no rating moves by this much.
const TOLERANCE: f64 = 1e-4;
/// A smaller margin is only rounding.
const MIN_MARGIN: f64 = 1e-6;
/// The degrees of freedom of a variance that is not estimated.
const KNOWN_EXACTLY: f64 = 1e9;

/// The games of one cell between two players.
#[derive(Clone, Copy, Debug)]
pub struct Pairing {
    /// Their numbers.
    pub players: [usize; 2],
    /// What the first player got.
    pub points: Ratio,
    /// The most that one game gives.
    pub max_points: f64,
    /// 2 if they change sides.
    pub games_per_deal: u64,
    /// Whether its games drew no randomness.
    pub exact: bool,
}

impl Pairing {
    /// The first player's share of the points.
    fn share(&self) -> f64 {
        self.points.value().unwrap_or(0.0) / self.max_points
    }

    /// Its games without the repeats.
    fn games(&self) -> f64 {
        self.points.effective_size() * self.games_per_deal as f64
    }

    /// With the extra drawn game.
    fn padded(&self) -> Total {
        Total { points: self.share() * self.games() + 0.5, games: self.games() + 1.0 }
    }

    fn share_variance(&self) -> ShareVariance {
        let measured = (self.points.standard_error().unwrap_or(0.0) / self.max_points).powi(2);
        let share = self.padded().share();
        let floor = if self.exact {
            0.0
        } else if self.games_per_deal == 1 && (self.max_points == 1.0 || measured == 0.0) {
            share * (1.0 - share) / self.games()
        } else {
            self.points.variance_floor(share)
        };
        ShareVariance { measured, floor }
    }
}

/// One player's points, at 1 a win, in some games.
#[derive(Clone, Copy, Default)]
struct Total {
    points: f64,
    games: f64,
}

impl Total {
    fn add(&mut self, share: f64, games: f64) {
        self.points += share * games;
        self.games += games;
    }

    fn share(self) -> f64 {
        self.points / self.games
    }
}

struct ShareVariance {
    measured: f64,
    /// It is not taken to be less than this.
    floor: f64,
}

/// Turns what a pairing's deal gave into a residual.
struct ResidualScale {
    /// The amount that a game gives on average.
    mean: f64,
    /// What an amount of one more is worth.
    weight: f64,
}

impl ResidualScale {
    fn of(pairing: &Pairing) -> Self {
        let deals = pairing.points.effective_size();
        let bessel = (deals / (deals - 1.0).max(1.0)).sqrt();
        let weight = bessel * pairing.games() / pairing.points.y as f64 / pairing.max_points;
        Self { mean: pairing.points.value().unwrap_or(0.0), weight }
    }
}

/// The fit to a league's pairings, and the variances that have been added so far.
pub struct Ratings<'a> {
    pairings: &'a [Pairing],
    values: Vec<f64>,
    /// How far a player's rating moves for a point more that another player wins.
    inverse_information: Vec<Vec<f64>>,
    /// By pairing.
    scales: Vec<ResidualScale>,
    /// By player.
    deal_variances: Vec<f64>,
    /// By player.
    sample_variances: Vec<Variance>,
}

impl<'a> Ratings<'a> {
    /// The ratings have a mean of 0. Each pairing gets one drawn game extra, which keeps the
    /// rating of an unbeaten player finite.
    pub fn fit(players: usize, pairings: &'a [Pairing]) -> Self {
        let values = maximum_likelihood(players, pairings);

        // Adding the same to every entry fixes the mean, which the games leave open.
        let mut information = vec![vec![1.0; players]; players];
        for pairing in pairings {
            let [a, b] = pairing.players;
            let expected = to_score(values[a] - values[b]);
            let weight = pairing.padded().games * expected * (1.0 - expected) / SCALE;
            information[a][a] += weight;
            information[b][b] += weight;
            information[a][b] -= weight;
            information[b][a] -= weight;
        }

        Self {
            pairings,
            values,
            inverse_information: invert(information),
            scales: pairings.iter().map(ResidualScale::of).collect(),
            deal_variances: vec![0.0; players],
            sample_variances: vec![Variance::default(); players],
        }
    }

    /// Each player's rating.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// Adds to each player's `residuals` in one deal those of a pairing's amount and games.
    #[inline]
    pub fn add_residuals(
        &self,
        residuals: &mut [f64],
        pairing: usize,
        amount: impl Into<i128>,
        games: i64,
    ) {
        let ResidualScale { mean, weight } = self.scales[pairing];
        let [a, b] = self.pairings[pairing].players;
        // Points and wins are few, and a narrower number is converted far sooner.
        let amount = amount.into() as i64;
        let residual = (amount as f64 - mean * games as f64) * weight;
        residuals[a] += residual;
        residuals[b] -= residual;
    }

    /// Adds a deal, once `residuals` has all its pairings.
    pub fn add_deal(&mut self, residuals: &[f64]) {
        add_squared_effects(&mut self.deal_variances, &self.inverse_information, residuals);
    }

    /// Adds the variance of a sampled column, given the pairings that each of its values had.
    pub fn add_sample(&mut self, values: &[Vec<usize>]) {
        let mut totals: HashMap<[usize; 2], Total> = HashMap::new();
        for pairing in self.pairings {
            let [a, b] = pairing.players;
            totals.entry([a, b]).or_default().add(pairing.share(), pairing.games());
            totals.entry([b, a]).or_default().add(1.0 - pairing.share(), pairing.games());
        }

        let mut variances = vec![0.0; self.values.len()];
        for value in values {
            let mut residuals = vec![0.0; self.values.len()];
            for pairing in value.iter().map(|&index| &self.pairings[index]) {
                let [a, b] = pairing.players;
                let residual = (pairing.share() - totals[&[a, b]].share()) * pairing.games();
                residuals[a] += residual;
                residuals[b] -= residual;
            }
            add_squared_effects(&mut variances, &self.inverse_information, &residuals);
        }

        let degrees = (values.len() as f64 - 1.0).max(1.0);
        for (total, variance) in self.sample_variances.iter_mut().zip(variances) {
            *total = total.plus(Variance::new(variance * (degrees + 1.0) / degrees, degrees));
        }
    }

    /// Each player's rating and interval, once every deal is added.
    pub fn estimates(&self) -> Vec<Estimate> {
        let variances: Vec<_> = self.pairings.iter().map(Pairing::share_variance).collect();
        (0..self.values.len()).map(|player| self.estimate(player, &variances)).collect()
    }

    fn estimate(&self, player: usize, variances: &[ShareVariance]) -> Estimate {
        // The pairings one by one say how well the variance is known, and what it lacks.
        let mut if_independent = Variance::default();
        let mut below_floor = 0.0;
        // The extra drawn games pull the fit inwards, so the truth may lie further out.
        let mut shrinkage = 0.0;
        let effects = &self.inverse_information[player];
        for (pairing, variance) in self.pairings.iter().zip(variances) {
            let [a, b] = pairing.players;
            let effect = effects[a] - effects[b];
            let weight = (effect * pairing.games()).powi(2);
            let degrees = pairing.points.effective_size() - 1.0;
            if_independent =
                if_independent.plus(Variance::new(weight * variance.measured, degrees));
            below_floor += weight * (variance.floor - variance.measured).max(0.0);
            if !pairing.exact {
                shrinkage += effect * (to_score(self.values[a] - self.values[b]) - 0.5);
            }
        }

        let variance = if_independent
            .reestimated(self.deal_variances[player])
            .plus(self.sample_variances[player])
            .plus(Variance::new(below_floor, KNOWN_EXACTLY));
        let margin = variance.margin();
        let margin = if margin > MIN_MARGIN { margin } else { 0.0 };

        let value = self.values[player];
        let lo = value - margin + f64::min(shrinkage, 0.0);
        let hi = value + margin + f64::max(shrinkage, 0.0);
        Estimate::between(value, lo, hi)
    }
}

/// Adds to each player's variance the square of what `residuals` do to its rating.
fn add_squared_effects(variances: &mut [f64], inverse_information: &[Vec<f64>], residuals: &[f64]) {
    for (variance, effects) in variances.iter_mut().zip(inverse_information) {
        let effect: f64 = effects.iter().zip(residuals).map(|(a, b)| a * b).sum();
        *variance += effect.powi(2);
    }
}

/// The ratings that fit best, with a mean of 0.
fn maximum_likelihood(players: usize, pairings: &[Pairing]) -> Vec<f64> {
    let totals: Vec<_> = pairings.iter().map(Pairing::padded).collect();
    let mut ratings = vec![0.0; players];
    for _ in 0..MAX_ITERATIONS {
        let mut gradients = vec![0.0; players];
        let mut curvatures = vec![f64::MIN_POSITIVE; players];
        for (pairing, total) in pairings.iter().zip(&totals) {
            let [a, b] = pairing.players;
            let expected = to_score(ratings[a] - ratings[b]);
            let surplus = total.points - total.games * expected;
            let curvature = total.games * expected * (1.0 - expected);
            gradients[a] += surplus;
            gradients[b] -= surplus;
            curvatures[a] += curvature;
            curvatures[b] += curvature;
        }

        // Newton's step for each player, halved because all of them move at once.
        let mut largest_step: f64 = 0.0;
        for (player, rating) in ratings.iter_mut().enumerate() {
            let step = SCALE / 2.0 * gradients[player] / curvatures[player];
            let step = step.clamp(-MAX_STEP, MAX_STEP);
            *rating += step;
            largest_step = largest_step.max(step.abs());
        }
        if largest_step < TOLERANCE {
            break;
        }
    }

    let mean = ratings.iter().sum::<f64>() / players as f64;
    ratings.iter().map(|rating| rating - mean).collect()
}

/// Gauss-Jordan in place, for a matrix that is positive definite unless the players fall into
/// groups that never met. Their ratings then get a huge error.
fn invert(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for index in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[index]);
        let pivot = std::mem::replace(&mut pivot_row[index], 1.0).max(1e-9);
        for entry in &mut pivot_row {
            *entry /= pivot;
        }

        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[index]);
            for (entry, pivot_entry) in row.iter_mut().zip(&pivot_row) {
                *entry -= factor * pivot_entry;
            }
        }
        matrix[index] = pivot_row;
    }

    matrix
}
