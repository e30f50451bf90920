//! The native step that all three kinds of environment wrap.

mod single;
mod vector;

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, PoisonError};

use arena::model::Scoring;
use arena::stepwise::{self, Arrays, Seeds};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arrays::{self, Array};
use crate::convert::{exception, whole};
use crate::games::guarded;
use crate::interrupt::{AdaptiveCaller, interruptible};
use crate::state::State;

/// What a step has written its observations and masks into.
struct Buffers {
    observations: Vec<u8>,
    masks: Vec<u8>,
}

#[pyclass(module = "arena._arena")]
pub struct Environments {
    /// The lock only makes it `Sync`: Python's borrow check already keeps two threads apart.
    inner: Mutex<stepwise::Environments>,
    scoring: Scoring,
    caller: AdaptiveCaller,
}

impl Environments {
    pub fn new(inner: stepwise::Environments, scoring: Scoring) -> Self {
        Self { inner: Mutex::new(inner), scoring, caller: AdaptiveCaller::default() }
    }

    fn inner(&self) -> MutexGuard<'_, stepwise::Environments> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lets `advance` fill new arrays without the GIL.
    fn fill(
        &mut self,
        py: Python<'_>,
        advance: impl FnOnce(
            &mut stepwise::Environments,
            Arrays,
            &AtomicBool,
        ) -> Result<(), arena::Error>
        + Send,
    ) -> PyResult<Buffers> {
        let inner = self.inner.get_mut().unwrap_or_else(PoisonError::into_inner);
        let count = inner.steps().len();
        let mut observations = vec![0; count * inner.spaces().observation_size()];
        let mut masks = vec![0; count * inner.spaces().actions];
        let arrays = Arrays { observations: &mut observations, masks: &mut masks };
        self.caller.call(py, |cancel| advance(inner, arrays, cancel))?.map_err(exception)?;
        Ok(Buffers { observations, masks })
    }

    fn deal(&mut self, py: Python<'_>, seed: Option<i128>) -> PyResult<Buffers> {
        let seeds = checked_seed(seed)?.map_or(Seeds::Keep, Seeds::Shared);
        self.fill(py, |inner, arrays, cancel| inner.reset(seeds, arrays, cancel))
    }
}

#[pymethods]
impl Environments {
    fn reset<'py>(&mut self, py: Python<'py>, seed: Option<i128>) -> PyResult<Bound<'py, PyTuple>> {
        let buffers = self.deal(py, seed)?;
        vector::report(py, &self.inner(), &self.scoring, buffers)
    }

    fn reset_each<'py>(
        &mut self,
        py: Python<'py>,
        seeds: Vec<Option<i128>>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let seeds: Vec<_> = seeds.into_iter().map(checked_seed).collect::<PyResult<_>>()?;
        let seeds = Seeds::Each(&seeds);
        let buffers = self.fill(py, |inner, arrays, cancel| inner.reset(seeds, arrays, cancel))?;
        vector::report(py, &self.inner(), &self.scoring, buffers)
    }

    /// `actions` are the bytes of 64-bit integers.
    fn step<'py>(&mut self, py: Python<'py>, actions: &[u8]) -> PyResult<Bound<'py, PyTuple>> {
        let actions: Vec<_> =
            actions.as_chunks().0.iter().copied().map(i64::from_ne_bytes).collect();
        let buffers =
            self.fill(py, |inner, arrays, cancel| inner.step(&actions, arrays, cancel))?;
        vector::report(py, &self.inner(), &self.scoring, buffers)
    }

    fn reset_one<'py>(
        &mut self,
        py: Python<'py>,
        seed: Option<i128>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let buffers = self.deal(py, seed)?;
        single::report(py, &self.inner(), &self.scoring, buffers)
    }

    fn step_one<'py>(&mut self, py: Python<'py>, action: i128) -> PyResult<Bound<'py, PyTuple>> {
        let action = whole("action", action)?;
        let buffers =
            self.fill(py, |inner, arrays, cancel| inner.step(&[action], arrays, cancel))?;
        single::report(py, &self.inner(), &self.scoring, buffers)
    }

    fn sample<'py>(&mut self, py: Python<'py>) -> PyResult<Array<'py>> {
        guarded(|| Ok(arrays::vector(py, self.inner().sample())))
    }

    fn state(&self, game: Py<PyAny>, index: i128) -> PyResult<State> {
        let place = usize::try_from(index).ok();
        let state = guarded(|| Ok(place.and_then(|place| self.inner().state(place))))?;
        let state = state
            .ok_or_else(|| PyIndexError::new_err(format!("there is no environment {index}")))?;
        Ok(State::new(state, game))
    }

    /// The masks of the last step or reset, as flags.
    fn masks<'py>(&mut self, py: Python<'py>) -> PyResult<Array<'py>> {
        let inner = self.inner();
        let shape = [inner.steps().len(), inner.spaces().actions];
        guarded(|| {
            let mut masks = vec![0; shape.iter().product()];
            inner.masks(&mut masks);
            Ok(arrays::shaped(py, &shape, masks.into_iter().map(|flag| flag != 0).collect()))
        })
    }

    fn copy(&self, py: Python<'_>) -> PyResult<Self> {
        let copy = interruptible(py, |cancel| self.inner().copy(cancel))?;
        Ok(Self::new(copy.map_err(exception)?, self.scoring.clone()))
    }

    fn save(&self) -> PyResult<String> {
        guarded(|| Ok(self.inner().save()))
    }

    fn load(&mut self, py: Python<'_>, saved: &str) -> PyResult<()> {
        interruptible(py, |cancel| self.inner().load(saved, cancel))?.map_err(exception)
    }
}

fn checked_seed(seed: Option<i128>) -> PyResult<Option<u64>> {
    seed.map(|seed| whole("seed", seed)).transpose()
}
