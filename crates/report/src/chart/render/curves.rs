//! Curves with interval bands over a swept number, in panels that share their axes.

use super::marks::{
    self, CENTRED, FLUSH_RIGHT, GRID, LINE_HEIGHT, MARGIN, PLAIN, Pen, SMALL_PRINT,
};
use super::overlap::{self, Share};
use crate::chart::sweep::{Panel, Sweep};
use crate::chart::{Chart, DataPoint};
use crate::draw::{Align, Colour, Drawing, Lettering, Mark, Path, Spot};

const MIN_PANEL_WIDTH: f64 = 300.0;
/// A curve of more points than this is a plain line, and more dots than this are small.
const MAX_MARKERS: usize = 30;
/// The room between the plot's sides and the outermost points.
const INSET: f64 = 12.0;
const LABEL_HEIGHT: f64 = 12.0;
const LINE_WIDTH: f64 = 1.6;
const BAND_OPACITY: f64 = 0.17;
/// The room for a series' line in the legend.
const SAMPLE: f64 = 28.0;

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
type Placed<'a> = (f64, &'a DataPoint);

/// Points of one series that a line joins, all with a known figure.
struct Strand<'a> {
    pen: Pen,
    points: Vec<Placed<'a>>,
    /// Whether it stands for a row without the swept number.
    is_level: bool,
    /// The size of its markers, or 0 for none.
    marker: f64,
}

pub(super) fn draw(chart: &Chart, sweep: &Sweep, panels: &[Panel], drawing: &mut Drawing) {
    legend(sweep, panels, drawing);
    let columns = panels.len().min((drawing.width / MIN_PANEL_WIDTH) as usize).max(1);
    let width = drawing.width / columns as f64;
    let height = (width / 2.0).clamp(210.0, 290.0);
    let axis_title = marks::wrapped(&chart.axis_title(), PLAIN, height);
    let ticks = chart.scale.ticks.iter().map(|tick| PLAIN.width(&tick.1)).fold(0.0, f64::max);
    let indent = MARGIN + LINE_HEIGHT * axis_title.len() as f64 + ticks + 10.0;

    for row in panels.chunks(columns) {
        let title =
            |panel: &Panel| marks::wrapped(&panel.title, CENTRED.bold(), width - indent - MARGIN);
        let titles = row.iter().filter(|panel| !panel.title.is_empty()).map(title);
        let start = drawing.height;
        let top =
            start + 12.0 + LINE_HEIGHT * titles.map(|lines| lines.len()).max().unwrap_or(0) as f64;

        for (column, panel) in row.iter().enumerate() {
            let left = width * column as f64;
            let across = [left + indent, left + width - MARGIN];
            let upward = Lettering { upward: true, ..CENTRED };
            marks::write(&axis_title, [left + MARGIN + 9.0, top + height / 2.0], upward, drawing);
            marks::write(
                &title(panel),
                [(across[0] + across[1]) / 2.0, start + 17.0],
                CENTRED.bold(),
                drawing,
            );

            let plot = Plot { chart, sweep, across, up: [top + height, top] };
            drawing.height = plot.axes(drawing);
            plot.draw(panel, drawing);
        }
    }
}

fn legend(sweep: &Sweep, panels: &[Panel], drawing: &mut Drawing) {
    let mut x = f64::INFINITY;
    for (series, name) in sweep.series.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        let Some(&row) = panels.iter().flat_map(|panel| &panel.curves[series]).last() else {
            continue;
        };

        let lines = marks::wrapped(name, PLAIN, drawing.width - 2.0 * MARGIN - SAMPLE);
        let width = SAMPLE + if lines.len() > 1 { drawing.width } else { PLAIN.width(name) };
        if x + width > drawing.width - MARGIN {
            x = MARGIN;
            drawing.height = drawing.height + LINE_HEIGHT + 2.0;
        }

        let pen = Pen::of(series, sweep.series.len());
        let y = drawing.height - 9.0;
        let is_level = sweep.x_values[row].is_none();
        if !sweep.scattered.contains(&series) {
            let mut sample = Path::default();
            Share::ALONE.extend(&mut sample, [[x, y], [x + 22.0, y]], is_level);
            drawing.stroke(sample, pen.colour, LINE_WIDTH);
        }
        drawing.marks.extend((!is_level).then(|| pen.marker([x + 11.0, y], 1.0, name)));

        drawing.height += marks::write(&lines, [x + SAMPLE, y + 4.0], PLAIN, drawing) - LINE_HEIGHT;
        x += width + 12.0;
    }
}

impl<'a> Plot<'a> {
    /// Returns how far down they reach.
    fn axes(&self, drawing: &mut Drawing) -> f64 {
        let [left, right] = self.across;
        let [bottom, top] = self.up;
        for (tick, label) in &self.chart.scale.ticks {
            let y = self.y(*tick);
            marks::line([left, y], [right, y], GRID, drawing);
            drawing.text([left - 6.0, y + 4.0], FLUSH_RIGHT, label);
        }

        drawing.stroke(
            Path::through(&[[left, top], [left, bottom], [right, bottom]]),
            Colour::FAINT,
            1.0,
        );
        let Sweep { scale, title, .. } = self.sweep;
        marks::bottom_axis(scale, self.inner(), bottom, &scale.title(title), drawing)
    }

    /// All bands lie below all lines, and those below all markers.
    fn draw(&self, panel: &Panel, drawing: &mut Drawing) {
        let curves = panel.curves.iter().enumerate();
        let strands: Vec<_> =
            curves.flat_map(|(series, rows)| self.strands(series, rows)).collect();
        strands.iter().for_each(|strand| self.band(strand, drawing));
        self.lines(&strands, drawing);
        self.markers(&strands, drawing);

        let mut labelled = Vec::new();
        for Strand { pen, points, is_level, .. } in &strands {
            for &(x, point) in points.iter().skip((*is_level).into()) {
                for &value in &point.published {
                    marks::cross([x, self.y(value)], pen.colour, drawing);
                }
                self.label(x, point, &mut labelled, drawing);
            }
        }
    }

    fn inner(&self) -> [f64; 2] {
        [self.across[0] + INSET, self.across[1] - INSET]
    }

    fn y(&self, value: f64) -> f64 {
        self.chart.scale.place(value, self.up)
    }

    fn spot(&self, &(x, point): &Placed) -> Spot {
        [x, self.y(point.estimate.value.unwrap_or_default())]
    }

    /// A level line for each row without the swept number, and a curve through the others, which
    /// has a gap where a figure is unknown.
    fn strands(&self, series: usize, rows: &[usize]) -> Vec<Strand<'a>> {
        let strand = |points: &[Placed<'a>], is_level, marker| {
            let pen = Pen::of(series, self.sweep.series.len());
            Strand { pen, points: points.to_vec(), is_level, marker }
        };

        let mut strands = Vec::new();
        let mut curve = Vec::new();
        for &row in rows {
            let point = &self.chart.points[row];
            match self.sweep.x_values[row] {
                Some(place) => curve.push((self.sweep.scale.place(place, self.inner()), point)),
                None if point.estimate.value.is_none() => {}
                None => strands.push(strand(&self.across.map(|x| (x, point)), true, 0.0)),
            }
        }

        let is_crowded = curve.len() > MAX_MARKERS;
        for run in curve.split(|(_, point)| point.estimate.value.is_none()) {
            if self.sweep.scattered.contains(&series) {
                strands.extend(
                    run.chunks(1).map(|dot| strand(dot, false, if is_crowded { 0.6 } else { 1.0 })),
                );
            } else if !run.is_empty() {
                strands.push(strand(
                    run,
                    false,
                    if is_crowded && run.len() > 1 { 0.0 } else { 1.0 },
                ));
            }
        }
        strands
    }

    fn band(&self, Strand { pen, points, .. }: &Strand, drawing: &mut Drawing) {
        if points.iter().all(|(_, point)| point.interval().is_none()) {
            return;
        }

        let edge = |end: usize| {
            points.iter().map(move |placed @ &(x, point)| {
                point.interval().map_or(self.spot(placed), |ends| [x, self.y(ends[end])])
            })
        };
        let path = Path::through(&edge(0).chain(edge(1).rev()).collect::<Vec<_>>());
        let colour = pen.colour;
        drawing.marks.push(match points.len() {
            1 => Mark::Stroke { path, colour, width: 1.0 },
            _ => Mark::Fill { path, colour, opacity: BAND_OPACITY, tip: String::new() },
        });
    }

    fn lines(&self, strands: &[Strand], drawing: &mut Drawing) {
        let pieces = |strand: &Strand| -> Vec<_> {
            strand
                .points
                .windows(2)
                .map(|pair| [self.spot(&pair[0]), self.spot(&pair[1])])
                .collect()
        };
        let mut shares =
            overlap::shares(&strands.iter().flat_map(pieces).collect::<Vec<_>>()).into_iter();

        // A level line is dashed, so the curves show through it, but it would not through them.
        let mut lines = Vec::new();
        for strand in strands.iter().filter(|strand| strand.points.len() > 1) {
            let mut path = Path::default();
            for (piece, share) in pieces(strand).into_iter().zip(&mut shares) {
                share.extend(&mut path, piece, strand.is_level);
            }
            lines.push((strand, path));
        }
        lines.sort_by_key(|(strand, _)| strand.is_level);
        lines
            .into_iter()
            .for_each(|(strand, path)| drawing.stroke(path, strand.pen.colour, LINE_WIDTH));
    }

    fn markers(&self, strands: &[Strand], drawing: &mut Drawing) {
        let marked = strands.iter().filter(|strand| strand.marker > 0.0);
        let points: Vec<_> = marked
            .flat_map(|strand| strand.points.iter().map(move |placed| (strand, placed)))
            .collect();
        let spots: Vec<_> = points.iter().map(|(_, placed)| [self.spot(placed); 2]).collect();

        for ((strand, placed), share) in points.into_iter().zip(overlap::shares(&spots)) {
            let tip = self.chart.tooltip(placed.1, placed.1.estimate.value.unwrap_or_default());
            let scale = if strand.marker < 1.0 { strand.marker } else { share.scale() };
            drawing.marks.push(strand.pen.marker(self.spot(placed), scale, &tip));
        }
    }

    /// Writes a point's label on the side that has more room, on a line near it that is still
    /// free. `taken` holds the left end, the right end and the height of each label so far.
    fn label(&self, x: f64, point: &DataPoint, taken: &mut Vec<[f64; 3]>, drawing: &mut Drawing) {
        if point.label.is_empty() {
            return;
        }

        let is_left = x < (self.across[0] + self.across[1]) / 2.0;
        let width = SMALL_PRINT.width(&point.label);
        let (anchor, align) = if is_left { (x + 6.0, Align::Start) } else { (x - 6.0, Align::End) };
        let left = if is_left { anchor } else { anchor - width };
        let [below, above] = [13.0, -5.0].map(|shift| self.spot(&(x, point))[1] + shift);
        let mut lines = [below, above, below + LABEL_HEIGHT, above - LABEL_HEIGHT];
        if !is_left {
            lines.swap(0, 1);
        }

        let is_free = |y: &f64| {
            let overlaps = |&[from, to, other]: &[f64; 3]| {
                from < left + width && left < to && (y - other).abs() < LABEL_HEIGHT
            };
            !taken.iter().any(overlaps)
        };
        if let Some(y) = lines.map(|y| y.min(self.up[0] - 4.0)).into_iter().find(is_free) {
            taken.push([left, left + width, y]);
            drawing.text([anchor, y], SMALL_PRINT.aligned(align), &point.label);
        }
    }
}
