//! `arena.grade`.

use std::path::PathBuf;

use arena::tasks::{self, GradeOptions};
use arena_lab::analysis::tables::gradebook::gradebook;
use arena_report::output::StudentPages;
use pyo3::prelude::*;

use super::run_task;
use super::spec::{PlayOptions, Spec};
use super::table::Table;
use crate::{AgentType, catalogue_with};

/// The gradebook. `pages` is a folder that gets a page for each agent.
#[pyfunction]
pub fn grade(
    specs: Vec<Spec<'_>>,
    agents: Vec<AgentType>,
    options: PlayOptions<'_>,
    pages: Option<PathBuf>,
    console: &Bound<'_, PyAny>,
) -> PyResult<Table> {
    let sources = specs.into_iter().map(Spec::source).collect::<PyResult<Vec<_>>>()?;
    let changes = options.spec_options()?;
    let grade_options = GradeOptions { folder: options.out.clone(), resume: options.resume };

    run_task(&catalogue_with(agents), options.threads()?, console, |context, _| {
        let specs = tasks::plan(&sources, &changes, context)?;
        let pages = pages.as_deref().map(StudentPages::open).transpose()?;
        let graded = tasks::grade(&specs, &grade_options, context)?;
        let book = graded.gradebook()?;
        if let Some(pages) = pages {
            pages.write(&book, context)?;
        }
        Ok(Table::new(gradebook(&book), None))
    })
}
