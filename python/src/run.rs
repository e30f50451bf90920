//! Playing a spec, and reading what came of it.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use arena::stepwise::Decision;
use arena::{Catalogue, Experiment, Listener};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict};

use crate::convert::{array, array_of, exception, to_settings, to_spec, whole};
use crate::interrupt::{interruptible, interruptible_with};
use crate::{AgentType, CATALOGUE, catalogue_with};

/// What `arena.Results` wraps.
#[pyclass(frozen, module = "arena._arena")]
pub struct Run {
    run: arena::Run,
    catalogue: Catalogue,
}

#[derive(FromPyObject)]
enum Spec<'py> {
    Keys(Bound<'py, PyDict>),
    File(PathBuf),
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Options {
    threads: i128,
    out: Option<PathBuf>,
    resume: bool,
    cost: bool,
}

#[pymethods]
impl Run {
    /// Tells `console` the news on this thread, by its `say` and `progress`.
    #[staticmethod]
    fn play(
        spec: Spec<'_>,
        changes: &Bound<'_, PyDict>,
        agents: Vec<AgentType>,
        options: Options,
        console: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        let Options { threads, out, resume, cost } = options;
        let changes = to_settings(changes)?;
        let threads = whole("threads", threads)?;
        let (text, file) = match spec {
            Spec::Keys(keys) => (to_spec(&keys)?, None),
            Spec::File(file) => (String::new(), Some(file)),
        };

        let catalogue = catalogue_with(agents);
        let mailbox = Mailbox::default();
        let played = interruptible_with(
            console.py(),
            || mailbox.deliver(console),
            |cancel| {
                let mut listener = &mailbox;
                let mut experiment = match file {
                    Some(file) => Experiment::from_file(&catalogue, file),
                    None => Experiment::from_text(&catalogue, text),
                };
                if let Some(folder) = out {
                    experiment = experiment.save_to(folder);
                }
                let experiment = changes.into_iter().fold(experiment, Experiment::set);
                experiment
                    .threads(threads)
                    .resume(resume)
                    .cost(cost)
                    .keep_games(true)
                    .cancel_on(cancel)
                    .listener(&mut listener)
                    .run()
            },
        );

        mailbox.deliver(console)?;
        Ok(Self { run: played?.map_err(exception)?, catalogue })
    }

    #[staticmethod]
    fn load(py: Python<'_>, folder: PathBuf) -> PyResult<Self> {
        let run = py.detach(|| arena::Run::load(folder)).map_err(exception)?;
        Ok(Self { run, catalogue: CATALOGUE.clone() })
    }

    fn check(&self) -> PyResult<()> {
        self.run.check().map_err(exception)
    }

    /// Does what `arena report` or `arena replay` would with these flags.
    fn export(&self, py: Python<'_>, command: &str, flags: Vec<String>) -> PyResult<()> {
        let export = |_: &_| arena::cli::export(&self.catalogue, &self.run, command, &flags);
        interruptible(py, export)?.map_err(exception)
    }

    fn arrays<'py>(
        &self,
        py: Python<'py>,
        cell: Option<i128>,
        masks: bool,
    ) -> PyResult<Bound<'py, PyDict>> {
        let cell = cell.map(|cell| whole("cell", cell)).transpose()?;
        let collect = |cancel: &_| self.run.data_set(&self.catalogue, cell, masks, cancel);
        let set = interruptible(py, collect)?.map_err(exception)?;

        let arrays = PyDict::new(py);
        let count = set.decisions.len();
        let decisions = set.decisions.iter();
        let shape = [&[count], &set.spaces.shape[..]].concat();
        arrays.set_item("observation", array(copied(py, set.observations)?, "uint8", &shape)?)?;
        if masks {
            arrays.set_item(
                "action_mask",
                array(copied(py, set.masks)?, "int8", &[count, set.spaces.actions])?,
            )?;
        }

        let column = |key, value: fn(&Decision) -> i64| {
            let values = decisions.clone().map(|decision| value(decision).to_ne_bytes());
            arrays.set_item(key, array_of(py, "int64", &[count], values)?)
        };
        column("action", |decision| decision.action as i64)?;
        column("cell", |decision| decision.cell as i64)?;
        column("run", |decision| decision.run as i64)?;
        column("step", |decision| decision.step as i64)?;
        column("seat", |decision| decision.seat as i64)?;
        column("outcome", |decision| decision.outcome.into())?;

        let scores = decisions.map(|decision| decision.score.to_ne_bytes());
        arrays.set_item("score", array_of(py, "float64", &[count], scores)?)?;
        Ok(arrays)
    }
}

/// Unlike `PyByteArray::new`, it raises MemoryError.
fn copied(py: Python<'_>, bytes: Vec<u8>) -> PyResult<Bound<'_, PyByteArray>> {
    PyByteArray::new_with(py, bytes.len(), |copy| {
        copy.copy_from_slice(&bytes);
        Ok(())
    })
}

/// Carries a run's news from its thread to Python's.
#[derive(Default)]
struct Mailbox(Mutex<News>);

#[derive(Default)]
struct News {
    messages: Vec<(&'static str, String)>,
    progress: Option<(u64, u64, String)>,
}

impl Mailbox {
    fn news(&self) -> MutexGuard<'_, News> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn deliver(&self, console: &Bound<'_, PyAny>) -> PyResult<()> {
        let News { messages, progress } = std::mem::take(&mut *self.news());
        for message in messages {
            console.call_method1("say", message)?;
        }
        progress.map_or(Ok(()), |progress| console.call_method1("progress", progress).map(drop))
    }
}

impl Listener for &Mailbox {
    fn note(&mut self, note: &str) {
        self.news().messages.push(("note", note.to_owned()));
    }

    fn warn(&mut self, warning: &str) {
        self.news().messages.push(("warning", warning.to_owned()));
    }

    fn progress(&mut self, done: u64, total: u64, task: &str) {
        self.news().progress = Some((done, total, task.to_owned()));
    }
}
