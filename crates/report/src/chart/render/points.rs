//! One line for each row, with its figure as a point and its interval as a bar.

use arena_lab::table::number;

use super::axis;
use super::primitives::{self, FLUSH_RIGHT, GRID, MARGIN, PLAIN, Pen, line};
use crate::chart::{Chart, DataPoint};
use crate::draw::{Colour, Drawing, Path};

/// Names that take more of the width than this stand above their points, and not beside them.
const NAME_SHARE: f64 = 0.38;

pub(super) fn draw(chart: &Chart, drawing: &mut Drawing) {
    let Chart { points, scale, .. } = chart;
    let values: Vec<_> = points.iter().map(|point| value_text(chart, point)).collect();
    let name_width = points.iter().map(|point| PLAIN.width(&point.name)).fold(0.0, f64::max);
    let value_width = values.iter().map(|value| PLAIN.width(value)).fold(0.0, f64::max);
    let has_names_beside = name_width <= NAME_SHARE * drawing.width;
    let indent = if has_names_beside { name_width + 14.0 } else { 14.0 };
    let left = MARGIN + indent;
    let right = drawing.width - MARGIN - value_width - 16.0;

    // The grid goes below the rows, but only they tell how long it is.
    let top = drawing.height;
    let mut rows = Drawing::new(drawing.width, top);
    for (point, value) in points.iter().zip(&values) {
        if has_names_beside {
            rows.height += 24.0;
            rows.text([left - 12.0, rows.height - 6.0], FLUSH_RIGHT, &point.name);
        } else {
            let lines = primitives::wrapped(&point.name, PLAIN, rows.width - 2.0 * MARGIN);
            let used =
                primitives::write_lines(&lines, [MARGIN, rows.height + 15.0], PLAIN, &mut rows);
            rows.height += 19.0 + used;
        }

        let y = rows.height - 10.0;
        rows.text([rows.width - MARGIN, y + 4.0], FLUSH_RIGHT, value);
        line([left, y], [right, y], GRID, &mut rows);
        draw_estimate(chart, point, [left, right], y, &mut rows);
    }

    let bottom = rows.height + 4.0;
    for tick in &scale.ticks {
        let x = scale.place(tick.value, [left, right]);
        line([x, top], [x, bottom], GRID, drawing);
    }
    drawing.append(rows);
    line([left, bottom], [right, bottom], Colour::FAINT, drawing);
    drawing.height = axis::draw_bottom(scale, [left, right], bottom, &chart.axis_title(), drawing);
}

fn value_text(chart: &Chart, point: &DataPoint) -> String {
    point.estimate.value.map_or("–".to_owned(), |value| number::readable(chart.kind, value))
}

/// A point's bar, its marker and any published values, at one height.
fn draw_estimate(chart: &Chart, point: &DataPoint, span: [f64; 2], y: f64, drawing: &mut Drawing) {
    let pen = Pen::of(0, 1);
    let x = |value: f64| chart.scale.place(value, span);
    if let Some([lo, hi]) = point.interval() {
        let mut bar = Path::through(&[[x(lo), y], [x(hi), y]]);
        for end in [lo, hi] {
            if end.is_finite() {
                bar = bar.and(Path::through(&[[x(end), y - 4.0], [x(end), y + 4.0]]));
            }
        }
        drawing.stroke(bar, pen.colour, 1.5);
    }

    if let Some(value) = point.estimate.value {
        drawing.push(pen.marker([x(value), y], 1.0, &chart.tooltip(point, value)));
    }
    for &value in &point.published {
        primitives::cross([x(value), y], Colour::INK, drawing);
    }
}
