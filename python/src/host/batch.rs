//! The open games that wait for one agent, which is asked about all of them at once.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use arena::model::Json;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::lane::{Lane, to_move};
use crate::convert::exception;
use crate::state::{State, observations_and_masks};

/// Plays each game on. Returns those that are over, and the others by whom they wait for.
#[pyfunction]
pub fn advance(lanes: Vec<Bound<'_, Lane>>) -> (Vec<Bound<'_, Lane>>, Vec<Batch>) {
    let mut ended = Vec::new();
    let mut batches = BTreeMap::new();
    for lane in lanes {
        let mut open = lane.borrow_mut();
        if !open.advance() {
            ended.push(lane);
            continue;
        }

        let lineup = open.inner.game().lineup();
        let team = lineup.team(open.mover).index();
        let copy = lineup.copy(open.mover);
        let new = || Batch { team, copy, lanes: Vec::new(), asked_at: Instant::now() };
        batches.entry((team, copy)).or_insert_with(new).lanes.push(lane.unbind());
    }
    (ended, batches.into_values().collect())
}

/// It holds at least one game.
#[pyclass(module = "arena._arena")]
pub struct Batch {
    #[pyo3(get)]
    team: usize,
    /// Which of the team's copies is to move.
    #[pyo3(get)]
    copy: usize,
    #[pyo3(get)]
    lanes: Vec<Py<Lane>>,
    asked_at: Instant,
}

impl Batch {
    fn begin_call(&mut self, py: Python<'_>) {
        self.lanes[0].borrow(py).inner.resume();
        self.asked_at = Instant::now();
    }

    /// Gives each game its answer, as the move that `read` makes of it.
    fn take<T>(
        &self,
        answers: &[T],
        player: &Bound<'_, PyAny>,
        read: impl Fn(&Lane, &T) -> Json,
    ) -> PyResult<()> {
        let py = player.py();
        if answers.len() != self.lanes.len() {
            return Err(PyValueError::new_err("each game of a batch needs one answer"));
        }

        let share: Duration = self.asked_at.elapsed() / self.lanes.len() as u32;
        let nodes = self.lanes[0].borrow(py).nodes_of(player);
        for (lane, answer) in self.lanes.iter().zip(answers) {
            let mut lane = lane.borrow_mut(py);
            let mv = read(&lane, answer);
            lane.take(&mv, nodes, Some(share));
        }
        Ok(())
    }
}

#[pymethods]
impl Batch {
    /// Begins the call with a state for each game.
    fn states(&mut self, py: Python<'_>) -> PyResult<Vec<State>> {
        self.begin_call(py);
        self.lanes.iter().map(|lane| lane.borrow(py).state(py)).collect()
    }

    fn take_moves(&self, moves: Vec<Bound<'_, PyAny>>, player: &Bound<'_, PyAny>) -> PyResult<()> {
        self.take(&moves, player, |_, mv| to_move(mv))
    }

    /// Begins the call with the observations and the masks, which spares making the states.
    fn arrays<'py>(&mut self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyAny>)> {
        self.begin_call(py);
        let lanes: Vec<_> = self.lanes.iter().map(|lane| lane.borrow(py)).collect();
        let spaces = lanes[0].inner.game().position().rules().spaces().map_err(exception)?;
        observations_and_masks(
            py,
            &spaces,
            &lanes,
            |lane, bytes| {
                lane.inner.game().position().observe(lane.mover, bytes);
                Ok(())
            },
            |lane, mask| lane.inner.game().position().mask(mask),
        )
    }

    fn take_actions(&self, actions: Vec<i64>, player: &Bound<'_, PyAny>) -> PyResult<()> {
        self.take(&actions, player, |lane, &action| {
            let position = lane.inner.game().position();
            let mv = usize::try_from(action).ok().and_then(|action| position.action_move(action));
            mv.unwrap_or_else(|| format!("action {action}").into())
        })
    }
}
