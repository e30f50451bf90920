//! `arena.grade`.

use std::path::PathBuf;

use arena::CS188_ADAPTER;
use arena::tasks::{Assignment, CourseOptions, GradeOptions};
use arena_lab::analysis::tables::gradebook::gradebook;
use arena_report::output::StudentPages;
use pyo3::prelude::*;

use super::keywords::exception;
use super::run_task;
use super::spec::{PlayOptions, Spec};
use super::table::Table;
use crate::{UserCode, catalogue_with};

/// `ClassOptions` of `_grade.py`.
#[derive(FromPyObject)]
pub struct ClassOptions {
    submissions: Option<PathBuf>,
    timeout: Option<f64>,
    due: Option<String>,
    /// A folder that gets a page for each student.
    pages: Option<PathBuf>,
}

/// The gradebook.
#[pyfunction]
pub fn grade(
    specs: Vec<Spec<'_>>,
    agents: Vec<UserCode>,
    options: PlayOptions<'_>,
    of_class: ClassOptions,
    console: &Bound<'_, PyAny>,
) -> PyResult<Table> {
    let sources = specs.into_iter().map(Spec::source).collect::<PyResult<Vec<_>>>()?;
    let changes = options.spec_options()?;
    let ClassOptions { submissions, timeout, due, pages } = of_class;
    let due = due.map(|text| text.parse()).transpose().map_err(exception)?;
    let grade_options = GradeOptions { folder: options.out.clone(), resume: options.resume, due };
    let shows_strength = pages.is_some();
    let course = CourseOptions { submissions, timeout, shows_strength, adapter: CS188_ADAPTER };

    run_task(&catalogue_with(agents), options.threads()?, console, |context, _| {
        let assignment = Assignment::plan(&sources, &changes, course, context)?;
        let pages = pages.as_deref().map(StudentPages::open).transpose()?;
        let graded = assignment.grade(&grade_options, context)?;
        let book = graded.gradebook()?;
        if let Some(pages) = pages {
            pages.write(&book, context)?;
        }
        Ok(Table::new(gradebook(&book)))
    })
}
