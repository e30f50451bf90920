//! The main chart of a run.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use arena::Error;
use arena_lab::store::Results;
use arena_report::draw::{Fonts, PictureFormat};
use arena_report::export::SVG;
use arena_report::{chart, output};
use pyo3::prelude::*;

use super::options::RowOptions;

/// What `arena.Chart` wraps.
#[pyclass(frozen, get_all, module = "arena._arena")]
pub struct Chart {
    svg: String,
    /// Its points, a line each.
    text: String,
}

impl Chart {
    pub fn new(
        results: &Results,
        options: &RowOptions,
        font: Option<&Path>,
        cancel: &Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        let RowOptions { rows, wording, .. } = options;
        let runs = [results.cancellable(cancel).worded(wording)];
        output::check_report(&runs, rows, &SVG)?;
        output::check_headings(&runs, rows, wording)?;
        let charts = chart::main_charts(&runs, rows)?;

        let mut svg = Vec::new();
        Fonts::with_file(font)?.apply(|| chart::write(&charts, PictureFormat::Svg, &mut svg))?;
        let text = charts.iter().map(ToString::to_string).collect();
        Ok(Self { svg: String::from_utf8_lossy(&svg).into_owned(), text })
    }
}
