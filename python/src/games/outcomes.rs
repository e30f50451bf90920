//! Each seat's score and ending, from a game's `score` and `outcome`.

use std::sync::Arc;

use arena::model::{Ending, Outcome, Seat};
use arena_core::text::words::grouped;
use arena_lab::stats::MAX_SCORE;
use pyo3::intern;
use pyo3::prelude::*;

use super::position::Phase;
use super::rules::{Cause, bad_value, shown};
use super::{Position, PythonGame};

impl PythonGame {
    pub(super) fn outcomes_of(
        &self,
        object: &Bound<'_, PyAny>,
        steps: u32,
    ) -> Result<Arc<[Outcome]>, Cause> {
        let seats = 0..self.traits.seats;
        let scores: Vec<_> =
            seats.clone().map(|seat| self.score_of(object, seat)).collect::<Result<_, _>>()?;
        let outcome = |seat| {
            let ending = if self.traits.has_outcome {
                ending_of(object, seat)?
            } else {
                rank(&scores, seat)
            };
            Ok(Outcome { ending, score: scores[seat], steps, role: role_of(seat) })
        };
        seats.map(outcome).collect()
    }

    /// In the game's unit.
    fn score_of(&self, object: &Bound<'_, PyAny>, seat: Seat) -> Result<i64, Cause> {
        let score = object.call_method1(intern!(object.py(), "score"), (seat,))?;
        let Some(number) = score.extract::<f64>().ok().filter(|number| number.is_finite()) else {
            return bad_value(
                "score",
                format!(
                    "it gives seat {seat} the score {}, which is no finite number",
                    shown(&score)
                ),
            );
        };

        let units = self.in_units(number);
        if units.unsigned_abs() > MAX_SCORE {
            let limit = grouped(MAX_SCORE / u64::from(self.scoring.denominator()));
            return bad_value(
                "score",
                format!(
                    "the score {number} is beyond ±{limit}; give the class a coarser `score_unit`, such as 1"
                ),
            );
        }
        Ok(units)
    }

    pub(super) fn in_units(&self, score: f64) -> i64 {
        (score * f64::from(self.scoring.denominator())).round() as i64
    }

    #[inline]
    pub(super) fn seat_outcome(&self, position: &Position, seat: Seat) -> Outcome {
        if let Phase::Over(outcomes) = &position.phase {
            return outcomes[seat];
        }

        let score =
            if self.traits.has_running_score { self.score_so_far(position, seat) } else { 0 };
        Outcome { ending: Ending::LOSS, score, steps: position.steps, role: role_of(seat) }
    }

    /// It is that of the guess, or else 0, where the real one might give a secret away.
    fn score_so_far(&self, position: &Position, seat: Seat) -> i64 {
        Python::attach(|py| {
            let object = if self.traits.has_open_score || position.guesser().is_none() {
                position.object_for(py, self, seat)
            } else if self.traits.can_redraw && !position.is_only_a_view {
                position.object(py, self)
            } else {
                return 0;
            };
            self.checked(&position.history, self.score_of(&object, seat))
        })
    }
}

fn ending_of(object: &Bound<'_, PyAny>, seat: Seat) -> Result<Ending, Cause> {
    let outcome = object.call_method1(intern!(object.py(), "outcome"), (seat,))?;
    match outcome.extract::<String>().as_deref() {
        Ok("win") => Ok(Ending::WIN),
        Ok("loss") => Ok(Ending::LOSS),
        Ok("draw") => Ok(Ending::DRAW),
        _ => bad_value(
            "outcome",
            format!(r#"it gives {}, where "win", "loss" or "draw" is needed"#, shown(&outcome)),
        ),
    }
}

/// The highest score wins, and draws if it is shared.
fn rank(scores: &[i64], seat: Seat) -> Ending {
    let others = || scores.iter().enumerate().filter(|&(other, _)| other != seat);
    if others().any(|(_, &score)| score > scores[seat]) {
        Ending::LOSS
    } else if others().any(|(_, &score)| score == scores[seat]) {
        Ending::DRAW
    } else {
        Ending::WIN
    }
}

pub(super) fn role_of(seat: Seat) -> u8 {
    u8::from(seat != 0)
}
