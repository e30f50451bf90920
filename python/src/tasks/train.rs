//! `arena.train`.

use std::path::PathBuf;

use arena::tasks::{self, TrainOptions};
use arena_report::output::Destination;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::keywords::exception;
use super::options::Cell;
use super::run_task;
use super::spec::{Spec, overrides};
use super::table::Table;
use crate::{UserCode, catalogue_with};

/// The text of the file that the agent plays from, and any table of what it has learned.
#[pyfunction]
pub fn train(
    spec: Spec<'_>,
    agents: Vec<UserCode>,
    cell: Option<Cell>,
    changes: &Bound<'_, PyDict>,
    out: Option<PathBuf>,
    console: &Bound<'_, PyAny>,
) -> PyResult<(String, Option<Table>)> {
    let source = spec.source()?;
    let cell = cell.map(|cell| cell.choice("cell")).transpose()?;
    let changes = overrides("agent.", changes)?;

    run_task(&catalogue_with(agents), 0, console, |context, _| {
        let options = TrainOptions::of_spec(context.catalogue, source, cell, &changes)?;
        let file = out.as_deref().map(Destination::file).transpose()?;
        let trained = tasks::train(&options, context)?;
        let text = trained.file().to_owned();
        if let Some(file) = file {
            file.write_text(&text)?;
        }
        Ok((text, trained.report().map(Table::new)))
    })
}

/// Writes such a text.
#[pyfunction]
pub fn write_policy(path: PathBuf, text: &str) -> PyResult<()> {
    Destination::file(&path).and_then(|file| file.write_text(text)).map_err(exception)
}
