//! A step in the form of Gymnasium's `Env`.

use arena::model::Scoring;
use arena::stepwise::Environments;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::Buffers;
use crate::arrays;

/// The observation, the reward, `terminated`, `truncated` and the info of the only environment.
pub fn report<'py>(
    py: Python<'py>,
    environments: &Environments,
    scoring: &Scoring,
    buffers: Buffers,
) -> PyResult<Bound<'py, PyTuple>> {
    let spaces = environments.spaces();
    let step = &environments.steps()[0];

    let info = PyDict::new(py);
    info.set_item("action_mask", arrays::masks(py, spaces, &[], buffers.masks))?;
    info.set_item("run", step.run)?;
    info.set_item("seat", step.seat)?;
    info.set_item("illegal", step.illegal)?;
    if spaces.seats > 1 {
        info.set_item("rewards", arrays::vector(py, step.rewards.to_vec()))?;
    }
    if step.has_ended() {
        info.set_item("outcome", scoring.verdict(step.outcome))?;
        info.set_item("ending", scoring.ending_name(step.outcome.ending))?;
        info.set_item("score", scoring.score(step.outcome))?;
        info.set_item("steps", step.outcome.steps)?;
    }

    let observation = arrays::observations(py, spaces, &[], buffers.observations);
    (observation, step.reward, step.terminated, step.truncated, info).into_pyobject(py)
}
