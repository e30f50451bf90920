//! What the search makes as large as it can.

use arena_core::model::Ending;

use crate::spec::{Figure, Measure, Scoring};
use crate::stats::Tally;
use crate::table::Better;

/// A game that is not completed counts as this many typical ones, as in a penalised runtime.
const PENALTY_FACTOR: f64 = 10.0;

/// The tuned figure, turned so that more is better.
pub(super) struct Objective {
    measure: Measure,
    unit: f64,
    /// The steps that a game counts as if it is not completed. Without them, a candidate could
    /// be quick by dying in every game that would take long.
    penalty: Option<f64>,
}

impl Objective {
    pub fn new(scoring: &Scoring, figure: &str) -> Self {
        let figure = Figure::named(scoring, figure);
        let measure = figure.and_then(|figure| figure.measure()).unwrap_or(Measure::Score);
        Self { measure, unit: measure.unit(scoring), penalty: None }
    }

    /// Which way the figure itself is better.
    pub fn better(&self) -> Better {
        self.measure.better()
    }

    /// 1 if more of the figure is better, and -1 if less is.
    pub fn direction(&self) -> f64 {
        if self.better() == Better::Lower { -1.0 } else { 1.0 }
    }

    /// Learns how long a typical game is from the first games that are completed.
    pub fn calibrate<'a>(&mut self, tallies: impl Iterator<Item = &'a Tally>) {
        if self.measure != Measure::StepsIfWon || self.penalty.is_some() {
            return;
        }

        let steps: Vec<_> = tallies.filter_map(|tally| tally.ratio(self.measure).value()).collect();
        if !steps.is_empty() {
            self.penalty = Some(PENALTY_FACTOR * steps.iter().sum::<f64>() / steps.len() as f64);
        }
    }

    /// The weighted mean over a candidate's cells, if the figure applies to any.
    pub fn of<'a>(&self, cells: impl Iterator<Item = (&'a Tally, f64)>) -> Option<f64> {
        let mut total = 0.0;
        let mut weights = 0.0;
        for (tally, weight) in cells {
            if let Some(value) = self.of_cell(tally) {
                total += weight * value;
                weights += weight;
            }
        }
        (weights > 0.0).then(|| self.unit * self.direction() * total / weights)
    }

    fn of_cell(&self, tally: &Tally) -> Option<f64> {
        let value = tally.ratio(self.measure).value();
        let Some(penalty) = self.penalty else { return value };

        let completed = tally.ratio(Measure::Rate(Ending::WIN)).value()?;
        let steps = value.unwrap_or(0.0);
        Some(completed * steps + (1.0 - completed) * penalty.max(steps))
    }
}
