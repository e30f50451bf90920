//! The table that a task gives, such as a comparison or a gradebook.

use arena::Error;
use arena_lab::table::{Dialect, Report, Wording};
use arena_report::export;
use arena_report::output::check_report_headings;
use arena_report::pages::Page;
use pyo3::prelude::*;

use super::keywords::{self, exception};
use super::options::{OutputOptions, RowOptions};
use super::rows::Rows;
use super::run_quietly;

type MakePage = dyn Fn(&Wording) -> Result<Page, Error> + Send + Sync;

/// What `arena.Table` wraps.
#[pyclass(frozen, module = "arena._arena")]
pub struct Table {
    report: Report<'static>,
    /// Makes the same as a page, with its charts or its player, if the task has one.
    make_page: Option<Box<MakePage>>,
}

impl Table {
    pub fn new(mut report: Report<'static>) -> Self {
        for section in &mut report.sections {
            for note in section.notes.iter_mut().chain(&mut section.advice) {
                *note = keywords::in_note(note);
            }
        }
        Self { report, make_page: None }
    }

    /// The page is made when it is asked for, as only then its wording is known.
    pub fn with_page(
        self,
        make_page: impl Fn(&Wording) -> Result<Page, Error> + Send + Sync + 'static,
    ) -> Self {
        Self { make_page: Some(Box::new(make_page)), ..self }
    }
}

#[pymethods]
impl Table {
    fn rows(&self) -> PyResult<Rows> {
        let table = self.report.data.clone();
        Rows::spawn(move |sender, _| sender.send_table(&table))
    }

    fn text(&self) -> PyResult<String> {
        let mut text = Vec::new();
        export::TEXT
            .write_report(&self.report, Dialect::default(), &mut text)
            .map_err(exception)?;
        Ok(String::from_utf8(text)?)
    }

    fn html(&self) -> PyResult<String> {
        export::html_fragment(&self.report).map_err(exception)
    }

    fn page(&self, py: Python<'_>) -> PyResult<Option<String>> {
        let Some(make_page) = &self.make_page else { return Ok(None) };
        let page = run_quietly(py, |_| make_page(&Wording::default()))?;
        Ok(Some(page.html().to_owned()))
    }

    /// Of `rows`, only the wording counts.
    fn write(&self, py: Python<'_>, output: &OutputOptions, rows: &RowOptions) -> PyResult<()> {
        let options = output.worded(rows);
        run_quietly(py, |cancel| {
            check_report_headings(&self.report, &options.wording)?;
            let Some(make_page) = &self.make_page else {
                return options.open_for_table()?.cancel_on(cancel).write_report(&self.report);
            };
            let output = options.open_for_table_or_page()?.cancel_on(cancel);
            output.write_report_or_page(&self.report, make_page)
        })
    }
}
