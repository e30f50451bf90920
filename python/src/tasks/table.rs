//! The table that a task gives, such as a comparison or a gradebook.

use arena_lab::table::{Dialect, Report};
use arena_report::export;
use arena_report::pages::Page;
use pyo3::prelude::*;

use super::keywords::{self, exception};
use super::options::OutputOptions;
use super::rows::Rows;
use super::run_quietly;

/// What `arena.Table` wraps.
#[pyclass(frozen, module = "arena._arena")]
pub struct Table {
    report: Report<'static>,
    /// The same as a page, with its charts or its player, if the task has one.
    page: Option<Page>,
}

impl Table {
    pub fn new(mut report: Report<'static>, page: Option<Page>) -> Self {
        for note in report.sections.iter_mut().flat_map(|section| &mut section.notes) {
            *note = keywords::in_note(note);
        }
        Self { report, page }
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

    fn page(&self) -> Option<&str> {
        self.page.as_ref().map(Page::html)
    }

    fn write(&self, py: Python<'_>, options: &OutputOptions) -> PyResult<()> {
        run_quietly(py, |cancel| {
            let Some(page) = &self.page else {
                return options.0.open_for_table()?.cancel_on(cancel).write_report(&self.report);
            };
            let output = options.0.open_for_table_or_page()?.cancel_on(cancel);
            if output.format.is_page() {
                output.write_page(page)
            } else {
                output.write_report(&self.report)
            }
        })
    }
}
