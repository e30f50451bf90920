//! Drawing a chart.

mod curves;
mod marks;
mod overlap;
mod points;

use std::io::{self, Write};

use itertools::Itertools;
use marks::MARGIN;

use super::Chart;
use crate::draw::{Drawing, FileKind, svg};

/// At this width the lettering suits the text width of a paper.
const FILE_WIDTH: f64 = 640.0;

/// Writes charts one below the other, each over its caption and notes.
pub fn write(charts: &[Chart], kind: FileKind, out: &mut dyn Write) -> io::Result<()> {
    let mut drawing = Drawing::new(FILE_WIDTH, MARGIN);
    for chart in charts {
        match &chart.sweep {
            Some(sweep) => curves::draw(chart, sweep, &sweep.panels, &mut drawing),
            None => points::draw(chart, &mut drawing),
        }
        let caption = (!chart.caption.is_empty()).then(|| format!("{}.", chart.caption));
        marks::remark(&caption.iter().chain(&chart.notes).join(" "), &mut drawing);
    }

    kind.write(&drawing, charts.first().map_or("", |chart| &chart.figure), out)
}

impl Chart {
    /// Each panel as an SVG picture of its own, so that a page can arrange them to fit.
    pub fn pictures(&self, width: f64) -> Vec<String> {
        let picture = |draw: &dyn Fn(&mut Drawing)| {
            let mut drawing = Drawing::new(width, MARGIN);
            draw(&mut drawing);
            drawing.height += MARGIN;
            svg::text(&drawing, &self.figure)
        };
        let Some(sweep) = &self.sweep else {
            return vec![picture(&|drawing| points::draw(self, drawing))];
        };

        let panels = sweep.panels.chunks(1);
        panels.map(|panel| picture(&|drawing| curves::draw(self, sweep, panel, drawing))).collect()
    }
}
