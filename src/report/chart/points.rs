//! One line for each row, with its figure as a point and its interval as a bar.

use super::Chart;
use super::canvas::{Canvas, FAINT, GRID, INK, MARGIN, Pen, fitted, path, text_width};
use crate::report::number;

/// Names that take more of the width than this stand above their points, and not beside them.
const NAME_SHARE: f64 = 0.38;

pub(super) fn draw(chart: &Chart, canvas: &mut Canvas) {
    let Chart { points, scale, kind, .. } = chart;
    let readable =
        |value: Option<f64>| value.map_or("–".to_owned(), |value| number::readable(*kind, value));
    let values: Vec<_> = points.iter().map(|point| readable(point.estimate.value)).collect();
    let name_width = points.iter().map(|point| text_width(&point.name)).fold(0.0, f64::max);
    let value_width = values.iter().map(|value| text_width(value)).fold(0.0, f64::max);
    let is_beside = name_width <= NAME_SHARE * canvas.width;
    let (left, pitch) = if is_beside { (name_width + 16.0, 24.0) } else { (14.0, 34.0) };
    let span = [MARGIN + left, canvas.width - MARGIN - value_width - 16.0];
    let (top, bottom) = (canvas.height, canvas.height + pitch * points.len() as f64 + 4.0);

    for (tick, _) in &scale.ticks {
        let x = scale.place(*tick, span);
        canvas.line([x, top], [x, bottom], GRID);
    }

    let pen = Pen::of(0, 1);
    for (index, (point, value)) in points.iter().zip(&values).enumerate() {
        let y = top + pitch * (index + 1) as f64 - 10.0;
        let at = |value: f64| [scale.place(value, span), y];
        let name = fitted(&point.name, canvas.width - 2.0 * MARGIN);
        match is_beside {
            true => canvas.text([span[0] - 12.0, y + 4.0], r#"text-anchor="end""#, &name),
            false => canvas.text([MARGIN, y - 9.0], "", &name),
        }

        canvas.text([canvas.width - MARGIN, y + 4.0], r#"text-anchor="end""#, value);
        canvas.line([span[0], y], [span[1], y], GRID);
        if let Some(ends) = point.interval() {
            let caps = ends.into_iter().filter(|end| end.is_finite());
            let caps: String = caps.map(|end| path([at(end)]) + "m0-4v8").collect();
            canvas.stroke(&(path(ends.map(at)) + &caps), &pen.colour, 1.5, false);
        }
        if let Some(value) = point.estimate.value {
            canvas.marker(at(value), &pen, &chart.tip(point, value));
        }

        point.published.iter().for_each(|&value| canvas.cross(at(value), INK));
    }

    canvas.line([span[0], bottom], [span[1], bottom], FAINT);
    canvas.bottom_axis(scale, span, bottom, &chart.axis_title());
    canvas.height = bottom + 42.0;
}
