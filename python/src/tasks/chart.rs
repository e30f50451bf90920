//! The main chart of a run.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use arena::Error;
use arena_lab::analysis::RowOptions;
use arena_lab::store::Results;
use arena_report::draw::PictureFormat;
use arena_report::export::SVG;
use arena_report::{chart, output};
use pyo3::prelude::*;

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
        cancel: &Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        let runs = [results.cancellable(cancel)];
        output::check_report(&runs, options, &SVG)?;
        let charts = chart::main_charts(&runs, options)?;

        let mut svg = Vec::new();
        chart::write(&charts, PictureFormat::Svg, &mut svg)?;
        let text = charts.iter().map(ToString::to_string).collect();
        Ok(Self { svg: String::from_utf8_lossy(&svg).into_owned(), text })
    }
}
