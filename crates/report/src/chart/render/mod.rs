//! Drawing a chart.

mod axis;
mod curves;
mod overlap;
mod plot;
mod points;
mod primitives;

use std::io::Write;

use arena_core::model::Error;
use itertools::Itertools;
use primitives::MARGIN;

use super::Chart;
use crate::draw::{Drawing, PictureFormat};

/// At this width the type suits the text width of a paper.
const FILE_WIDTH: f64 = 640.0;

/// Writes charts as one picture.
pub fn write(charts: &[Chart], format: PictureFormat, out: &mut dyn Write) -> Result<(), Error> {
    let mut names = charts.iter().flat_map(|chart| [&chart.title, &chart.figure]);
    drawing(charts).write(format, names.find(|name| !name.is_empty()).map_or("", |name| name), out)
}

/// Charts one below the other, each under its title and over its caption and notes.
pub fn drawing(charts: &[Chart]) -> Drawing {
    let mut drawing = Drawing::new(FILE_WIDTH, MARGIN);
    let mut last_title = "";
    for chart in charts {
        if chart.title != last_title {
            primitives::title(&chart.title, &mut drawing);
            last_title = &chart.title;
        }
        match &chart.sweep {
            Some(sweep) => curves::draw(chart, sweep, &sweep.panels, &mut drawing),
            None => points::draw(chart, &mut drawing),
        }
        let caption = (!chart.caption.is_empty()).then(|| format!("{}.", chart.caption));
        primitives::small_print(&caption.iter().chain(&chart.notes).join(" "), &mut drawing);
    }
    drawing
}

impl Chart {
    /// Each panel as an SVG picture of its own, so that a page can arrange them to fit.
    pub fn pictures(&self, width: f64) -> Vec<String> {
        let picture = |draw: &dyn Fn(&mut Drawing)| {
            let mut drawing = Drawing::new(width, MARGIN);
            draw(&mut drawing);
            drawing.height += MARGIN;
            drawing.to_svg(&self.figure)
        };
        let Some(sweep) = &self.sweep else {
            return vec![picture(&|drawing| points::draw(self, drawing))];
        };

        let panels = sweep.panels.chunks(1);
        panels.map(|panel| picture(&|drawing| curves::draw(self, sweep, panel, drawing))).collect()
    }
}
