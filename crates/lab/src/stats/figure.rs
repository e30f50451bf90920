//! The figures that are reported for a cell.

use arena_core::model::{Ending, Outcome};

use super::share::lopsided;
use super::{Estimate, Ratio, Sample, elo, sample};
use crate::spec::Scoring;

/// Something that is averaged over games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Rate(Ending),
    Score,
    Steps,
    StepsIfWon,
    RoleWins(usize),
    RoleScore(usize),
}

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

    pub fn kind(self, scoring: &Scoring) -> FigureKind {
        match self {
            Self::Rate(_) | Self::RoleWins(_) => FigureKind::Rate,
            Self::Score if scoring.points => FigureKind::Points,
            Self::Score | Self::RoleScore(_) => FigureKind::Score,
            Self::Steps | Self::StepsIfWon => FigureKind::Steps,
        }
    }

    /// What one unit of an observed amount is worth.
    pub fn unit(self, scoring: &Scoring) -> f64 {
        if self.kind(scoring) == FigureKind::Points { scoring.score_unit() } else { 1.0 }
    }

    /// The figure with its interval.
    pub fn estimate(self, ratio: &Ratio, scoring: &Scoring, exact: bool) -> Estimate {
        let unit = self.unit(scoring);
        match self.kind(scoring) {
            _ if exact => Estimate::exact(ratio.value().map(|value| value * unit)),
            FigureKind::Rate => ratio.rate(1.0),
            FigureKind::Points => ratio.points(1.0 / unit),
            FigureKind::Steps => ratio.mean().map(|value| Some(value.max(0.0))),
            _ => ratio.mean(),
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
        let mean = Estimate::around(least.value, spread.margin());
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
    use Measure::{Rate, RoleScore, RoleWins, Score, Steps, StepsIfWon};
    let [win, draw, loss] = [Ending::WIN, Ending::DRAW, Ending::LOSS].map(Rate);
    let in_order: &[Measure] = if scoring.is_match() {
        &[win, draw, loss, Score, Steps, RoleWins(0), RoleWins(1), RoleScore(0), RoleScore(1)]
    } else {
        &[win, Score, StepsIfWon, Steps]
    };
    crate::spec::figure_names(scoring).into_iter().zip(in_order.iter().copied()).collect()
}

/// What sort of number a figure is, which decides how it is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FigureKind {
    /// A share of games.
    Rate,
    /// A mean of 1, ½ and 0.
    Points,
    Score,
    Steps,
    Elo,
    /// A mean of a work counter. It has no interval.
    Work,
    /// Milliseconds or nodes a move. It has no interval.
    Cost,
    /// A number of games. It has no interval.
    Count,
}

impl FigureKind {
    pub fn has_interval(self) -> bool {
        !matches!(self, Self::Work | Self::Cost | Self::Count)
    }
}

/// One figure of a row.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// The column's name.
    pub name: String,
    pub kind: FigureKind,
    pub estimate: Estimate,
}

/// The figures that have intervals, from the estimate of each measure.
pub fn figures(scoring: &Scoring, estimate: impl Fn(Measure) -> Estimate) -> Vec<Figure> {
    let figure = |(name, measure): (String, Measure)| Figure {
        name,
        kind: measure.kind(scoring),
        estimate: estimate(measure),
    };

    let mut figures: Vec<_> = measures(scoring).into_iter().map(figure).collect();
    if scoring.is_match() {
        let estimate = estimate(elo::measure(scoring)).map(elo::from_score);
        figures.push(Figure { name: "elo".to_owned(), kind: FigureKind::Elo, estimate });
    }
    figures
}
