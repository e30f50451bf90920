//! A step in the form of Gymnasium's `Env`.

use arena::model::Scoring;
use arena::stepwise::Environments;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::Buffers;
use crate::convert::{array, array_of, observation_type};

/// The observation, the reward, `terminated`, `truncated` and the info of the only environment.
pub fn report<'py>(
    environments: &Environments,
    scoring: &Scoring,
    buffers: Buffers<'py>,
) -> PyResult<Bound<'py, PyTuple>> {
    let py = buffers.masks.py();
    let spaces = environments.spaces();
    let step = &environments.steps()[0];

    let info = PyDict::new(py);
    info.set_item("action_mask", array(buffers.masks, "int8", &[spaces.actions])?)?;
    info.set_item("run", step.run)?;
    info.set_item("seat", step.seat)?;
    info.set_item("illegal", step.illegal)?;
    if spaces.seats > 1 {
        let rewards = step.rewards.iter().map(|reward| reward.to_ne_bytes());
        info.set_item("rewards", array_of(py, "float32", &[spaces.seats], rewards)?)?;
    }
    if step.has_ended() {
        info.set_item("outcome", scoring.verdict(step.outcome))?;
        info.set_item("ending", scoring.ending_name(step.outcome.ending))?;
        info.set_item("score", scoring.score(step.outcome))?;
        info.set_item("steps", step.outcome.steps)?;
    }

    let observation = array(buffers.observations, observation_type(spaces), &spaces.shape)?;
    (observation, step.reward, step.terminated, step.truncated, info).into_pyobject(py)
}
