//! Outlines of lines and curves.
//!
//! The closed shapes all run clockwise, so several in one path fill as their union.

use std::fmt;

/// From the left, and from the top.
pub type Spot = [f64; 2];

/// How far a quarter circle's control points lie from its ends, in radii.
const KAPPA: f64 = 0.552_284_75;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Move(Spot),
    Line(Spot),
    /// Two control points, then the end.
    Curve([Spot; 3]),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path(pub Vec<Step>);

impl Path {
    /// Straight lines through some spots.
    pub fn through(spots: &[Spot]) -> Self {
        let step = |(index, &spot)| if index == 0 { Step::Move(spot) } else { Step::Line(spot) };
        Self(spots.iter().enumerate().map(step).collect())
    }

    pub fn rectangle([left, top]: Spot, [right, bottom]: Spot) -> Self {
        Self::through(&[[left, top], [right, top], [right, bottom], [left, bottom]])
    }

    pub fn rounded([left, top]: Spot, [right, bottom]: Spot, radius: f64) -> Self {
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
        let ways = [[0.0, -1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];
        let mut steps = Vec::new();
        for ([x, y], ways) in corners.into_iter().zip(ways.windows(2)) {
            let along = |[right, down]: Spot, radii: f64| {
                [x + right * radii * radius, y + down * radii * radius]
            };
            let start = along(ways[0], -1.0);
            steps.push(if steps.is_empty() { Step::Move(start) } else { Step::Line(start) });
            let controls = [along(ways[0], KAPPA - 1.0), along(ways[1], 1.0 - KAPPA)];
            steps.push(Step::Curve([controls[0], controls[1], along(ways[1], 1.0)]));
        }

        Self(steps)
    }

    pub fn disc([x, y]: Spot, radius: f64) -> Self {
        let mut path = Self::rounded([x - radius, y - radius], [x + radius, y + radius], radius);
        path.0.retain(|step| !matches!(step, Step::Line(_)));
        path
    }

    /// A disc with a hole, which is a mirrored disc and so runs the other way.
    pub fn ring(centre: Spot, outer: f64, inner: f64) -> Self {
        let hole = Self::disc(centre, inner).mapped(&|[x, y]| [2.0 * centre[0] - x, y]);
        Self::disc(centre, outer).and(hole)
    }

    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// Adds a line, as part of the last one if it starts where that ends.
    pub fn add_line(&mut self, from: Spot, to: Spot) {
        if self.0.last() != Some(&Step::Line(from)) {
            self.0.push(Step::Move(from));
        }
        self.0.push(Step::Line(to));
    }

    pub fn mapped(&self, change: &dyn Fn(Spot) -> Spot) -> Self {
        let step = |step: &Step| match *step {
            Step::Move(spot) => Step::Move(change(spot)),
            Step::Line(spot) => Step::Line(change(spot)),
            Step::Curve(spots) => Step::Curve(spots.map(change)),
        };
        Self(self.0.iter().map(step).collect())
    }

    /// Every end and control point.
    pub(super) fn spots(&self) -> impl Iterator<Item = &Spot> {
        self.0.iter().flat_map(|step| match step {
            Step::Move(spot) | Step::Line(spot) => std::slice::from_ref(spot),
            Step::Curve(spots) => &spots[..],
        })
    }

    /// The outline that a pen of some width leaves along the straight lines, with round joints.
    pub fn thickened(&self, width: f64) -> Self {
        let mut outline = Self::default();
        for (index, pair) in self.0.windows(2).enumerate() {
            let [Step::Move(from) | Step::Line(from), Step::Line(to)] = *pair else { continue };
            let [right, down] = [to[0] - from[0], to[1] - from[1]];
            let share = width / 2.0 / (right * right + down * down).sqrt().max(1e-9);
            let beside =
                |[x, y]: Spot, side: f64| [x + side * share * down, y - side * share * right];

            let corners =
                [beside(from, 1.0), beside(to, 1.0), beside(to, -1.0), beside(from, -1.0)];
            outline = outline.and(Self::through(&corners));
            if let Some(Step::Line(_)) = self.0.get(index + 2) {
                outline = outline.and(Self::disc(to, width / 2.0));
            }
        }

        outline
    }
}

/// A coordinate in few digits.
pub(super) fn brief(number: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (number * 100.0).round() / 100.0 + 0.0
}

/// As SVG writes a path.
impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for step in &self.0 {
            let (letter, spots) = match step {
                Step::Move(spot) => ('M', std::slice::from_ref(spot)),
                Step::Line(spot) => ('L', std::slice::from_ref(spot)),
                Step::Curve(spots) => ('C', &spots[..]),
            };
            for (index, &[x, y]) in spots.iter().enumerate() {
                write!(out, "{}{} {}", if index == 0 { letter } else { ' ' }, brief(x), brief(y))?;
            }
        }

        Ok(())
    }
}
