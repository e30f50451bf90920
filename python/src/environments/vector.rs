//! A step in the form of Gymnasium's `SyncVectorEnv`.

use arena::model::Scoring;
use arena::stepwise::{Autoreset, Environments, Spaces, Step};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyByteArray, PyDict, PyTuple};

use super::Buffers;
use crate::convert::{array, array_of, observation_type};

type Array<'py> = Bound<'py, PyAny>;

/// The observations, the rewards, `terminated`, `truncated` and the info.
pub fn report<'py>(
    environments: &Environments,
    scoring: &Scoring,
    buffers: Buffers<'py>,
) -> PyResult<Bound<'py, PyTuple>> {
    let py = buffers.masks.py();
    let steps = environments.steps();
    let spaces = environments.spaces();
    let autoreset = environments.autoreset();
    let report = Report { py, steps, ended: ended(steps), spaces, autoreset, scoring };

    let shape = [&[steps.len()], &spaces.shape[..]].concat();
    let masks = array(buffers.masks, "int8", &[steps.len(), spaces.actions])?;
    let batch = (
        array(buffers.observations, observation_type(spaces), &shape)?,
        report.of_all("float32", |step| step.reward.to_ne_bytes())?,
        report.flags(|step| step.terminated)?,
        report.flags(|step| step.truncated)?,
        report.info(masks)?,
    );
    batch.into_pyobject(py)
}

/// The indices of the steps that ended a game. A branch for each would often be mispredicted.
fn ended(steps: &[Step]) -> Vec<usize> {
    let mut indices = vec![0; steps.len()];
    let mut count = 0;
    for (index, step) in steps.iter().enumerate() {
        indices[count] = index;
        count += usize::from(step.has_ended());
    }
    indices.truncate(count);
    indices
}

/// The last step of some environments.
struct Report<'a, 'py> {
    py: Python<'py>,
    steps: &'a [Step],
    /// The environments whose games it ended. Most arrays are 0 for all the others.
    ended: Vec<usize>,
    spaces: &'a Spaces,
    autoreset: Autoreset,
    scoring: &'a Scoring,
}

/// An info whose keys all belong to the same environments, which each `_key` marks.
struct Info<'a, 'py> {
    dict: &'a Bound<'py, PyDict>,
    mask: &'a Array<'py>,
}

/// Sets a key and its mask. The names are made once, as a step may take only microseconds.
macro_rules! set {
    ($info:expr, $key:literal, $value:expr) => {{
        let Info { dict, mask } = $info;
        dict.set_item(intern!(dict.py(), $key), $value)?;
        dict.set_item(intern!(dict.py(), concat!("_", $key)), mask)?;
    }};
}

impl<'a, 'py> Report<'a, 'py> {
    /// A flag that only the end of a game can raise.
    fn flags(&self, flag: impl Fn(&Step) -> bool) -> PyResult<Array<'py>> {
        self.of_ended("bool", |step| [flag(step).into()])
    }

    fn info(&self, masks: Array<'py>) -> PyResult<Bound<'py, PyDict>> {
        let dict = PyDict::new(self.py);
        let info = Info { dict: &dict, mask: &self.of_all("bool", |_| [1])? };
        set!(info, "action_mask", masks);
        set!(info, "run", self.of_all("int64", |step| step.run.to_ne_bytes())?);
        set!(info, "seat", self.of_all("int64", |step| (step.seat as u64).to_ne_bytes())?);
        self.add_consequences(&info)?;

        if !self.ended.is_empty() {
            let info = Info { dict: &dict, mask: &self.flags(|_| true)? };
            if self.autoreset == Autoreset::SameStep {
                set!(info, "final_obs", self.final_observations()?);
                set!(info, "final_info", self.final_info(info.mask)?);
            } else {
                self.add_results(&info)?;
            }
        }
        Ok(dict)
    }

    /// What a single environment's info has at the end of its game.
    fn final_info(&self, has_ended: &Array<'py>) -> PyResult<Bound<'py, PyDict>> {
        static ZEROS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let shape = (self.steps.len(), self.spaces.actions);
        let no_actions = ZEROS.import(self.py, "numpy", "zeros")?.call1((shape, "int8"))?;
        let seat = |step: &Step| (step.replaced.seat as u64).to_ne_bytes();

        let dict = PyDict::new(self.py);
        let info = Info { dict: &dict, mask: has_ended };
        set!(info, "action_mask", no_actions);
        set!(info, "run", self.of_ended("int64", |step| step.replaced.run.to_ne_bytes())?);
        set!(info, "seat", self.of_ended("int64", seat)?);
        self.add_consequences(&info)?;
        self.add_results(&info)?;
        Ok(dict)
    }

    /// Adds `illegal` and, in a match, every seat's `rewards`.
    fn add_consequences(&self, info: &Info<'_, 'py>) -> PyResult<()> {
        set!(*info, "illegal", self.flags(|step| step.illegal)?);
        if self.spaces.seats > 1 {
            let row_size = self.spaces.seats * size_of::<f32>();
            let bytes = self.rows_of_ended(row_size, |step, row| {
                for (place, reward) in row.as_chunks_mut().0.iter_mut().zip(&step.rewards) {
                    *place = reward.to_ne_bytes();
                }
            })?;
            let shape = [self.steps.len(), self.spaces.seats];
            set!(*info, "rewards", array(bytes, "float32", &shape)?);
        }
        Ok(())
    }

    /// Adds the `outcome`, `ending`, `score` and `steps` of the tables.
    fn add_results(&self, info: &Info<'_, 'py>) -> PyResult<()> {
        let scoring = self.scoring;
        let score = |step: &Step| scoring.score(step.outcome).to_ne_bytes();
        let steps = |step: &Step| i64::from(step.outcome.steps).to_ne_bytes();
        let longest_ending = scoring.endings.iter().map(String::len).max().unwrap_or_default();
        let ending = |step: &Step| scoring.ending_name(step.outcome.ending);
        set!(*info, "outcome", self.words("draw".len(), |step| scoring.verdict(step.outcome))?);
        set!(*info, "ending", self.words(longest_ending, ending)?);
        set!(*info, "score", self.of_ended("float64", score)?);
        set!(*info, "steps", self.of_ended("int64", steps)?);
        Ok(())
    }

    /// An array of objects: an observation for each game that ended, and otherwise `None`.
    fn final_observations(&self) -> PyResult<Array<'py>> {
        let size = self.spaces.observation_size();
        let bytes = PyByteArray::new_with(self.py, self.ended.len() * size, |bytes| {
            for (row, &index) in bytes.chunks_exact_mut(size).zip(&self.ended) {
                row.copy_from_slice(&self.steps[index].replaced.observation);
            }
            Ok(())
        })?;
        let shape = [&[self.ended.len()], &self.spaces.shape[..]].concat();
        let rows = array(bytes, observation_type(self.spaces), &shape)?;

        static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let objects = EMPTY.import(self.py, "numpy", "empty")?.call1((self.steps.len(), "O"))?;
        for (index, row) in self.ended.iter().zip(rows.try_iter()?) {
            objects.set_item(index, row?)?;
        }
        Ok(objects)
    }

    /// An array with a word for each game that ended. Python's strings would slow the step.
    fn words(&self, letters: usize, word: impl Fn(&Step) -> &'a str) -> PyResult<Array<'py>> {
        let bytes = self.rows_of_ended(letters * size_of::<char>(), |step, row| {
            for (place, letter) in row.as_chunks_mut().0.iter_mut().zip(word(step).chars()) {
                *place = u32::from(letter).to_ne_bytes();
            }
        })?;
        array(bytes, &format!("U{letters}"), &[self.steps.len()])
    }

    /// An array with a number for each environment.
    fn of_all<const SIZE: usize>(
        &self,
        dtype: &str,
        number: impl Fn(&Step) -> [u8; SIZE],
    ) -> PyResult<Array<'py>> {
        array_of(self.py, dtype, &[self.steps.len()], self.steps.iter().map(number))
    }

    /// An array with a number for each game that ended, and otherwise 0.
    fn of_ended<const SIZE: usize>(
        &self,
        dtype: &str,
        number: impl Fn(&Step) -> [u8; SIZE],
    ) -> PyResult<Array<'py>> {
        let bytes = self.rows_of_ended(SIZE, |step, row| row.copy_from_slice(&number(step)))?;
        array(bytes, dtype, &[self.steps.len()])
    }

    fn rows_of_ended(
        &self,
        size: usize,
        write: impl Fn(&Step, &mut [u8]),
    ) -> PyResult<Bound<'py, PyByteArray>> {
        PyByteArray::new_with(self.py, self.steps.len() * size, |bytes| {
            for &index in &self.ended {
                write(&self.steps[index], &mut bytes[index * size..][..size]);
            }
            Ok(())
        })
    }
}
