//! Bradley-Terry ratings on the Elo scale, with intervals.
//!
//! All pairings meet the same deals, so the error of a rating is summed deal by deal: each deal's
//! surprises are turned into the change that they make to the fit (a sandwich estimate).

use std::collections::HashMap;
use std::f64::consts::LN_10;

use super::elo::to_score;
use super::sample::Spread;
use super::{Estimate, Ratio};

/// Elo points for one unit of the log of the odds.
const SCALE: f64 = 400.0 / LN_10;

/// The games of one cell between two players.
#[derive(Clone, Copy, Debug)]
pub struct Pairing {
    pub players: [usize; 2],
    /// What the first player got.
    pub points: Ratio,
    /// The most that one game gives.
    pub top: f64,
    pub games_per_deal: u64,
    /// Whether its games drew no randomness.
    pub exact: bool,
}

impl Pairing {
    fn share(&self) -> f64 {
        self.points.value().unwrap_or(0.0) / self.top
    }

    /// Its games without the repeats.
    fn games(&self) -> f64 {
        self.points.worth() * self.games_per_deal as f64
    }

    /// The variance of its share, as measured and at the least.
    fn variances(&self) -> [f64; 2] {
        let measured = (self.points.error().unwrap_or(0.0) / self.top).powi(2);
        let padded = (self.share() * self.games() + 0.5) / (self.games() + 1.0);
        let least = match self.games_per_deal {
            _ if self.exact => 0.0,
            1 if self.top == 1.0 || measured == 0.0 => padded * (1.0 - padded) / self.games(),
            _ => self.points.least_variance(padded),
        };
        [measured, least]
    }
}

/// The fit to a league's pairings, and the errors that have been added so far.
pub struct Ratings<'a> {
    pairings: &'a [Pairing],
    values: Vec<f64>,
    /// How far a player's rating moves for a point more that another player wins.
    pull: Vec<Vec<f64>>,
    /// For each pairing: the amount that a game gives on average, and what one more is worth.
    terms: Vec<(f64, f64)>,
    deal_variances: Vec<f64>,
    sample_spreads: Vec<Spread>,
}

impl<'a> Ratings<'a> {
    /// The ratings have a mean of 0. Each pairing gets one drawn game extra, which keeps the
    /// rating of an unbeaten player finite.
    pub fn fit(players: usize, pairings: &'a [Pairing]) -> Self {
        let values = best_fit(players, pairings);

        // Adding the same to every entry fixes the mean, which the games leave open.
        let mut curvature = vec![vec![1.0; players]; players];
        for pairing @ &Pairing { players: [a, b], .. } in pairings {
            let expected = to_score(values[a] - values[b]);
            let weight = (pairing.games() + 1.0) * expected * (1.0 - expected) / SCALE;
            for (row, column, sign) in [(a, a, 1.0), (b, b, 1.0), (a, b, -1.0), (b, a, -1.0)] {
                curvature[row][column] += sign * weight;
            }
        }

        let term = |pairing: &Pairing| {
            let deals = pairing.points.worth();
            let unbiased = (deals / (deals - 1.0).max(1.0)).sqrt();
            let worth = unbiased * pairing.games() / pairing.points.y as f64 / pairing.top;
            (pairing.points.value().unwrap_or(0.0), worth)
        };
        Self {
            pairings,
            values,
            pull: inverse(curvature),
            terms: pairings.iter().map(term).collect(),
            deal_variances: vec![0.0; players],
            sample_spreads: vec![Spread::default(); players],
        }
    }

    /// Adds to each player's `surprises` in one deal those of a pairing's amount and games.
    #[inline]
    pub fn credit(&self, surprises: &mut [f64], pairing: usize, (amount, games): (i64, i64)) {
        let (mean, worth) = self.terms[pairing];
        let [a, b] = self.pairings[pairing].players;
        let surprise = (amount as f64 - mean * games as f64) * worth;
        surprises[a] += surprise;
        surprises[b] -= surprise;
    }

    /// Adds a deal, once all its pairings are credited.
    pub fn add_deal(&mut self, surprises: &[f64]) {
        for (variance, pull) in self.deal_variances.iter_mut().zip(&self.pull) {
            *variance += dot(pull, surprises).powi(2);
        }
    }

    /// Adds the luck of a sampled column, given the pairings that each of its values took part in.
    pub fn add_sample(&mut self, values: &[Vec<usize>]) {
        let mut totals: HashMap<[usize; 2], (f64, f64)> = HashMap::new();
        for pairing @ &Pairing { players: [a, b], .. } in self.pairings {
            for (key, share) in [([a, b], pairing.share()), ([b, a], 1.0 - pairing.share())] {
                let total = totals.entry(key).or_default();
                *total = (total.0 + share * pairing.games(), total.1 + pairing.games());
            }
        }

        let mut variances = vec![0.0; self.values.len()];
        for value in values {
            let mut surprises = vec![0.0; self.values.len()];
            for pairing in value.iter().map(|&index| &self.pairings[index]) {
                let (points, games) = totals[&pairing.players];
                let surprise = (pairing.share() - points / games) * pairing.games();
                surprises[pairing.players[0]] += surprise;
                surprises[pairing.players[1]] -= surprise;
            }
            variances
                .iter_mut()
                .zip(&self.pull)
                .for_each(|(sum, pull)| *sum += dot(pull, &surprises).powi(2));
        }

        let freedom = (values.len() as f64 - 1.0).max(1.0);
        for (spread, variance) in self.sample_spreads.iter_mut().zip(variances) {
            *spread = spread.plus(Spread::new(variance * (freedom + 1.0) / freedom, freedom));
        }
    }

    /// Each player's rating and interval, once every deal is added.
    pub fn estimates(&self) -> Vec<Estimate> {
        let variances: Vec<_> = self.pairings.iter().map(Pairing::variances).collect();
        let estimate = |player: usize| {
            // The pairings one by one say how well the variance is known, and what it lacks.
            let mut apart = Spread::default();
            let mut unseen = 0.0;
            let mut shrunk = 0.0;
            for (pairing, &[measured, least]) in self.pairings.iter().zip(&variances) {
                let [a, b] = pairing.players.map(|other| self.pull[player][other]);
                let weight = ((a - b) * pairing.games()).powi(2);
                apart = apart.plus(Spread::new(weight * measured, pairing.points.worth() - 1.0));
                unseen += weight * (least - measured).max(0.0);

                // The extra drawn game pulls the fit inwards, so the truth may lie further out.
                let [own, other] = pairing.players.map(|player| self.values[player]);
                shrunk += if pairing.exact { 0.0 } else { (a - b) * (to_score(own - other) - 0.5) };
            }

            let spread =
                apart.remeasured(self.deal_variances[player]).plus(self.sample_spreads[player]);
            let value = self.values[player];
            let margin = spread.plus(Spread::new(unseen, 1e9)).margin();
            let margin = if margin > 1e-6 { margin } else { 0.0 };
            Estimate::between(
                value,
                value - margin + shrunk.min(0.0),
                value + margin + shrunk.max(0.0),
            )
        };

        (0..self.values.len()).map(estimate).collect()
    }

    pub fn values(&self) -> &[f64] {
        &self.values
    }
}

fn best_fit(players: usize, pairings: &[Pairing]) -> Vec<f64> {
    let scores =
        pairings.iter().map(|it| (it.players, it.share() * it.games() + 0.5, it.games() + 1.0));
    let scores: Vec<_> = scores.collect();
    let mut ratings = vec![0.0; players];
    for _ in 0..10_000 {
        // Newton's step for each player, halved because all of them move at once.
        let mut slopes = vec![(0.0, f64::MIN_POSITIVE); players];
        for &([a, b], points, games) in &scores {
            let expected = to_score(ratings[a] - ratings[b]);
            let surplus = points - games * expected;
            let curvature = games * expected * (1.0 - expected);
            slopes[a] = (slopes[a].0 + surplus, slopes[a].1 + curvature);
            slopes[b] = (slopes[b].0 - surplus, slopes[b].1 + curvature);
        }

        let mut largest: f64 = 0.0;
        for (rating, (surplus, curvature)) in ratings.iter_mut().zip(slopes) {
            let step = (SCALE / 2.0 * surplus / curvature).clamp(-100.0, 100.0);
            *rating += step;
            largest = largest.max(step.abs());
        }

        if largest < 1e-4 {
            break;
        }
    }

    let mean = ratings.iter().sum::<f64>() / players as f64;
    ratings.iter().map(|rating| rating - mean).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Gauss-Jordan in place, for a matrix that is positive definite unless the players fall into
/// groups that never met. Their ratings then get a huge error.
fn inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for index in 0..matrix.len() {
        let mut own = std::mem::take(&mut matrix[index]);
        let pivot = std::mem::replace(&mut own[index], 1.0).max(1e-9);
        own.iter_mut().for_each(|entry| *entry /= pivot);

        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[index]);
            row.iter_mut().zip(&own).for_each(|(entry, own)| *entry -= factor * own);
        }
        matrix[index] = own;
    }

    matrix
}
