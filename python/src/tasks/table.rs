//! The table that a task gives, such as a comparison or a gradebook.

use arena::Error;
use arena_lab::table::{Dialect, Report};
use arena_report::export;
use arena_report::output::check_report_headings;
use arena_report::pages::Page;
use pyo3::prelude::*;

use super::keywords::{self, exception};
use super::options::{OutputOptions, RowOptions};
use super::rows::Rows;
use super::run_quietly;

const PAGE_IS_MADE: &str = "this page is already made, so `title`, `headings` and `notes` cannot \
                            change it; write a table, or use the command's flags";

/// What `arena.Table` wraps.
#[pyclass(frozen, module = "arena._arena")]
pub struct Table {
    report: Report<'static>,
    /// The same as a page, with its charts or its player, if the task has one.
    page: Option<Page>,
}

impl Table {
    pub fn new(mut report: Report<'static>, page: Option<Page>) -> Self {
        for section in &mut report.sections {
            for note in section.notes.iter_mut().chain(&mut section.advice) {
                *note = keywords::in_note(note);
            }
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

    /// Of `rows`, only the wording counts.
    fn write(&self, py: Python<'_>, output: &OutputOptions, rows: &RowOptions) -> PyResult<()> {
        let options = output.worded(rows);
        run_quietly(py, |cancel| {
            check_report_headings(&self.report, &options.wording)?;
            let Some(page) = &self.page else {
                return options.open_for_table()?.cancel_on(cancel).write_report(&self.report);
            };
            let output = options.open_for_table_or_page()?.cancel_on(cancel);
            output.write_report_or_page(&self.report, |wording| {
                if wording.is_empty() {
                    Ok(page)
                } else {
                    Err(Error::Usage(PAGE_IS_MADE.to_owned()))
                }
            })
        })
    }
}
