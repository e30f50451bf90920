//! Playing a spec, and reading what came of it.

use std::path::PathBuf;
use std::sync::Arc;

use arena::stepwise::Decision;
use arena::tasks::{self, GameUse, SpecOptions};
use arena::{Catalogue, Error};
use arena_lab::store::Results;
use arena_lab::table::Report;
use arena_report::pages::{comparison_page, review_page};
use arena_report::{export, output};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::chart::Chart;
use super::keywords::exception;
use super::options::{
    Cell, CompareOptions, OutputOptions, ReplayOptions, ReviewOptions, RowOptions,
};
use super::replay::Replay;
use super::rows::Rows;
use super::spec::{PlayOptions, Spec};
use super::table::Table;
use super::{run_quietly, run_task};
use crate::arrays;
use crate::convert::whole;
use crate::{CATALOGUE, UserCode, catalogue_with};

/// What `arena.Results` wraps.
#[pyclass(frozen, module = "arena._arena")]
pub struct Run {
    /// Shared with the threads that walk its rows.
    run: Arc<arena::Run>,
    catalogue: Catalogue,
}

impl Run {
    pub fn new(run: arena::Run, catalogue: Catalogue) -> Self {
        Self { run: Arc::new(run), catalogue }
    }

    fn check_cost(&self, options: &RowOptions) -> PyResult<()> {
        if options.needs_cost && !self.run.results.plan.cost {
            let message =
                "the run was played without `cost`; to measure it, play it with cost=True";
            return Err(PyValueError::new_err(message));
        }
        Ok(())
    }
}

#[pymethods]
impl Run {
    #[staticmethod]
    fn play(
        spec: Spec<'_>,
        agents: Vec<UserCode>,
        options: PlayOptions<'_>,
        cost: bool,
        console: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        let source = spec.source()?;
        let spec_options = SpecOptions { cost, ..options.spec_options()? };
        let run_options = tasks::RunOptions {
            save_to: options.save_to(),
            resume: options.resume,
            game_use: GameUse::Sum,
            ..tasks::RunOptions::default()
        };

        let catalogue = catalogue_with(agents);
        let run = run_task(&catalogue, options.threads()?, console, |context, _| {
            let specs = tasks::plan(&[source], &spec_options, context)?;
            Ok(tasks::run(&specs, &run_options, context)?.into_first())
        })?;
        Ok(Self::new(run, catalogue))
    }

    #[staticmethod]
    fn load(py: Python<'_>, folder: PathBuf) -> PyResult<Self> {
        let results = run_quietly(py, |cancel| Results::load_until(&folder, cancel))?;
        Ok(Self::new(arena::Run { results, failure: None }, CATALOGUE.clone()))
    }

    /// Its games as bytes, and what ended it early.
    fn snapshot(&self, py: Python<'_>) -> PyResult<(Vec<u8>, Option<String>)> {
        let bytes = run_quietly(py, |_| self.run.results.to_snapshot())?;
        Ok((bytes, self.run.failure.as_ref().map(Error::to_string)))
    }

    #[staticmethod]
    fn from_snapshot(py: Python<'_>, bytes: &[u8], failure: Option<String>) -> PyResult<Self> {
        let results = run_quietly(py, |cancel| Results::from_snapshot(bytes, cancel))?;
        let failure = failure.map(Error::Failed);
        Ok(Self::new(arena::Run { results, failure }, CATALOGUE.clone()))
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
            let runs = [run.results.cancellable(cancel)];
            output::check_report(&runs, &rows, &export::JSONL)?;
            sender.send_table(&output::report_on_runs(&runs, &rows, &catalogue, 0, cancel)?.data)
        })
    }

    /// The summary that the options ask for.
    fn table(&self, py: Python<'_>, options: &RowOptions) -> PyResult<Table> {
        self.check_cost(options)?;
        if options.rows.per_game || options.rows.per_move {
            let message = "a table sums the games up; `games()` and `moves()` list them";
            return Err(PyValueError::new_err(message));
        }
        run_quietly(py, |cancel| {
            let runs = [self.run.results.cancellable(cancel).worded(&options.wording)];
            output::check_report(&runs, &options.rows, &export::TEXT)?;
            output::check_headings(&runs, &options.rows, &options.wording)?;
            Ok(Table::new(Report::of_summaries(&runs, &options.rows)?))
        })
    }

    fn plot(&self, py: Python<'_>, options: &RowOptions, font: Option<PathBuf>) -> PyResult<Chart> {
        self.check_cost(options)?;
        run_quietly(py, |cancel| Chart::new(&self.run.results, options, font.as_deref(), cancel))
    }

    fn write(
        &self,
        output: &OutputOptions,
        options: &RowOptions,
        console: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        self.check_cost(options)?;
        run_task(&self.catalogue, 0, console, |context, cancel| {
            let runs = [self.run.results.cancellable(cancel)];
            let output = output.worded(options).open_for_runs(&runs, &options.rows)?;
            output.cancel_on(cancel).write_runs(&runs, &options.rows, context)
        })
    }

    /// Compares its cells with each other, or with those of a `later` run.
    fn compare(
        &self,
        later: Option<&Self>,
        options: CompareOptions,
        rows: &RowOptions,
        console: &Bound<'_, PyAny>,
    ) -> PyResult<Table> {
        let options = options.for_task(rows)?;
        run_task(&self.catalogue, 0, console, |context, cancel| {
            let both = std::iter::once(self).chain(later);
            let runs: Vec<_> = both.map(|own| own.run.results.cancellable(cancel)).collect();
            let compared = tasks::compare(&runs, &options, context)?;
            output::check_report_headings(&compared.report, &rows.wording)?;
            compared.check()?;

            let wording = rows.wording.clone();
            let table = Table::new(compared.report.clone().worded(&wording));
            Ok(table.with_page(move |later| {
                comparison_page(&compared, &runs, &wording.overridden_by(later))
            }))
        })
    }

    /// `agents` are those that the options name.
    fn review(
        &self,
        agents: Vec<UserCode>,
        options: ReviewOptions<'_>,
        threads: i128,
        console: &Bound<'_, PyAny>,
    ) -> PyResult<Table> {
        let options = options.for_task()?;
        run_task(&catalogue_with(agents), whole("threads", threads)?, console, |context, cancel| {
            let results = self.run.results.cancellable(cancel);
            let review = tasks::review(&results, &options, context)?.into_owned();
            let catalogue = context.catalogue.clone();
            let table = Table::new(review.report());
            Ok(table.with_page(move |wording| review_page(&review, &catalogue, wording)))
        })
    }

    fn replay(&self, options: &ReplayOptions, console: &Bound<'_, PyAny>) -> PyResult<Replay> {
        let game = run_task(&self.catalogue, 0, console, |context, _| {
            tasks::replay(&self.run.results, &options.task, context)
        })?;
        Ok(Replay::new(game, options))
    }

    fn arrays<'py>(
        &self,
        py: Python<'py>,
        cell: Option<Cell>,
        masks: bool,
    ) -> PyResult<Bound<'py, PyDict>> {
        let choice = cell.map(|cell| cell.choice("cell")).transpose()?;
        let set = run_quietly(py, |cancel| {
            let cell = choice.map(|choice| self.run.results.plan.find_cell(&choice)).transpose()?;
            self.run.data_set(&self.catalogue, cell, masks, cancel)
        })?;

        let dict = PyDict::new(py);
        let batch = [set.decisions.len()];
        let observations = arrays::observations(py, &set.spaces, &batch, set.observations);
        dict.set_item("observation", observations)?;
        if masks {
            dict.set_item("action_mask", arrays::masks(py, &set.spaces, &batch, set.masks))?;
        }

        let column = |key, value: fn(&Decision) -> i64| {
            dict.set_item(key, arrays::vector(py, set.decisions.iter().map(value).collect()))
        };
        column("action", |decision| decision.action as i64)?;
        column("cell", |decision| decision.cell as i64)?;
        column("run", |decision| decision.run as i64)?;
        column("step", |decision| decision.step as i64)?;
        column("seat", |decision| decision.seat as i64)?;
        column("outcome", |decision| decision.outcome.into())?;

        let scores = set.decisions.iter().map(|decision| decision.score);
        dict.set_item("score", arrays::vector(py, scores.collect()))?;
        Ok(dict)
    }
}
