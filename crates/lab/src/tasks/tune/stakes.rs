//! How much each key matters, as far as the search's own games tell.
//!
//! A figure is taken as a sum: the luck of its heat, and for each key the effect of the part of its
//! range. The effects are fitted in turn, each to what the others leave unexplained.

use super::breeding::Point;
use crate::spec::TunedKey;

/// A range of numbers is cut into so many parts.
const PARTS: usize = 6;
const PASSES: usize = 30;
/// Each part is held to have this many more trials, with no effect, lest a few unlucky ones decide.
const DOUBT: f64 = 4.0;

/// One candidate's figure in one heat. More is better.
pub(super) struct Trial {
    pub point: Point,
    pub heat: usize,
    pub deals: u64,
    pub figure: f64,
}

/// The heats, or the parts of one key's range.
struct Factor {
    /// For each trial, the heat or part that it is in.
    groups: Vec<usize>,
    effects: Vec<f64>,
    doubt: f64,
}

/// For each key, how much worse the worst part of its range is than the part of `winner`.
pub(super) fn at(winner: &Point, keys: &[TunedKey], trials: &[Trial]) -> Vec<f64> {
    let parts = |key: usize| keys[key].choices().unwrap_or(PARTS);
    let part = |key, point: &Point| ((point[key] * parts(key) as f64) as usize).min(parts(key) - 1);
    let factor = |count, doubt, group: &dyn Fn(&Trial) -> usize| Factor {
        groups: trials.iter().map(group).collect(),
        effects: vec![0.0; count],
        doubt,
    };

    let mut heats = factor(trials.last().map_or(0, |last| last.heat + 1), 0.0, &|it| it.heat);
    let doubt = DOUBT * trials.first().map_or(1, |first| first.deals) as f64;
    let of_key = |key| factor(parts(key), doubt, &|trial| part(key, &trial.point));
    let mut factors: Vec<_> = (0..keys.len()).map(of_key).collect();

    let mut unexplained: Vec<_> = trials.iter().map(|trial| trial.figure).collect();
    for _ in 0..PASSES {
        heats.fit(trials, &mut unexplained);
        factors.iter_mut().for_each(|factor| factor.fit(trials, &mut unexplained));
    }

    let stake = |(key, Factor { effects, .. }): (usize, &Factor)| {
        effects.iter().map(|effect| effects[part(key, winner)] - effect).fold(0.0, f64::max)
    };
    factors.iter().enumerate().map(stake).collect()
}

impl Factor {
    fn fit(&mut self, trials: &[Trial], unexplained: &mut [f64]) {
        let mut sums = vec![0.0; self.effects.len()];
        let mut weights = vec![self.doubt; self.effects.len()];
        for ((&group, trial), rest) in self.groups.iter().zip(trials).zip(&mut *unexplained) {
            *rest += self.effects[group];
            sums[group] += trial.deals as f64 * *rest;
            weights[group] += trial.deals as f64;
        }

        self.effects = sums.iter().zip(weights).map(|(sum, weight)| sum / weight).collect();
        for (&group, rest) in self.groups.iter().zip(unexplained) {
            *rest -= self.effects[group];
        }
    }
}
