//! One line for each row, with its figure as a point and its interval as a bar.

use arena_lab::table::number;

use super::marks::{self, FLUSH_RIGHT, GRID, MARGIN, PLAIN, Pen, line};
use crate::chart::Chart;
use crate::draw::{Colour, Drawing, Path};

/// Names that take more of the width than this stand above their points, and not beside them.
const NAME_SHARE: f64 = 0.38;

pub(super) fn draw(chart: &Chart, drawing: &mut Drawing) {
    let Chart { points, scale, kind, .. } = chart;
    let readable =
        |value: Option<f64>| value.map_or("–".to_owned(), |value| number::readable(*kind, value));
    let values: Vec<_> = points.iter().map(|point| readable(point.estimate.value)).collect();
    let name_width = points.iter().map(|point| PLAIN.width(&point.name)).fold(0.0, f64::max);
    let value_width = values.iter().map(|value| PLAIN.width(value)).fold(0.0, f64::max);
    let is_beside = name_width <= NAME_SHARE * drawing.width;
    let left = if is_beside { name_width + 14.0 } else { 14.0 };
    let span = [MARGIN + left, drawing.width - MARGIN - value_width - 16.0];

    // The grid goes below the rows, but only they tell how long it is.
    let top = drawing.height;
    let pen = Pen::of(0, 1);
    let mut rows = Drawing::new(drawing.width, top);
    for (point, value) in points.iter().zip(&values) {
        if is_beside {
            rows.height += 24.0;
            rows.text([span[0] - 12.0, rows.height - 6.0], FLUSH_RIGHT, &point.name);
        } else {
            let lines = marks::wrapped(&point.name, PLAIN, rows.width - 2.0 * MARGIN);
            rows.height +=
                19.0 + marks::write(&lines, [MARGIN, rows.height + 15.0], PLAIN, &mut rows);
        }

        let y = rows.height - 10.0;
        let at = |value: f64| [scale.place(value, span), y];
        rows.text([rows.width - MARGIN, y + 4.0], FLUSH_RIGHT, value);
        line([span[0], y], [span[1], y], GRID, &mut rows);
        if let Some(ends) = point.interval() {
            let cap = |end: f64| Path::through(&[[at(end)[0], y - 4.0], [at(end)[0], y + 4.0]]);
            let caps = ends.into_iter().filter(|end| end.is_finite()).map(cap);
            rows.stroke(caps.fold(Path::through(&ends.map(at)), Path::and), pen.colour, 1.5);
        }
        if let Some(value) = point.estimate.value {
            rows.marks.push(pen.marker(at(value), 1.0, &chart.tooltip(point, value)));
        }
        point.published.iter().for_each(|&value| marks::cross(at(value), Colour::INK, &mut rows));
    }

    let bottom = rows.height + 4.0;
    for (tick, _) in &scale.ticks {
        let x = scale.place(*tick, span);
        line([x, top], [x, bottom], GRID, drawing);
    }
    drawing.marks.extend(rows.marks);
    line([span[0], bottom], [span[1], bottom], Colour::FAINT, drawing);
    drawing.height = marks::bottom_axis(scale, span, bottom, &chart.axis_title(), drawing);
}
