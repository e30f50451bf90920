//! Charts of any numbers, for what is not a run's summary.

use arena_lab::table::FigureKind;

use super::scale::Scale;
use super::sweep::{Panel, Sweep};
use super::{Chart, DataPoint};

/// Points that share a colour and a name in the legend.
pub struct Series {
    /// Its name in the legend.
    pub name: String,
    /// Whether a line joins its points from left to right.
    pub joined: bool,
    /// Each with its value on the horizontal axis.
    pub points: Vec<(f64, DataPoint)>,
}

impl Chart {
    /// One line for each point, under its name.
    pub fn points(figure: &str, kind: FigureKind, points: Vec<DataPoint>) -> Self {
        let mut numbers = Vec::new();
        for DataPoint { estimate, published, .. } in &points {
            numbers.extend([estimate.value, estimate.lo, estimate.hi].into_iter().flatten());
            numbers.extend(published);
        }
        numbers.retain(|number| number.is_finite());

        let figure = figure.to_owned();
        let scale = Scale::of_figure(kind, &numbers);
        Self {
            title: String::new(),
            figure,
            caption: String::new(),
            notes: Vec::new(),
            kind,
            scale,
            points,
            sweep: None,
        }
    }

    /// Series over a number of this name and kind.
    pub fn curves(
        figure: &str,
        kind: FigureKind,
        (x_title, x_kind): (&str, FigureKind),
        all_series: Vec<Series>,
    ) -> Self {
        let mut names = Vec::new();
        let mut scattered = Vec::new();
        let mut curves = Vec::new();
        let mut x_values = Vec::new();
        let mut points = Vec::new();
        for (index, mut series) in all_series.into_iter().enumerate() {
            names.push(series.name);
            if !series.joined {
                scattered.push(index);
            }

            series.points.sort_by(|(a, _), (b, _)| a.total_cmp(b));
            curves.push((points.len()..points.len() + series.points.len()).collect());
            for (x, point) in series.points {
                x_values.push(x);
                points.push(point);
            }
        }

        let sweep = Sweep {
            title: x_title.to_owned(),
            scale: Scale::of_figure(x_kind, &x_values),
            x_values: x_values.into_iter().map(Some).collect(),
            series: names,
            scattered,
            panels: vec![Panel { title: String::new(), curves }],
            hidden: 0,
        };
        Self { sweep: Some(sweep), ..Self::points(figure, kind, points) }
    }
}
