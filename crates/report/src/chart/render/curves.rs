//! Curves over a swept number: their legend, and panels that share their axes.

use super::overlap::Overlap;
use super::plot::{LINE_WIDTH, Plot};
use super::primitives::{self, CENTRED, LINE_HEIGHT, MARGIN, PLAIN, Pen};
use crate::chart::Chart;
use crate::chart::sweep::{Panel, Sweep};
use crate::draw::{Drawing, Path, TextStyle};

const MIN_PANEL_WIDTH: f64 = 300.0;
/// The room for a series' line in the legend.
const SAMPLE_WIDTH: f64 = 28.0;

pub(super) fn draw(chart: &Chart, sweep: &Sweep, panels: &[Panel], drawing: &mut Drawing) {
    draw_legend(sweep, panels, drawing);
    let columns = panels.len().min((drawing.width / MIN_PANEL_WIDTH) as usize).max(1);
    let width = drawing.width / columns as f64;
    let height = (width / 2.0).clamp(210.0, 290.0);
    let axis_title = primitives::wrapped(&chart.axis_title(), PLAIN, height);
    let tick_widths = chart.scale.ticks.iter().map(|tick| PLAIN.width(&tick.label));
    let tick_width = tick_widths.fold(0.0, f64::max);
    let indent = MARGIN + LINE_HEIGHT * axis_title.len() as f64 + tick_width + 10.0;
    let title =
        |panel: &Panel| primitives::wrapped(&panel.title, CENTRED.bold(), width - indent - MARGIN);
    let upward = TextStyle { upward: true, ..CENTRED };

    for row in panels.chunks(columns) {
        let titled = row.iter().filter(|panel| !panel.title.is_empty());
        let title_lines = titled.map(|panel| title(panel).len()).max().unwrap_or(0);
        let start = drawing.height;
        let top = start + 12.0 + LINE_HEIGHT * title_lines as f64;

        for (column, panel) in row.iter().enumerate() {
            let edge = width * column as f64;
            let left = edge + indent;
            let right = edge + width - MARGIN;
            primitives::write_lines(
                &axis_title,
                [edge + MARGIN + 9.0, top + height / 2.0],
                upward,
                drawing,
            );
            let title_anchor = [(left + right) / 2.0, start + 17.0];
            primitives::write_lines(&title(panel), title_anchor, CENTRED.bold(), drawing);

            let plot = Plot { chart, sweep, left, right, top, bottom: top + height };
            drawing.height = plot.draw_axes(drawing);
            plot.draw(panel, drawing);
        }
    }
}

fn draw_legend(sweep: &Sweep, panels: &[Panel], drawing: &mut Drawing) {
    let mut x = f64::INFINITY;
    for (series, name) in sweep.series.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        let Some(&row) = panels.iter().flat_map(|panel| &panel.curves[series]).last() else {
            continue;
        };

        let lines = primitives::wrapped(name, PLAIN, drawing.width - 2.0 * MARGIN - SAMPLE_WIDTH);
        let name_width = if lines.len() > 1 { drawing.width } else { PLAIN.width(name) };
        let width = SAMPLE_WIDTH + name_width;
        if x + width > drawing.width - MARGIN {
            x = MARGIN;
            drawing.height += LINE_HEIGHT + 2.0;
        }

        let pen = Pen::of(series, sweep.series.len());
        let y = drawing.height - 9.0;
        let is_level = sweep.x_values[row].is_none();
        if !sweep.scattered.contains(&series) {
            let mut sample = Path::default();
            Overlap::ALONE.add_line(&mut sample, [[x, y], [x + 22.0, y]], is_level);
            drawing.stroke(sample, pen.colour, LINE_WIDTH);
        }
        if !is_level {
            drawing.push(pen.marker([x + 11.0, y], 1.0, name));
        }

        let used = primitives::write_lines(&lines, [x + SAMPLE_WIDTH, y + 4.0], PLAIN, drawing);
        drawing.height += used - LINE_HEIGHT;
        x += width + 12.0;
    }
}
