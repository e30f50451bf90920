//! What a few random games show of the rules. `_games/survey.py` plays them.

use arena::model::{DealCycle, Ending, Outcome, ScoreSum, Seat, Survey};
use pyo3::prelude::*;

use super::outcomes::role_of;
use super::{Position, PythonGame, failure};

/// A `Report` of `_games/survey.py`.
#[derive(FromPyObject)]
struct Report {
    /// For each game, of each seat.
    scores: Vec<Vec<f64>>,
    /// Whether there are two seats, of which one won whenever the other lost.
    is_mirrored: bool,
    has_chance: bool,
    lowest_score: f64,
    files: Vec<(String, String)>,
}

/// How many of the games are played.
#[derive(Clone, Copy)]
enum Extent {
    /// Those that take a few seconds at most.
    Quick,
    Whole,
}

/// The scores are in the game's unit.
pub(super) struct Findings {
    survey: Survey,
    has_chance: bool,
    lowest_score: i64,
    mean_score: i64,
}

impl PythonGame {
    fn findings(&self, extent: Extent) -> &Findings {
        Python::attach(|py| {
            let known = match extent {
                Extent::Quick => &self.quick_findings,
                Extent::Whole => &self.whole_findings,
            };
            let findings = known.get_or_try_init(py, || self.play_survey(py, extent));
            findings.unwrap_or_else(|error| failure::broken_by(py, error))
        })
    }

    fn play_survey(&self, py: Python<'_>, extent: Extent) -> PyResult<Findings> {
        let name = match extent {
            Extent::Quick => "quick",
            Extent::Whole => "whole",
        };
        let report: Report = self.helper.bind(py).getattr("survey")?.getattr(name)?.extract()?;

        let sum_of = |scores: &Vec<f64>| scores.iter().map(|&score| self.in_units(score)).sum();
        let sums: Vec<i64> = report.scores.iter().map(sum_of).collect();
        let is_constant = report.is_mirrored && sums.iter().all(|&sum| sum == sums[0]);
        let score_sum = if is_constant { ScoreSum::Constant(sums[0]) } else { ScoreSum::General };
        Ok(Findings {
            survey: Survey { score_sum, files: report.files },
            has_chance: report.has_chance,
            lowest_score: self.in_units(report.lowest_score),
            mean_score: sums.iter().sum::<i64>() / (sums.len() * self.traits.seats) as i64,
        })
    }

    pub(super) fn survey(&self) -> Survey {
        self.findings(Extent::Quick).survey.clone()
    }

    pub(super) fn deal_cycle(&self) -> Option<DealCycle> {
        (!self.findings(Extent::Quick).has_chance).then_some(DealCycle::SINGLE)
    }

    /// The score so far would reward a crash in a game whose scores fall. So whoever forfeits gets
    /// the lowest that is known. A lone rival gets the rest, and any other seat an average score.
    pub(super) fn forfeit(&self, position: &Position, forfeiter: Seat, seat: Seat) -> Outcome {
        let Findings { survey, lowest_score, mean_score, .. } = self.findings(Extent::Whole);
        let so_far = self.seat_outcome(position, seat);
        let (ending, score) = match survey.score_sum {
            _ if self.traits.seats == 1 => (Ending::LOSS, so_far.score.min(*lowest_score)),
            _ if seat == forfeiter => (Ending::LOSS, *lowest_score),
            ScoreSum::Constant(sum) => (Ending::WIN, sum - lowest_score),
            ScoreSum::General => (Ending::WIN, *mean_score),
        };
        Outcome { ending, score, steps: position.steps, role: role_of(seat) }
    }
}
