//! Curves with interval bands over a swept number, in panels that share their axes.

use super::canvas::{Canvas, FAINT, GRID, LINE_HEIGHT, MARGIN, Pen, fitted, path, text_width};
use super::sweep::{Panel, Sweep};
use super::{Chart, Point};

const MIN_PANEL_WIDTH: f64 = 300.0;
/// A curve of more points than this is a plain line.
const MAX_MARKERS: usize = 30;
/// The room between the plot's sides and the outermost points.
const INSET: f64 = 12.0;

/// The inside of one panel.
struct Plot<'a> {
    chart: &'a Chart,
    sweep: &'a Sweep,
    /// The left side and the right.
    across: [f64; 2],
    /// The bottom and the top.
    up: [f64; 2],
}

/// A point with where it lies from the left.
type Placed<'a> = (f64, &'a Point);

pub(super) fn draw(chart: &Chart, sweep: &Sweep, panels: &[Panel], canvas: &mut Canvas) {
    legend(sweep, panels, canvas);
    let columns = panels.len().min((canvas.width / MIN_PANEL_WIDTH) as usize).max(1);
    let width = canvas.width / columns as f64;
    let labels = chart.scale.ticks.iter().map(|tick| text_width(&tick.1)).fold(0.0, f64::max);

    for row in panels.chunks(columns) {
        let has_titles = row.iter().any(|panel| !panel.title.is_empty());
        let top = canvas.height + if has_titles { 28.0 } else { 10.0 };
        let bottom = top + (width / 2.0).clamp(210.0, 290.0);
        for (column, panel) in row.iter().enumerate() {
            let left = width * column as f64;
            let across = [left + MARGIN + labels + 24.0, left + width - MARGIN];
            let plot = Plot { chart, sweep, across, up: [bottom, top] };
            let title = fitted(&chart.axis_title(), bottom - top + 40.0);
            canvas.upright_text([left + MARGIN + 9.0, (top + bottom) / 2.0], &title);
            plot.draw(panel, canvas);
        }
        canvas.height = bottom + 42.0;
    }
}

fn legend(sweep: &Sweep, panels: &[Panel], canvas: &mut Canvas) {
    let mut x = f64::INFINITY;
    for (series, name) in sweep.series.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        let Some(&row) = panels.iter().flat_map(|panel| &panel.curves[series]).last() else {
            continue;
        };

        let label = fitted(name, canvas.width - 2.0 * MARGIN - 28.0);
        let width = 28.0 + text_width(&label);
        if x + width > canvas.width - MARGIN {
            (x, canvas.height) = (MARGIN, canvas.height + LINE_HEIGHT);
        }

        let (pen, y) = (Pen::of(series, sweep.series.len()), canvas.height - 9.0);
        let is_level = sweep.places[row].is_none();
        canvas.stroke(&path([[x, y], [x + 22.0, y]]), &pen.colour, 1.6, is_level);
        if !is_level {
            canvas.marker([x + 11.0, y], &pen, name);
        }

        canvas.text([x + 27.0, y + 4.0], "", &label);
        x += width + 12.0;
    }
}

impl Plot<'_> {
    fn draw(&self, panel: &Panel, canvas: &mut Canvas) {
        let ([left, right], [bottom, top]) = (self.across, self.up);
        if !panel.title.is_empty() {
            let style = r#"text-anchor="middle" font-weight="bold""#;
            let title = fitted(&panel.title, 0.95 * (right - left));
            canvas.text([(left + right) / 2.0, top - 10.0], style, &title);
        }

        for (tick, label) in &self.chart.scale.ticks {
            let y = self.y(*tick);
            canvas.line([left, y], [right, y], GRID);
            canvas.text([left - 6.0, y + 4.0], r#"text-anchor="end""#, label);
        }

        canvas.stroke(&path([[left, top], [left, bottom], [right, bottom]]), FAINT, 1.0, false);
        let Sweep { scale, column, series, .. } = self.sweep;
        canvas.bottom_axis(scale, self.inner(), bottom, &scale.title(column));

        let pen = |index| Pen::of(index, series.len());
        // All bands lie below all lines.
        for (index, rows) in panel.curves.iter().enumerate() {
            self.strands(rows).for_each(|(points, _)| self.band(&points, &pen(index), canvas));
        }

        for (index, rows) in panel.curves.iter().enumerate() {
            for (points, is_level) in self.strands(rows) {
                self.curve(&points, is_level, &pen(index), canvas);
            }
        }
    }

    fn inner(&self) -> [f64; 2] {
        [self.across[0] + INSET, self.across[1] - INSET]
    }

    fn y(&self, value: f64) -> f64 {
        self.chart.scale.place(value, self.up)
    }

    /// A level line for each row without the swept number, and a curve through the others.
    fn strands(&self, rows: &[usize]) -> impl Iterator<Item = (Vec<Placed<'_>>, bool)> {
        let (mut levels, mut curve) = (Vec::new(), Vec::new());
        for &row in rows {
            let point = &self.chart.points[row];
            match self.sweep.places[row] {
                Some(place) => curve.push((self.sweep.scale.place(place, self.inner()), point)),
                None => levels.push((self.across.map(|x| (x, point)).to_vec(), true)),
            }
        }

        levels.into_iter().chain([(curve, false)])
    }

    fn band(&self, points: &[Placed], pen: &Pen, canvas: &mut Canvas) {
        for run in known_runs(points) {
            if run.iter().all(|(_, point)| point.interval().is_none()) {
                continue;
            }

            let edge = |end: usize| {
                run.iter().filter_map(move |&(x, point)| {
                    let value = point.interval().map(|ends| ends[end]).or(point.estimate.value)?;
                    Some([x, self.y(value)])
                })
            };

            let outline = path(edge(0).chain(edge(1).rev()));
            match run.len() {
                1 => canvas.stroke(&outline, &pen.colour, 1.0, false),
                _ => canvas.shade(&outline, &pen.colour),
            }
        }
    }

    fn curve(&self, points: &[Placed], is_level: bool, pen: &Pen, canvas: &mut Canvas) {
        for run in known_runs(points) {
            let values =
                run.iter().filter_map(|&(x, point)| Some((x, point, point.estimate.value?)));
            let line = path(values.clone().map(|(x, _, value)| [x, self.y(value)]));
            canvas.stroke(&line, &pen.colour, 1.6, is_level);
            if !is_level && (points.len() <= MAX_MARKERS || run.len() == 1) {
                for (x, point, value) in values {
                    canvas.marker([x, self.y(value)], pen, &self.chart.tip(point, value));
                }
            }
        }
        for &(x, point) in points.iter().skip(is_level.into()) {
            point.published.iter().for_each(|&value| canvas.cross([x, self.y(value)], &pen.colour));
        }
    }
}

/// The stretches between the points whose figure is unknown, where a curve has gaps.
fn known_runs<'a>(points: &'a [Placed<'a>]) -> impl Iterator<Item = &'a [Placed<'a>]> {
    points.split(|(_, point)| point.estimate.value.is_none()).filter(|run| !run.is_empty())
}
