//! Charts of any numbers, for what is not a run's summary.

use arena_lab::stats::{Estimate, FigureKind};

use super::scale::Scale;
use super::sweep::{Panel, Sweep};
use super::{Chart, Point};

/// Points that share a colour and a name in the legend.
pub struct Series {
    pub name: String,
    /// Whether a line joins them from left to right.
    pub joined: bool,
    /// Each with its place on the horizontal axis.
    pub points: Vec<(f64, Point)>,
}

impl Point {
    pub fn new(name: &str, estimate: Estimate) -> Self {
        Self { name: name.to_owned(), label: String::new(), estimate, published: Vec::new() }
    }
}

impl Chart {
    /// One line for each point, under its name.
    pub fn points(figure: &str, kind: FigureKind, points: Vec<Point>) -> Self {
        let numbers = points.iter().flat_map(|Point { estimate, published, .. }| {
            [estimate.value, estimate.lo, estimate.hi]
                .into_iter()
                .flatten()
                .chain(published.clone())
        });
        let numbers: Vec<_> = numbers.filter(|number| number.is_finite()).collect();

        let figure = figure.to_owned();
        let scale = Scale::of_figure(kind, &numbers);
        Self { figure, caption: String::new(), notes: Vec::new(), kind, scale, points, sweep: None }
    }

    /// Series over a number of this name and kind.
    pub fn curves(
        figure: &str,
        kind: FigureKind,
        (across, across_kind): (&str, FigureKind),
        series: Vec<Series>,
    ) -> Self {
        let scattered = (0..series.len()).filter(|&index| !series[index].joined).collect();
        let mut names = vec![];
        let mut curves = vec![];
        let mut places = vec![];
        let mut points = vec![];
        for mut series in series {
            series.points.sort_by(|a, b| a.0.total_cmp(&b.0));
            names.push(series.name);
            curves.push((points.len()..points.len() + series.points.len()).collect());
            places.extend(series.points.iter().map(|placed| placed.0));
            points.extend(series.points.into_iter().map(|placed| placed.1));
        }

        let sweep = Sweep {
            column: across.to_owned(),
            scale: Scale::of_figure(across_kind, &places),
            places: places.into_iter().map(Some).collect(),
            series: names,
            scattered,
            panels: vec![Panel { title: String::new(), curves }],
            hidden: 0,
        };
        Self { sweep: Some(sweep), ..Self::points(figure, kind, points) }
    }
}
