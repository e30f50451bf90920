//! How each measure is observed in a game, and estimated from many.

use arena_core::model::{Ending, MEASURE_DENOMINATOR, Outcome};

use super::interval::proportion::logit_adjusted;
use super::interval::sample;
use super::{Estimate, Ratio, Sample, elo};
use crate::spec::{Figure, FigureSource, Measure, Scoring};
use crate::table::{FigureKind, number};

impl Measure {
    /// What a game adds, or `None` if it does not count for this measure. The score of a whole role
    /// is `multiplier` times the game's.
    #[inline]
    pub fn observe(self, outcome: &Outcome, multiplier: i64) -> Option<i64> {
        let won = outcome.ending == Ending::WIN;
        match self {
            Self::Rate(ending) => Some((outcome.ending == ending).into()),
            Self::Score => Some(outcome.score),
            Self::Points => Some(2 * i64::from(won) + i64::from(outcome.ending == Ending::DRAW)),
            Self::Steps => Some(outcome.steps.into()),
            Self::StepsIfWon => won.then_some(outcome.steps.into()),
            Self::RoleWins(role) => (usize::from(outcome.role) == role).then_some(won.into()),
            Self::RoleScore(role) => {
                (usize::from(outcome.role) == role).then(|| outcome.score * multiplier)
            }
        }
    }

    /// What one unit of an observed amount is worth.
    pub fn unit(self, scoring: &Scoring) -> f64 {
        match self {
            Self::Score | Self::RoleScore(_) => scoring.score_unit(),
            Self::Points => 0.5,
            _ => 1.0,
        }
    }
}

impl Figure {
    /// How it is estimated, if it is a mean over games.
    pub fn estimator(&self, scoring: &Scoring) -> Estimator {
        let unit = match self.source {
            FigureSource::Outcome(measure) => measure.unit(scoring),
            FigureSource::UserMeasure(_) => 1.0 / MEASURE_DENOMINATOR,
            _ => 1.0,
        };
        Estimator { kind: self.kind(), unit }
    }
}

/// What turns the sums of a mean into a figure.
#[derive(Clone, Copy, Debug)]
pub struct Estimator {
    /// What sort of number the figure is.
    pub kind: FigureKind,
    /// What one unit of an amount is worth.
    pub unit: f64,
}

impl Estimator {
    /// The figure with its interval. With `exact`, its games drew no randomness.
    pub fn estimate(self, ratio: &Ratio, exact: bool) -> Estimate {
        let unit = self.unit;
        match self.kind {
            _ if exact => Estimate::exact(ratio.value().map(|value| value * unit)),
            FigureKind::Rate => ratio.rate(1.0),
            FigureKind::Points => ratio.points(1.0 / unit),
            FigureKind::Steps => ratio.mean().clamp(0.0, f64::INFINITY),
            _ => ratio.mean().map(|value| Some(value * unit)),
        }
    }

    /// The same, with an interval that also covers the variance of `samples`, each of which splits
    /// the games of `ratio` by the values of one column.
    pub fn estimate_over(self, ratio: &Ratio, samples: &[Sample], exact: bool) -> Estimate {
        let usable = samples.iter().filter(|sample| sample.has_variance());
        let Some(smallest) = usable.map(|sample| &sample.values).min_by_key(|values| values.deals)
        else {
            return self.estimate(ratio, exact);
        };

        // Without chance, each value is one game.
        let observations = if exact { smallest } else { ratio };
        let narrowest = self.estimate(observations, false);

        let unit = self.unit;
        let within = samples.iter().map(Sample::within_variance).fold(0.0, f64::max);
        let margin = sample::total_variance(ratio, samples, within).margin() * unit;
        let t_interval = Estimate::around(narrowest.value, margin);
        let over_samples = match (self.kind, narrowest.value) {
            (FigureKind::Rate | FigureKind::Points, Some(share)) => {
                let count = smallest.effective_size().min(observations.effective_size());
                // The luck that all values share says nothing of a tail among them.
                let error = sample::between_variance(samples).standard_error() * unit;
                logit_adjusted(share, error, margin, count)
            }
            (FigureKind::Steps, _) => t_interval.clamp(0.0, f64::INFINITY),
            _ => t_interval,
        };
        narrowest.union(over_samples)
    }
}

impl Estimate {
    /// Its interval as people get it, or nothing if it has none.
    pub fn interval_text(&self, kind: FigureKind) -> String {
        number::interval(kind, self.value, self.lo, self.hi)
    }

    /// The Elo difference that this share of the points implies.
    pub(crate) fn to_elo(self) -> Self {
        self.map(elo::from_score)
    }
}
