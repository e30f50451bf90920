//! One mark against one agent's figure.

use arena_core::model::Ending;
use itertools::Itertools;

use crate::analysis::{Summary, SummaryRow};
use crate::spec::{Figure, FigureSource, GradingRule, Measure};
use crate::stats::{Estimate, wilson};
use crate::table::FigureKind;
use crate::table::number::{round_to, rounded};

/// How an agent's figure stands to the thresholds of one mark.
#[derive(Clone)]
pub struct Assessment<'a> {
    /// The mark.
    pub mark: &'a GradingRule,
    /// A figure that the games do not give reaches no threshold.
    pub value: Option<f64>,
    /// Where the figure might lie with other games, at 95%.
    pub interval: Option<(f64, f64)>,
    /// Half the distance between two values that the figure can have.
    half_step: f64,
    /// Why it reaches no threshold, whatever they are.
    obstacle: Option<Obstacle>,
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
enum Obstacle {
    #[error("has no value, as no game was won")]
    NoWin,
    #[error("has no value in these games")]
    NoValue,
    #[error("reaches no mark, as a forfeit lowers it")]
    LoweredByForfeits,
}

impl<'a> Assessment<'a> {
    pub(super) fn new(
        mark: &'a GradingRule,
        summary: &Summary,
        row: &SummaryRow,
        forfeits: u64,
    ) -> Self {
        let mut assessment = Self::of_figure(mark, summary, row, forfeits);
        let is_marked = |figure: &&Figure| {
            let bounds = figure.column.bounds().into_iter().flatten();
            figure.name() == mark.figure || bounds.into_iter().any(|it| it.name == mark.figure)
        };
        let source = summary.figures.iter().find(is_marked).map(|figure| &figure.source);
        if assessment.value.is_none() {
            let needs_win = source == Some(&FigureSource::Outcome(Measure::StepsIfWon));
            assessment.obstacle = Some(if needs_win { Obstacle::NoWin } else { Obstacle::NoValue });
        } else if mark.at_most && forfeits > 0 && source.is_some_and(is_lowered_by_forfeits) {
            assessment.obstacle = Some(Obstacle::LoweredByForfeits);
        }
        assessment
    }

    fn of_figure(
        mark: &'a GradingRule,
        summary: &Summary,
        row: &SummaryRow,
        forfeits: u64,
    ) -> Self {
        let Some(place) = summary.figure_position(&mark.figure) else {
            let value = other_column(&mark.figure, summary, row).map(rounded);
            return Self { mark, value, interval: None, half_step: 0.0, obstacle: None };
        };

        let kind = summary.figures[place].kind();
        let own = row.estimates[place];
        let counts_endings = matches!(summary.figures[place].source, FigureSource::Endings(_));
        let estimate = match kind {
            // A forfeit counts as the ending that the mark is against.
            FigureKind::Count if mark.at_most && counts_endings => {
                count_with_interval(own.value.map(|games| games + forfeits as f64), row)
            }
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
        Self { mark, value, interval, half_step, obstacle: None }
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

    /// Says so if it misses the requirement, or cannot reach anything.
    pub(super) fn shortfall(&self) -> Option<String> {
        if let Some(obstacle) = self.obstacle {
            return Some(format!("{} {obstacle}", self.mark.figure));
        }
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
        self.obstacle.is_none()
            && self.value.is_some_and(|value| self.mark.is_reached(threshold, value))
    }

    /// The line between reaching and missing a count of 10 runs at 9.5.
    fn is_close(&self, threshold: f64) -> bool {
        let line = threshold + if self.mark.at_most { self.half_step } else { -self.half_step };
        self.obstacle.is_none() && self.interval.is_some_and(|(lo, hi)| lo < line && line < hi)
    }

    fn statement(&self) -> String {
        format!("{} is {}", self.mark.figure, self.value.map_or("unknown".to_owned(), brief))
    }
}

/// Whether a game that is cut short makes the figure smaller than playing on might.
fn is_lowered_by_forfeits(source: &FigureSource) -> bool {
    use FigureSource::{Cost, Counter, Outcome};
    match source {
        Outcome(measure) => !matches!(measure, Measure::Rate(Ending::LOSS) | Measure::StepsIfWon),
        other => matches!(other, Counter(_) | Cost(_)),
    }
}

pub(crate) fn bound_in_words(mark: &GradingRule) -> &'static str {
    if mark.at_most { "at most" } else { "at least" }
}

/// A figure with few decimals, but never rounded onto a whole threshold that it misses.
pub(crate) fn brief(value: f64) -> String {
    let mut roundings = (usual_decimals(value)..=6).map(|decimals| round_to(value, decimals));
    roundings.find(|short| short.fract() != 0.0).unwrap_or(rounded(value)).to_string()
}

/// An interval with few decimals.
pub(crate) fn brief_interval((lo, hi): (f64, f64)) -> String {
    let decimals = usual_decimals(lo.abs().max(hi.abs()));
    format!("{} to {}", round_to(lo, decimals), round_to(hi, decimals))
}

fn usual_decimals(value: f64) -> usize {
    if value.abs() < 10.0 { 3 } else { 1 }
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

    Estimate { value: games, ..wilson(count / runs, runs).map(|share| Some(share * runs)) }
}
