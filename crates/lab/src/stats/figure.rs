//! How each measure is observed in a game, and estimated from many.

use arena_core::model::{Ending, Outcome};

use super::share::lopsided;
use super::{Estimate, Ratio, Sample, elo, sample};
pub use crate::spec::Measure;
use crate::spec::{Figure, Scoring};
pub use crate::table::FigureKind;
use crate::table::number;

impl Measure {
    /// What a game adds, or `None` if it does not count for this measure.
    pub fn observe(self, outcome: &Outcome) -> Option<i64> {
        let won = outcome.ending == Ending::WIN;
        match self {
            Self::Rate(ending) => Some((outcome.ending == ending).into()),
            Self::Score => Some(outcome.score),
            Self::Steps => Some(outcome.steps.into()),
            Self::StepsIfWon => won.then_some(outcome.steps.into()),
            Self::RoleWins(role) => (usize::from(outcome.role) == role).then_some(won.into()),
            Self::RoleScore(role) => (usize::from(outcome.role) == role).then_some(outcome.score),
        }
    }

    /// What one unit of an observed amount is worth.
    pub fn unit(self, scoring: &Scoring) -> f64 {
        if matches!(self, Self::Score | Self::RoleScore(_)) { scoring.score_unit() } else { 1.0 }
    }

    /// The figure with its interval.
    pub fn estimate(self, ratio: &Ratio, scoring: &Scoring, exact: bool) -> Estimate {
        let unit = self.unit(scoring);
        match self.kind(scoring) {
            _ if exact => Estimate::exact(ratio.value().map(|value| value * unit)),
            FigureKind::Rate => ratio.rate(1.0),
            FigureKind::Points => ratio.points(1.0 / unit),
            FigureKind::Steps => ratio.mean().map(|value| Some(value.max(0.0))),
            _ => ratio.mean().map(|value| Some(value * unit)),
        }
    }

    /// The same, with an interval that also covers the luck of `samples`, each of which splits
    /// the games of `ratio` by the values of one column.
    pub fn estimate_over(
        self,
        ratio: &Ratio,
        samples: &[Sample],
        scoring: &Scoring,
        exact: bool,
    ) -> Estimate {
        let telling = samples.iter().filter(|sample| sample.is_telling());
        let Some(fewest) = telling.map(|sample| &sample.values).min_by_key(|values| values.deals)
        else {
            return self.estimate(ratio, scoring, exact);
        };

        // Without chance, each value is one game.
        let least = self.estimate(if exact { fewest } else { ratio }, scoring, false);
        let spread = sample::spread(ratio, samples, sample::noise(samples));
        let unit = self.unit(scoring);
        let mean = Estimate::around(least.value, spread.margin() * unit);
        least.holding(match (self.kind(scoring), least.value) {
            (FigureKind::Rate | FigureKind::Points, Some(share)) => {
                let count = fewest.worth().min(if exact { f64::MAX } else { ratio.worth() });
                // The luck that all values share says nothing of a tail among them.
                lopsided(
                    share,
                    sample::between(samples).error() * unit,
                    spread.margin() * unit,
                    count,
                )
            }
            (FigureKind::Steps, _) => mean.map(|value| Some(value.max(0.0))),
            _ => mean,
        })
    }
}

/// The measures that have intervals, under their column names.
pub fn measures(scoring: &Scoring) -> Vec<(String, Measure)> {
    let figures = Figure::measured(scoring);
    figures
        .iter()
        .filter_map(|figure| Some((figure.name().to_owned(), figure.measure()?)))
        .collect()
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
