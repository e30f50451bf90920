//! Playing a spec, and reading what came of it.

use std::path::PathBuf;
use std::sync::Arc;

use arena::stepwise::Decision;
use arena::tasks::{self, GameUse, SaveTo, SpecOptions, SpecSource};
use arena::{Catalogue, Error};
use arena_lab::analysis;
use arena_lab::spec::Override;
use arena_lab::store::Results;
use arena_lab::table::{Dialect, Report};
use arena_report::{export, output};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict};

use super::options::{OutputOptions, ReplayOptions, RowOptions};
use super::replay::Replay;
use super::rows::Rows;
use super::run_task;
use crate::convert::{array, array_of, exception, to_settings, to_spec, whole};
use crate::interrupt::interruptible;
use crate::{AgentType, CATALOGUE, catalogue_with};

/// What `arena.Results` wraps.
#[pyclass(frozen, module = "arena._arena")]
pub struct Run {
    /// Shared with the threads that walk its rows.
    run: Arc<arena::Run>,
    catalogue: Catalogue,
}

#[derive(FromPyObject)]
enum Spec<'py> {
    Keys(Bound<'py, PyDict>),
    File(PathBuf),
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct RunOptions {
    threads: i128,
    out: Option<PathBuf>,
    resume: bool,
    cost: bool,
}

impl Run {
    fn runs(&self) -> &[Results] {
        std::slice::from_ref(&self.run.results)
    }

    fn check_cost(&self, options: &RowOptions) -> PyResult<()> {
        if options.needs_cost && !self.run.results.plan.cost {
            let message =
                "the run was played without `cost`; to measure it, play it with cost=True";
            return Err(PyValueError::new_err(message));
        }
        Ok(())
    }

    /// The plain summary, as `render` writes it.
    fn render_summary(
        &self,
        py: Python<'_>,
        render: impl FnOnce(&Report) -> Result<String, Error> + Send,
    ) -> PyResult<String> {
        let summary = |_: &_| render(&Report::new(self.runs(), &analysis::RowOptions::default())?);
        interruptible(py, summary)?.map_err(exception)
    }
}

#[pymethods]
impl Run {
    /// `changes` replace keys of the spec.
    #[staticmethod]
    fn play(
        spec: Spec<'_>,
        changes: &Bound<'_, PyDict>,
        agents: Vec<AgentType>,
        options: RunOptions,
        console: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        let source = match spec {
            Spec::Keys(keys) => SpecSource::Text(to_spec(&keys)?),
            Spec::File(path) => SpecSource::Path(path),
        };
        let mut spec_options = SpecOptions { cost: options.cost, ..SpecOptions::default() };
        for change in to_settings(changes)? {
            spec_options.overrides.push(Override::parse(&change).map_err(exception)?);
        }
        let run_options = tasks::RunOptions {
            save_to: options.out.map_or(SaveTo::Nowhere, SaveTo::Folder),
            resume: options.resume,
            game_use: GameUse::Sum,
            ..tasks::RunOptions::default()
        };

        let catalogue = catalogue_with(agents);
        let run = run_task(&catalogue, whole("threads", options.threads)?, console, |context| {
            let specs = tasks::plan(&[source], &spec_options, context)?;
            Ok(tasks::run(&specs, &run_options, context)?.into_first())
        })?;
        Ok(Self { run: Arc::new(run), catalogue })
    }

    #[staticmethod]
    fn load(py: Python<'_>, folder: PathBuf) -> PyResult<Self> {
        let run = py.detach(|| arena::Run::load(folder)).map_err(exception)?;
        Ok(Self { run: Arc::new(run), catalogue: CATALOGUE.clone() })
    }

    fn check(&self) -> PyResult<()> {
        self.run.check().map_err(exception)
    }

    fn rows(&self, options: &RowOptions) -> PyResult<Rows> {
        self.check_cost(options)?;
        let run = self.run.clone();
        let catalogue = self.catalogue.clone();
        let rows = options.rows.clone();
        Rows::spawn(move |sender, cancel| {
            let runs = std::slice::from_ref(&run.results);
            output::check_report(runs, &rows, &export::JSONL)?;
            sender.send_table(&output::report_on_runs(runs, &rows, &catalogue, 0, cancel)?.data)
        })
    }

    fn text(&self, py: Python<'_>) -> PyResult<String> {
        self.render_summary(py, |report| {
            let mut text = Vec::new();
            export::TEXT.write_report(report, Dialect::default(), &mut text)?;
            Ok(String::from_utf8_lossy(&text).into_owned())
        })
    }

    fn html(&self, py: Python<'_>) -> PyResult<String> {
        self.render_summary(py, export::html_fragment)
    }

    fn write(
        &self,
        output: &OutputOptions,
        options: &RowOptions,
        console: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        self.check_cost(options)?;
        run_task(&self.catalogue, 0, console, |context| {
            let output = output.0.open_for_runs(self.runs(), &options.rows)?;
            output.write_runs(self.runs(), &options.rows, context)
        })
    }

    fn replay(&self, options: &ReplayOptions, console: &Bound<'_, PyAny>) -> PyResult<Replay> {
        let game = run_task(&self.catalogue, 0, console, |context| {
            tasks::replay(&self.run.results, &options.task, context)
        })?;
        Ok(Replay::new(game, options))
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
        arrays.set_item(
            "observation",
            array(to_byte_array(py, set.observations)?, "uint8", &shape)?,
        )?;
        if masks {
            arrays.set_item(
                "action_mask",
                array(to_byte_array(py, set.masks)?, "int8", &[count, set.spaces.actions])?,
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
fn to_byte_array(py: Python<'_>, bytes: Vec<u8>) -> PyResult<Bound<'_, PyByteArray>> {
    PyByteArray::new_with(py, bytes.len(), |copy| {
        copy.copy_from_slice(&bytes);
        Ok(())
    })
}
