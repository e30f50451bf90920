//! The native step that all three kinds of environment wrap.

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, PoisonError};

use arena::model::Scoring;
use arena::stepwise::{self, Arrays, Autoreset, Step};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict};

use crate::convert::{array, array_of, exception, whole};
use crate::interrupt::AdaptiveCaller;
use crate::state::State;

/// Observations, rewards, `terminated`, `truncated` and the info, as Gymnasium's vector step gives.
type Batch<'py> = (
    Bound<'py, PyAny>,
    Bound<'py, PyAny>,
    Bound<'py, PyAny>,
    Bound<'py, PyAny>,
    Bound<'py, PyDict>,
);

#[pyclass(module = "arena._arena")]
pub struct Environments {
    /// The lock only makes it `Sync`: Python's borrow check already keeps two threads apart.
    inner: Mutex<stepwise::Environments>,
    scoring: Scoring,
    autoreset: Autoreset,
    caller: AdaptiveCaller,
}

impl Environments {
    pub fn new(inner: stepwise::Environments, scoring: Scoring, autoreset: Autoreset) -> Self {
        Self { inner: Mutex::new(inner), scoring, autoreset, caller: AdaptiveCaller::default() }
    }

    fn inner(&self) -> MutexGuard<'_, stepwise::Environments> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lets `advance` fill new arrays without the GIL.
    fn batch<'py>(
        &mut self,
        py: Python<'py>,
        advance: impl FnOnce(
            &mut stepwise::Environments,
            Arrays,
            &AtomicBool,
        ) -> Result<(), arena::Error>
        + Send,
    ) -> PyResult<Batch<'py>> {
        let inner = self.inner.get_mut().unwrap_or_else(PoisonError::into_inner);
        let count = inner.steps().len();
        let spaces = inner.spaces();
        let size = count * spaces.observation_size();
        let mask_shape = [count, spaces.actions];
        let shape = [&[count], &spaces.shape[..]].concat();
        let has_finals = self.autoreset == Autoreset::SameStep;
        let final_size = if has_finals { size } else { 0 };

        // A new byte array can be written only inside its constructor, so the three are nested.
        let info = PyDict::new(py);
        let observations = PyByteArray::new_with(py, size, |observations| {
            let masks = PyByteArray::new_with(py, mask_shape.iter().product(), |masks| {
                let finals = PyByteArray::new_with(py, final_size, |final_observations| {
                    let arrays = Arrays { observations, masks, final_observations };
                    self.caller
                        .call(py, |cancel| advance(inner, arrays, cancel))?
                        .map_err(exception)
                })?;
                if has_finals {
                    info.set_item("final_obs", array(finals, "uint8", &shape)?)?;
                }
                Ok(())
            })?;
            info.set_item("action_mask", array(masks, "int8", &mask_shape)?)
        })?;

        let steps = inner.steps();
        describe_steps(&info, steps, inner.spaces().seats)?;
        if has_finals {
            let is_over = flags(py, steps, |step| step.terminated || step.truncated)?;
            info.set_item("_final_obs", is_over)?;
        }

        let rewards = steps.iter().map(|step| step.reward.to_ne_bytes());
        Ok((
            array(observations, "uint8", &shape)?,
            array_of(py, "float32", &[count], rewards)?,
            flags(py, steps, |step| step.terminated)?,
            flags(py, steps, |step| step.truncated)?,
            info,
        ))
    }
}

/// Adds `illegal`, `run`, `seat` and, in a match, every seat's `rewards`.
fn describe_steps(info: &Bound<'_, PyDict>, steps: &[Step], seats: usize) -> PyResult<()> {
    let py = info.py();
    let numbers = |number: fn(&Step) -> u64| {
        array_of(py, "int64", &[steps.len()], steps.iter().map(|step| number(step).to_ne_bytes()))
    };
    info.set_item("illegal", flags(py, steps, |step| step.illegal)?)?;
    info.set_item("run", numbers(|step| step.run)?)?;
    info.set_item("seat", numbers(|step| step.seat as u64)?)?;

    if seats > 1 {
        let rewards = steps.iter().flat_map(|step| &step.rewards);
        let rewards = rewards.map(|reward| reward.to_ne_bytes());
        info.set_item("rewards", array_of(py, "float32", &[steps.len(), seats], rewards)?)?;
    }
    Ok(())
}

fn flags<'py>(
    py: Python<'py>,
    steps: &[Step],
    flag: fn(&Step) -> bool,
) -> PyResult<Bound<'py, PyAny>> {
    array_of(py, "bool", &[steps.len()], steps.iter().map(|step| [flag(step).into()]))
}

#[pymethods]
impl Environments {
    fn reset<'py>(&mut self, py: Python<'py>, seed: Option<i128>) -> PyResult<Batch<'py>> {
        let seed = seed.map(|seed| whole("seed", seed)).transpose()?;
        self.batch(py, |inner, arrays, cancel| inner.reset(seed, arrays, cancel))
    }

    /// `actions` are the bytes of 64-bit integers.
    fn step<'py>(&mut self, py: Python<'py>, actions: &[u8]) -> PyResult<Batch<'py>> {
        let actions: Vec<_> =
            actions.as_chunks().0.iter().copied().map(i64::from_ne_bytes).collect();
        self.batch(py, |inner, arrays, cancel| inner.step(&actions, arrays, cancel))
    }

    fn step_one<'py>(&mut self, py: Python<'py>, action: i128) -> PyResult<Batch<'py>> {
        let action = whole("action", action)?;
        self.batch(py, |inner, arrays, cancel| inner.step(&[action], arrays, cancel))
    }

    fn sample<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let actions = self.inner().sample();
        array_of(py, "int64", &[actions.len()], actions.into_iter().map(i64::to_ne_bytes))
    }

    fn state(&self, game: Py<PyAny>, index: i128) -> PyResult<State> {
        let state = usize::try_from(index).ok().and_then(|index| self.inner().state(index));
        let state = state
            .ok_or_else(|| PyIndexError::new_err(format!("there is no environment {index}")))?;
        Ok(State::new(state, game))
    }

    /// The `outcome`, `ending`, `score` and `steps` of the first environment's finished game.
    fn result(&self) -> (&'static str, &str, f64, u32) {
        let scoring = &self.scoring;
        let outcome = self.inner().steps()[0].outcome;
        let ending = scoring.ending_name(outcome.ending);
        (scoring.verdict(outcome), ending, scoring.score(outcome), outcome.steps)
    }
}
