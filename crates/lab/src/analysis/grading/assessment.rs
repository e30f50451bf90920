//! One mark against one agent's figure.

use arena_core::model::Ending;
use itertools::Itertools;

use crate::analysis::{Summary, SummaryRow};
use crate::spec::{FigureSource, GradingRule, Measure};
use crate::stats::{Estimate, Ratio};
use crate::table::FigureKind;
use crate::table::number::rounded;

/// How an agent's figure stands to the thresholds of one mark.
pub struct Assessment<'a> {
    /// The mark.
    pub mark: &'a GradingRule,
    /// A figure that the games do not give reaches no threshold.
    pub value: Option<f64>,
    /// Where the figure might lie with other games, at 95%.
    pub interval: Option<(f64, f64)>,
    /// Half the distance between two values that the figure can have.
    half_step: f64,
}

impl<'a> Assessment<'a> {
    pub(super) fn new(mark: &'a GradingRule, summary: &Summary, row: &SummaryRow) -> Self {
        let Some(place) = summary.figure_position(&mark.figure) else {
            let value = other_column(&mark.figure, summary, row).map(rounded);
            return Self { mark, value, interval: None, half_step: 0.0 };
        };

        let kind = summary.figures[place].kind();
        let own = row.estimates[place];
        let estimate = match kind {
            FigureKind::Count => count_with_interval(own.value, row),
            FigureKind::Elo if own.value.is_none() => Estimate::point(infinite_elo(summary, row)),
            _ => own,
        };
        let half_step = match kind {
            FigureKind::Count => 0.5,
            FigureKind::Rate => 0.5 / row.runs as f64,
            _ => 0.0,
        };

        let value = estimate.value.map(rounded);
        let is_unanimous = kind == FigureKind::Rate && matches!(value, Some(0.0 | 1.0));
        let interval = estimate.lo.zip(estimate.hi).filter(|(lo, hi)| lo < hi && !is_unanimous);
        Self { mark, value, interval, half_step }
    }

    /// How many thresholds it reaches.
    pub fn points(&self) -> usize {
        self.mark.thresholds.iter().filter(|&&threshold| self.reaches(threshold)).count()
    }

    /// Whether it has what the mark requires.
    pub fn passes(&self) -> bool {
        self.mark.required.is_none_or(|required| self.reaches(required))
    }

    /// Whether it misses the requirement by more than luck explains.
    pub(super) fn clearly_fails(&self) -> bool {
        self.mark
            .required
            .is_some_and(|required| !self.reaches(required) && !self.is_close(required))
    }

    /// Says so if it misses the requirement.
    pub(super) fn shortfall(&self) -> Option<String> {
        let required = self.mark.required.filter(|_| !self.passes())?;
        let bound = bound_in_words(self.mark);
        Some(format!("{}, and {bound} {required} is required", self.statement()))
    }

    /// Says so if a threshold lies inside its interval.
    pub(super) fn close_call(&self) -> Option<String> {
        let thresholds = self.mark.required.iter().chain(&self.mark.thresholds);
        let close = thresholds.filter(|&&threshold| self.is_close(threshold)).dedup().join(" and ");
        (!close.is_empty()).then(|| format!("{}, near {close}", self.statement()))
    }

    fn reaches(&self, threshold: f64) -> bool {
        self.value.is_some_and(|value| self.mark.is_reached(threshold, value))
    }

    /// The line between reaching and missing a count of 10 runs at 9.5.
    fn is_close(&self, threshold: f64) -> bool {
        let line = threshold + if self.mark.at_most { self.half_step } else { -self.half_step };
        self.interval.is_some_and(|(lo, hi)| lo < line && line < hi)
    }

    fn statement(&self) -> String {
        format!("{} is {}", self.mark.figure, self.value.map_or("unknown".to_owned(), brief))
    }
}

pub(crate) fn bound_in_words(mark: &GradingRule) -> &'static str {
    if mark.at_most { "at most" } else { "at least" }
}

/// A figure with few decimals, but never rounded onto a whole threshold that it misses.
pub(crate) fn brief(value: f64) -> String {
    let decimals = if value.abs() < 10.0 { 3 } else { 1 };
    let short: f64 = format!("{value:.decimals$}").parse().unwrap_or(value);
    let shown = if short.fract() == 0.0 { rounded(value) } else { short };
    shown.to_string()
}

/// The value in a column that is no figure of the summary, such as `runs` or a bound.
fn other_column(name: &str, summary: &Summary, row: &SummaryRow) -> Option<f64> {
    if let Some(own) = summary.columns().iter().find(|own| own.column.name == name) {
        return (own.value)(row)?.as_number();
    }

    // A run without faults has no columns for them.
    let figures = summary.results.plan.figures();
    let figure = figures.iter().find(|figure| figure.name() == name)?;
    matches!(figure.source, FigureSource::Faults(_)).then_some(0.0)
}

/// The rating of an agent without a loss, or without a win.
fn infinite_elo(summary: &Summary, row: &SummaryRow) -> Option<f64> {
    let rate = |ending| {
        let wanted = Some(Measure::Rate(ending));
        row.estimates[summary.figures.iter().position(|figure| figure.measure() == wanted)?].value
    };
    Some(f64::INFINITY.copysign(rate(Ending::WIN)? - rate(Ending::LOSS)?))
}

/// A number of games, with the interval of its share. Games that all agree show no noise.
fn count_with_interval(games: Option<f64>, row: &SummaryRow) -> Estimate {
    let runs = row.runs as f64;
    let Some(count) = games.filter(|&count| 0.0 < count && count < runs && !row.exact) else {
        return Estimate::point(games);
    };

    let mut share = Ratio::default();
    for game in 0..row.runs {
        share.add(game < count as u64, 1);
    }
    Estimate { value: games, ..share.rate(1.0).map(|share| Some(share * runs)) }
}
