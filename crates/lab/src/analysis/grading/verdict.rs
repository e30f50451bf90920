//! One mark against one agent's figure.

use crate::analysis::summary::Row;
use crate::spec::Mark;
use crate::stats::{Estimate, FigureKind, Ratio};
use crate::table::rounded;

pub struct Verdict<'a> {
    pub mark: &'a Mark,
    /// A figure that the games do not give reaches no threshold.
    pub value: Option<f64>,
    /// Where the figure might lie with other games, at 95%.
    pub interval: Option<(f64, f64)>,
    /// Half the distance between two values that the figure can have.
    half_step: f64,
}

impl<'a> Verdict<'a> {
    pub fn new(mark: &'a Mark, row: &Row) -> Self {
        let name = &*mark.figure;
        let of = |name: &str| row.figure(name).map(|figure| figure.estimate).unwrap_or_default();
        let kind = row.figure(name).map(|figure| figure.kind);
        let estimate = match (kind, name.rsplit_once('_')) {
            (Some(FigureKind::Count), _) => count(of(name).value, row),
            (Some(FigureKind::Elo), _) if of(name).value.is_none() => {
                // Without a loss, or without a win, the rating is infinite.
                let lead = of("win_rate").value.zip(of("loss_rate").value);
                Estimate::point(lead.map(|(wins, losses)| f64::INFINITY.copysign(wins - losses)))
            }
            (Some(_), _) => of(name),
            (None, Some((figure, "lo"))) => Estimate::point(of(figure).lo),
            (None, Some((figure, "hi"))) => Estimate::point(of(figure).hi),
            (None, _) if name == "runs" => Estimate::point(Some(row.runs as f64)),
            (None, _) => Estimate::point(mark.counts_faults().then_some(0.0)),
        };

        let half_step = match kind {
            Some(FigureKind::Count) => 0.5,
            Some(FigureKind::Rate) => 0.5 / row.runs as f64,
            _ => 0.0,
        };
        let value = estimate.value.map(rounded);
        let is_unanimous = kind == Some(FigureKind::Rate) && matches!(value, Some(0.0 | 1.0));
        let interval = estimate.lo.zip(estimate.hi).filter(|(lo, hi)| lo < hi && !is_unanimous);
        Self { mark, value, interval, half_step }
    }

    pub fn reaches(&self, threshold: f64) -> bool {
        self.value.is_some_and(|value| self.mark.is_reached(threshold, value))
    }

    pub fn points(&self) -> usize {
        self.mark.thresholds.iter().filter(|&&threshold| self.reaches(threshold)).count()
    }

    /// Whether it has what the mark requires.
    pub fn passes(&self) -> bool {
        self.mark.required.is_none_or(|required| self.reaches(required))
    }

    pub fn shortfall(&self) -> Option<String> {
        let required = self.mark.required.filter(|_| !self.passes())?;
        let bound = if self.mark.at_most { "at most" } else { "at least" };
        Some(format!("{}, and {bound} {required} is required", self.statement()))
    }

    pub fn requirement_is_close(&self) -> bool {
        self.mark.required.is_some_and(|required| self.is_close(required))
    }

    pub fn close_call(&self) -> Option<String> {
        let all = self.mark.required.iter().chain(&self.mark.thresholds);
        let mut close: Vec<_> = all.filter(|&&at| self.is_close(at)).map(f64::to_string).collect();
        close.dedup();
        (!close.is_empty()).then(|| format!("{}, near {}", self.statement(), close.join(" and ")))
    }

    /// The line between reaching and missing a count of 10 runs at 9.5.
    fn is_close(&self, threshold: f64) -> bool {
        let line = threshold + if self.mark.at_most { self.half_step } else { -self.half_step };
        self.interval.is_some_and(|(lo, hi)| lo < line && line < hi)
    }

    fn statement(&self) -> String {
        format!("{} is {}", self.mark.figure, self.value.map_or("unknown".to_owned(), Self::shown))
    }

    /// With few decimals, but never rounded onto a whole threshold that it misses.
    pub fn shown(value: f64) -> String {
        let decimals = if value.abs() < 10.0 { 3 } else { 1 };
        let short: f64 = format!("{value:.decimals$}").parse().unwrap_or(value);
        (if short.fract() == 0.0 { rounded(value) } else { short }).to_string()
    }
}

/// A number of games, with the interval of its share. Games that all agree show no noise.
fn count(games: Option<f64>, row: &Row) -> Estimate {
    let runs = row.runs as f64;
    let Some(count) = games.filter(|&count| 0.0 < count && count < runs && !row.exact) else {
        return Estimate::point(games);
    };

    let mut share = Ratio::default();
    (0..row.runs).for_each(|game| share.add((game < count as u64).into(), 1));
    Estimate { value: games, ..share.rate(1.0).map(|share| Some(share * runs)) }
}
