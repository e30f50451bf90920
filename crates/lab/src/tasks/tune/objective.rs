//! The objective that the search maximises.

use arena_core::model::Ending;

use crate::spec::{Cell, Figure, FigureSource, Measure, MeasurePlace, Plan};
use crate::stats::Tally;
use crate::table::Better;

/// A game that is not completed counts as this many typical ones, as in a penalised runtime.
const PENALTY_FACTOR: f64 = 10.0;

/// The tuned figure, turned so that more is better.
pub(super) struct Objective<'a> {
    plan: &'a Plan,
    figure: Figure,
    /// Whether it is of a measure that no candidate has reported yet.
    is_unreported: bool,
    /// The steps that a game counts as if it is not completed. Without them, a candidate could
    /// be quick by dying in every game that would take long.
    penalty: Option<f64>,
}

impl<'a> Objective<'a> {
    /// `figure` is among the plan's means.
    pub fn new(plan: &'a Plan, figure: &str) -> Self {
        let figure = plan.mean(figure).expect("the figure was checked with the spec");
        let is_unreported = matches!(&figure.source, FigureSource::UserMeasure(name)
            if plan.measure_place(&plan.cells[0], name) == MeasurePlace::Name(name));
        Self { plan, figure, is_unreported, penalty: None }
    }

    /// Which way the figure itself is better.
    pub fn better(&self) -> Better {
        self.figure.column.better.unwrap_or(Better::Higher)
    }

    /// 1 if more of the figure is better, and -1 if less is.
    pub fn direction(&self) -> f64 {
        if self.better() == Better::Lower { -1.0 } else { 1.0 }
    }

    /// Learns whether the agent reports the measure, or how long a typical game is from the first
    /// games that are completed.
    pub fn calibrate<'t>(&mut self, mut tallies: impl Iterator<Item = &'t Tally>) {
        if let FigureSource::UserMeasure(name) = &self.figure.source {
            self.is_unreported &= !tallies.any(|it| it.has_reported(self.figure.team(), name));
        }
        if self.figure.measure() != Some(Measure::StepsIfWon) || self.penalty.is_some() {
            return;
        }

        let steps: Vec<_> =
            tallies.filter_map(|tally| tally.ratio(Measure::StepsIfWon).value()).collect();
        if !steps.is_empty() {
            self.penalty = Some(PENALTY_FACTOR * steps.iter().sum::<f64>() / steps.len() as f64);
        }
    }

    /// The weighted mean over a candidate's cells, if the figure applies to any.
    pub fn of<'t>(&self, cells: impl Iterator<Item = (&'t Cell, &'t Tally, f64)>) -> Option<f64> {
        let mut total = 0.0;
        let mut weights = 0.0;
        for (cell, tally, weight) in cells {
            if let Some(value) = self.of_cell(cell, tally) {
                total += weight * value;
                weights += weight;
            }
        }
        let unit = self.figure.estimator(&self.plan.scoring).unit;
        (weights > 0.0 && !self.is_unreported).then(|| unit * self.direction() * total / weights)
    }

    fn of_cell(&self, cell: &Cell, tally: &Tally) -> Option<f64> {
        let value = tally.ratio_of(&self.figure, self.plan, cell).value();
        let Some(penalty) = self.penalty else { return value };

        let completed = tally.ratio(Measure::Rate(Ending::WIN)).value()?;
        let steps = value.unwrap_or(0.0);
        Some(completed * steps + (1.0 - completed) * penalty.max(steps))
    }
}
