//! The inside of one panel: its axes, and curves with interval bands.

use itertools::Itertools;

use super::primitives::{self, FLUSH_RIGHT, GRID, Pen, SMALL_PRINT};
use super::{axis, overlap};
use crate::chart::sweep::{Panel, Sweep};
use crate::chart::{Chart, DataPoint};
use crate::draw::{Align, Colour, Drawing, Element, Path, Point};

pub(super) const LINE_WIDTH: f64 = 1.6;
/// A curve of more points than this is a plain line, and more dots than this are small.
const MAX_MARKERS: usize = 30;
const SMALL_MARKER_SCALE: f64 = 0.6;
/// The room between the plot's sides and the outermost points.
const INSET: f64 = 12.0;
const LABEL_HEIGHT: f64 = 12.0;
const BAND_OPACITY: f64 = 0.17;

pub(super) struct Plot<'a> {
    pub chart: &'a Chart,
    pub sweep: &'a Sweep,
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
}

/// A point with its place in the drawing.
#[derive(Clone, Copy)]
struct Placed<'a> {
    point: &'a DataPoint,
    x: f64,
    y: f64,
}

impl Placed<'_> {
    fn position(&self) -> Point {
        [self.x, self.y]
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Markers {
    None,
    Small,
    Normal,
}

/// Points of one series that a line joins, all with a known figure.
struct Polyline<'a> {
    pen: Pen,
    points: Vec<Placed<'a>>,
    /// Whether it stands for a row without the swept number.
    is_level: bool,
    markers: Markers,
}

impl Polyline<'_> {
    fn segments(&self) -> impl Iterator<Item = [Point; 2]> {
        self.points.windows(2).map(|pair| [pair[0].position(), pair[1].position()])
    }
}

/// The room that a point's label takes.
struct LabelBox {
    left: f64,
    right: f64,
    y: f64,
}

impl LabelBox {
    fn overlaps(&self, other: &Self) -> bool {
        other.left < self.right
            && self.left < other.right
            && (self.y - other.y).abs() < LABEL_HEIGHT
    }
}

impl<'a> Plot<'a> {
    /// Returns how far down they reach.
    pub fn draw_axes(&self, drawing: &mut Drawing) -> f64 {
        let Self { left, right, top, bottom, .. } = *self;
        for tick in &self.chart.scale.ticks {
            let y = self.y(tick.value);
            primitives::line([left, y], [right, y], GRID, drawing);
            drawing.text([left - 6.0, y + 4.0], FLUSH_RIGHT, &tick.label);
        }

        let frame = Path::through(&[[left, top], [left, bottom], [right, bottom]]);
        drawing.stroke(frame, Colour::FAINT, 1.0);
        let Sweep { scale, title, .. } = self.sweep;
        axis::draw_bottom(scale, self.inner_span(), bottom, &scale.title(title), drawing)
    }

    /// All bands lie below all lines, and those below all markers.
    pub fn draw(&self, panel: &Panel, drawing: &mut Drawing) {
        let curves = panel.curves.iter().enumerate();
        let polylines =
            curves.flat_map(|(series, rows)| self.polylines(series, rows)).collect_vec();
        for polyline in &polylines {
            self.draw_band(polyline, drawing);
        }
        draw_lines(&polylines, drawing);
        self.draw_markers(&polylines, drawing);

        let mut labels = Vec::new();
        for Polyline { pen, points, is_level, .. } in &polylines {
            // A level line has its one point at both ends.
            let points = if *is_level { &points[1..] } else { &points[..] };
            for placed in points {
                for &value in &placed.point.published {
                    primitives::cross([placed.x, self.y(value)], pen.colour, drawing);
                }
                self.draw_label(placed, &mut labels, drawing);
            }
        }
    }

    fn inner_span(&self) -> [f64; 2] {
        [self.left + INSET, self.right - INSET]
    }

    fn y(&self, value: f64) -> f64 {
        self.chart.scale.place(value, [self.bottom, self.top])
    }

    /// A point without a figure has no place.
    fn place(&self, point: &'a DataPoint, x: f64) -> Option<Placed<'a>> {
        Some(Placed { point, x, y: self.y(point.estimate.value?) })
    }

    /// A level line for each row without the swept number, and a curve through the others, which
    /// has a gap where a figure is unknown.
    fn polylines(&self, series: usize, rows: &[usize]) -> Vec<Polyline<'a>> {
        let polyline = |points, is_level, markers| Polyline {
            pen: Pen::of(series, self.sweep.series.len()),
            points,
            is_level,
            markers,
        };

        let mut polylines = Vec::new();
        let mut curve = Vec::new();
        for &row in rows {
            let point = &self.chart.points[row];
            if let Some(value) = self.sweep.x_values[row] {
                curve.push(self.place(point, self.sweep.scale.place(value, self.inner_span())));
            } else if let Some(start) = self.place(point, self.left) {
                let end = Placed { x: self.right, ..start };
                polylines.push(polyline(vec![start, end], true, Markers::None));
            }
        }

        let is_crowded = curve.len() > MAX_MARKERS;
        for stretch in curve.split(Option::is_none).filter(|stretch| !stretch.is_empty()) {
            let points = stretch.iter().flatten().copied().collect_vec();
            if self.sweep.scattered.contains(&series) {
                let markers = if is_crowded { Markers::Small } else { Markers::Normal };
                polylines.extend(points.into_iter().map(|dot| polyline(vec![dot], false, markers)));
            } else {
                let is_plain = is_crowded && points.len() > 1;
                let markers = if is_plain { Markers::None } else { Markers::Normal };
                polylines.push(polyline(points, false, markers));
            }
        }
        polylines
    }

    /// The intervals of a line, or the bar of a single point.
    fn draw_band(&self, Polyline { pen, points, .. }: &Polyline, drawing: &mut Drawing) {
        if points.iter().all(|placed| placed.point.interval().is_none()) {
            return;
        }

        let mut outline = Vec::new();
        let mut upper_edge = Vec::new();
        for &Placed { point, x, y } in points {
            let interval = point.interval();
            outline.push([x, interval.map_or(y, |[lo, _]| self.y(lo))]);
            upper_edge.push([x, interval.map_or(y, |[_, hi]| self.y(hi))]);
        }
        outline.extend(upper_edge.into_iter().rev());

        let path = Path::through(&outline);
        let colour = pen.colour;
        if points.len() == 1 {
            drawing.stroke(path, colour, 1.0);
        } else {
            drawing.push(Element::Fill { path, colour, opacity: BAND_OPACITY, tip: String::new() });
        }
    }

    fn draw_markers(&self, polylines: &[Polyline], drawing: &mut Drawing) {
        let mut marked = Vec::new();
        for polyline in polylines.iter().filter(|polyline| polyline.markers != Markers::None) {
            marked.extend(polyline.points.iter().map(|placed| (polyline, placed)));
        }
        let positions = marked.iter().map(|(_, placed)| [placed.position(); 2]).collect_vec();

        for ((polyline, placed), overlap) in marked.into_iter().zip(overlap::find(&positions)) {
            let value = placed.point.estimate.value.unwrap_or_default();
            let tooltip = self.chart.tooltip(placed.point, value);
            let is_small = polyline.markers == Markers::Small;
            let scale = if is_small { SMALL_MARKER_SCALE } else { overlap.scale() };
            drawing.push(polyline.pen.marker(placed.position(), scale, &tooltip));
        }
    }

    /// Writes a point's label on the side that has more room, on a line near it that is still free.
    fn draw_label(&self, placed: &Placed, taken: &mut Vec<LabelBox>, drawing: &mut Drawing) {
        if placed.point.label.is_empty() {
            return;
        }

        let goes_right = placed.x < (self.left + self.right) / 2.0;
        let anchor = if goes_right { placed.x + 6.0 } else { placed.x - 6.0 };
        let room = if goes_right { self.right - anchor } else { anchor - self.left };
        let text = &primitives::shortened(&placed.point.label, SMALL_PRINT, room);
        let width = SMALL_PRINT.width(text);
        let align = if goes_right { Align::Start } else { Align::End };
        let left = if goes_right { anchor } else { anchor - width };

        let below = placed.y + 13.0;
        let above = placed.y - 5.0;
        let nearest = if goes_right { [below, above] } else { [above, below] };
        for y in nearest.into_iter().chain([below + LABEL_HEIGHT, above - LABEL_HEIGHT]) {
            let label = LabelBox { left, right: left + width, y: y.min(self.bottom - 4.0) };
            if !taken.iter().any(|other| label.overlaps(other)) {
                drawing.text([anchor, label.y], SMALL_PRINT.aligned(align), text);
                taken.push(label);
                return;
            }
        }
    }
}

fn draw_lines(polylines: &[Polyline], drawing: &mut Drawing) {
    let segments = polylines.iter().flat_map(Polyline::segments).collect_vec();
    let mut overlaps = overlap::find(&segments).into_iter();
    let mut lines = Vec::new();
    for polyline in polylines.iter().filter(|polyline| polyline.points.len() > 1) {
        let mut path = Path::default();
        for (segment, overlap) in polyline.segments().zip(&mut overlaps) {
            overlap.add_line(&mut path, segment, polyline.is_level);
        }
        lines.push((polyline, path));
    }

    // A level line is dashed, so the curves show through it, but it would not through them.
    lines.sort_by_key(|(polyline, _)| polyline.is_level);
    for (polyline, path) in lines {
        drawing.stroke(path, polyline.pen.colour, LINE_WIDTH);
    }
}
