//! Outlines of lines and curves.
//!
//! The closed shapes all run clockwise, so several in one path fill as their union.

use std::fmt;
use std::hash::{Hash, Hasher};

/// `[x, y]`, from the top left.
pub type Point = [f64; 2];

/// How far a quarter circle's control points lie from its ends, in radii.
const KAPPA: f64 = 0.552_284_75;

const UP: Point = [0.0, -1.0];
const RIGHT: Point = [1.0, 0.0];
const DOWN: Point = [0.0, 1.0];
const LEFT: Point = [-1.0, 0.0];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Segment {
    Move(Point),
    Line(Point),
    /// A cubic Bézier curve: two control points, then the end.
    Curve([Point; 3]),
}

impl Segment {
    fn end(self) -> Point {
        match self {
            Self::Move(end) | Self::Line(end) | Self::Curve([.., end]) => end,
        }
    }
}

/// One or more outlines.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path(Vec<Segment>);

impl Path {
    /// Straight lines through some points.
    pub fn through(points: &[Point]) -> Self {
        let mut path = Self(Vec::with_capacity(points.len()));
        for &point in points {
            path.line_to(point);
        }
        path
    }

    pub fn rectangle([left, top]: Point, [right, bottom]: Point) -> Self {
        Self::through(&[[left, top], [right, top], [right, bottom], [left, bottom]])
    }

    pub fn rounded_rectangle([left, top]: Point, [right, bottom]: Point, radius: f64) -> Self {
        let mut path = Self(Vec::with_capacity(8));
        path.round_corner([left, top], UP, RIGHT, radius);
        path.round_corner([right, top], RIGHT, DOWN, radius);
        path.round_corner([right, bottom], DOWN, LEFT, radius);
        path.round_corner([left, bottom], LEFT, UP, radius);
        path
    }

    pub fn disc([x, y]: Point, radius: f64) -> Self {
        let top_left = [x - radius, y - radius];
        let bottom_right = [x + radius, y + radius];
        let mut path = Self::rounded_rectangle(top_left, bottom_right, radius);
        path.0.retain(|segment| !matches!(segment, Segment::Line(_)));
        path
    }

    /// A disc with a hole.
    pub fn ring(centre: Point, outer_radius: f64, inner_radius: f64) -> Self {
        // Mirrored, the inner disc runs the other way and so cuts a hole.
        let hole = Self::disc(centre, inner_radius).mapped(&|[x, y]| [2.0 * centre[0] - x, y]);
        Self::disc(centre, outer_radius).and(hole)
    }

    /// Both paths in one.
    pub fn and(mut self, other: Self) -> Self {
        self.append(&other);
        self
    }

    pub fn append(&mut self, other: &Self) {
        self.0.extend(&other.0);
    }

    /// Adds a line, as part of the last one if it starts where that ends.
    pub fn add_line(&mut self, from: Point, to: Point) {
        if self.0.last() != Some(&Segment::Line(from)) {
            self.0.push(Segment::Move(from));
        }
        self.0.push(Segment::Line(to));
    }

    /// The path with `transform` applied to each point.
    pub fn mapped(&self, transform: &dyn Fn(Point) -> Point) -> Self {
        let segments = self.0.iter().map(|segment| match *segment {
            Segment::Move(point) => Segment::Move(transform(point)),
            Segment::Line(point) => Segment::Line(transform(point)),
            Segment::Curve(points) => Segment::Curve(points.map(transform)),
        });
        Self(segments.collect())
    }

    /// The first point, unless the path is empty.
    pub fn start(&self) -> Option<Point> {
        Some(self.0.first()?.end())
    }

    /// The area that a pen of some width covers along the straight lines, with round joints.
    pub fn stroke_outline(&self, width: f64) -> Self {
        let mut outline = Self::default();
        for (index, pair) in self.0.windows(2).enumerate() {
            let [Segment::Move(from) | Segment::Line(from), Segment::Line(to)] = *pair else {
                continue;
            };
            outline.append(&Self::thick_line(from, to, width));
            if let Some(Segment::Line(_)) = self.0.get(index + 2) {
                outline.append(&Self::disc(to, width / 2.0));
            }
        }
        outline
    }

    fn thick_line(from: Point, to: Point, width: f64) -> Self {
        let dx = to[0] - from[0];
        let dy = to[1] - from[1];
        let scale = width / 2.0 / (dx * dx + dy * dy).sqrt().max(1e-9);
        let left_of = |[x, y]: Point| [x + scale * dy, y - scale * dx];
        let right_of = |[x, y]: Point| [x - scale * dy, y + scale * dx];
        Self::through(&[left_of(from), left_of(to), right_of(to), right_of(from)])
    }

    /// In an empty path this only sets the start.
    fn line_to(&mut self, point: Point) {
        self.0.push(if self.0.is_empty() { Segment::Move(point) } else { Segment::Line(point) });
    }

    /// Runs up to a corner in the direction `incoming`, and turns into the direction `outgoing`.
    fn round_corner(&mut self, [x, y]: Point, incoming: Point, outgoing: Point, radius: f64) {
        let along =
            |[dx, dy]: Point, radii: f64| [x + dx * radii * radius, y + dy * radii * radius];
        self.line_to(along(incoming, -1.0));
        self.0.push(Segment::Curve([
            along(incoming, KAPPA - 1.0),
            along(outgoing, 1.0 - KAPPA),
            along(outgoing, 1.0),
        ]));
    }
}

/// Hashes where each segment ends.
impl Hash for Path {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for segment in &self.0 {
            hash_point(segment.end(), state);
        }
    }
}

pub(super) fn hash_point(point: Point, state: &mut impl Hasher) {
    for coordinate in point {
        // Adding zero turns -0 into 0, which it equals.
        state.write_u64((coordinate + 0.0).to_bits());
    }
}

/// A coordinate or a length, rounded to two decimals.
pub(super) fn round(number: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (number * 100.0).round() / 100.0 + 0.0
}

/// As SVG writes a path.
impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut write =
            |prefix: char, [x, y]: Point| write!(out, "{prefix}{} {}", round(x), round(y));
        for segment in &self.0 {
            match *segment {
                Segment::Move(point) => write('M', point)?,
                Segment::Line(point) => write('L', point)?,
                Segment::Curve([first, second, end]) => {
                    write('C', first)?;
                    write(' ', second)?;
                    write(' ', end)?;
                }
            }
        }
        Ok(())
    }
}
