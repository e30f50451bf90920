//! A step in the form of Gymnasium's `SyncVectorEnv`.

use arena::model::Scoring;
use arena::stepwise::{Autoreset, Environments, Spaces, Step};
use numpy::Element;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::Buffers;
use crate::arrays::{self, Array};

/// The observations, the rewards, `terminated`, `truncated` and the info.
pub fn report<'py>(
    py: Python<'py>,
    environments: &Environments,
    scoring: &Scoring,
    buffers: Buffers,
) -> PyResult<Bound<'py, PyTuple>> {
    let steps = environments.steps();
    let spaces = environments.spaces();
    let autoreset = environments.autoreset();
    let report = Report { py, steps, ended: ended(steps), spaces, autoreset, scoring };

    let masks = arrays::masks(py, spaces, &[steps.len()], buffers.masks);
    let batch = (
        arrays::observations(py, spaces, &[steps.len()], buffers.observations),
        report.of_all(|step| step.reward),
        report.of_ended(|step| step.terminated),
        report.of_ended(|step| step.truncated),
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
    fn info(&self, masks: Array<'py>) -> PyResult<Bound<'py, PyDict>> {
        let dict = PyDict::new(self.py);
        let info = Info { dict: &dict, mask: &self.of_all(|_| true) };
        set!(info, "action_mask", masks);
        set!(info, "run", self.of_all(|step| step.run as i64));
        set!(info, "seat", self.of_all(|step| step.seat as i64));
        self.add_consequences(&info)?;

        if !self.ended.is_empty() {
            let info = Info { dict: &dict, mask: &self.of_ended(|_| true) };
            if self.autoreset == Autoreset::SameStep {
                set!(info, "final_obs", self.final_observations());
                set!(info, "final_info", self.final_info(info.mask)?);
            } else {
                self.add_results(&info)?;
            }
        }
        Ok(dict)
    }

    /// What a single environment's info has at the end of its game.
    fn final_info(&self, has_ended: &Array<'py>) -> PyResult<Bound<'py, PyDict>> {
        let no_actions = vec![0; self.steps.len() * self.spaces.actions];
        let dict = PyDict::new(self.py);
        let info = Info { dict: &dict, mask: has_ended };
        set!(
            info,
            "action_mask",
            arrays::masks(self.py, self.spaces, &[self.steps.len()], no_actions)
        );
        set!(info, "run", self.of_ended(|step| step.replaced.run as i64));
        set!(info, "seat", self.of_ended(|step| step.replaced.seat as i64));
        self.add_consequences(&info)?;
        self.add_results(&info)?;
        Ok(dict)
    }

    /// Adds `illegal` and, in a match, every seat's `rewards`.
    fn add_consequences(&self, info: &Info<'_, 'py>) -> PyResult<()> {
        set!(*info, "illegal", self.of_ended(|step| step.illegal));
        if self.spaces.seats > 1 {
            let shape = [self.steps.len(), self.spaces.seats];
            let rewards =
                self.rows_of_ended(self.spaces.seats, |step| step.rewards.iter().copied());
            set!(*info, "rewards", arrays::shaped(self.py, &shape, rewards));
        }
        Ok(())
    }

    /// Adds the `outcome`, `ending`, `score` and `steps` of the tables.
    fn add_results(&self, info: &Info<'_, 'py>) -> PyResult<()> {
        let scoring = self.scoring;
        let longest_ending = scoring.endings.iter().map(String::len).max().unwrap_or_default();
        let ending = |step: &Step| scoring.ending_name(step.outcome.ending);
        set!(*info, "outcome", self.words("draw".len(), |step| scoring.verdict(step.outcome))?);
        set!(*info, "ending", self.words(longest_ending, ending)?);
        set!(*info, "score", self.of_ended(|step| scoring.score(step.outcome)));
        set!(*info, "steps", self.of_ended(|step| i64::from(step.outcome.steps)));
        Ok(())
    }

    /// An array of objects: an observation for each game that ended, and otherwise `None`.
    fn final_observations(&self) -> Array<'py> {
        let mut objects: Vec<_> = self.steps.iter().map(|_| self.py.None()).collect();
        for &index in &self.ended {
            let bytes = self.steps[index].replaced.observation.clone();
            objects[index] = arrays::observations(self.py, self.spaces, &[], bytes).unbind();
        }
        arrays::vector(self.py, objects)
    }

    /// An array with a word for each game that ended. Python's strings would slow the step.
    fn words(&self, letters: usize, word: impl Fn(&Step) -> &'a str) -> PyResult<Array<'py>> {
        let code_points = self.rows_of_ended(letters, |step| word(step).chars().map(u32::from));
        let view = intern!(self.py, "view");
        arrays::vector(self.py, code_points).call_method1(view, (format!("U{letters}"),))
    }

    /// An array with a value for each environment.
    fn of_all<T: Element>(&self, value: impl Fn(&Step) -> T) -> Array<'py> {
        arrays::vector(self.py, self.steps.iter().map(value).collect())
    }

    /// An array with a value for each game that ended, and otherwise 0.
    fn of_ended<T: Element + Copy + Default>(&self, value: impl Fn(&Step) -> T) -> Array<'py> {
        arrays::vector(self.py, self.rows_of_ended(1, |step| [value(step)]))
    }

    /// A row of this `length` for each environment. Zeros fill what no ended game does.
    fn rows_of_ended<T: Copy + Default, Row: IntoIterator<Item = T>>(
        &self,
        length: usize,
        row: impl Fn(&'a Step) -> Row,
    ) -> Vec<T> {
        let mut rows = vec![T::default(); self.steps.len() * length];
        for &index in &self.ended {
            let places = &mut rows[index * length..][..length];
            for (place, value) in places.iter_mut().zip(row(&self.steps[index])) {
                *place = value;
            }
        }
        rows
    }
}
