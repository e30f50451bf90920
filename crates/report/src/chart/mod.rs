//! Charts of one figure: curves over a swept number, or else one point for each row.

mod cost;
mod curves;
pub mod custom;
mod marks;
mod overlap;
mod points;
mod scale;
mod sweep;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::analysis::summary::{Row, find_column};
use arena_lab::analysis::tables::summary;
use arena_lab::analysis::{RowOptions, Summary, arrange};
use arena_lab::runner::Status;
use arena_lab::stats::{Estimate, FigureKind};
use arena_lab::table::{distinct, number};
use marks::MARGIN;
use scale::Scale;
use sweep::{Labels, Sweep};

use crate::draw::{Drawing, FileKind, svg};

/// More points than this could not be told apart on a page.
const MAX_POINTS: usize = 60;
/// At this width the lettering suits the text width of a paper.
const FILE_WIDTH: f64 = 640.0;

/// The seeds of a learning curve are a sample, and make one curve with a band.
const TRAINING_SEED: &str = "training_seed";

/// One figure of one run.
pub struct Chart {
    /// The figure in words.
    pub figure: String,
    /// The run, and all that its rows have in common.
    pub caption: String,
    /// What the marks mean, and what is left out.
    pub notes: Vec<String>,
    kind: FigureKind,
    scale: Scale,
    /// One for each row of the summary.
    points: Vec<Point>,
    sweep: Option<Sweep>,
}

pub struct Point {
    /// What it is, for its line or for a pointer over it.
    name: String,
    /// What is written beside it among curves, if anything.
    pub label: String,
    estimate: Estimate,
    published: Vec<f64>,
}

/// The figure that the view asks for. Fails if no run has it.
pub(super) fn main_figure(summaries: &[Summary], options: &RowOptions) -> Result<String, Error> {
    let rows = summaries.iter().filter_map(Summary::model_row);
    let mut names = distinct(rows.flat_map(|row| &row.figures).map(|figure| figure.name.clone()));
    // A chart has no columns to choose, so it shows the first figure among those asked for.
    let mut chosen = summaries.iter().flat_map(|summary| &summary.chosen_columns);
    if let (None, Some(name)) = (&options.value, chosen.find(|name| names.contains(name))) {
        return Ok(name.clone());
    }
    Ok(names.swap_remove(find_column("--value", options.figure(), &names)?))
}

/// Writes charts one below the other, each over its caption and notes.
pub fn write(charts: &[Chart], kind: FileKind, out: &mut dyn Write) -> io::Result<()> {
    let mut drawing = Drawing::new(FILE_WIDTH, MARGIN);
    for chart in charts {
        match &chart.sweep {
            Some(sweep) => curves::draw(chart, sweep, &sweep.panels, &mut drawing),
            None => points::draw(chart, &mut drawing),
        }
        let caption = (!chart.caption.is_empty()).then(|| format!("{}.", chart.caption));
        let remark: Vec<_> = caption.iter().chain(&chart.notes).map(String::as_str).collect();
        marks::remark(&remark.join(" "), &mut drawing);
    }

    kind.write(&drawing, charts.first().map_or("", |chart| &chart.figure), out)
}

impl Chart {
    /// A chart for each of `figures` that the run has, after that of the first against cost.
    pub fn of(
        mut summary: Summary,
        options: &RowOptions,
        figures: &[&str],
    ) -> Result<Vec<Self>, Error> {
        let plan = &summary.results.plan;
        let has_rivals = plan.cells.iter().any(|cell| cell.opponent.as_ref() != Some(&cell.agent));
        let is_league =
            plan.round_robin && has_rivals && !summary.pooled && options.pivot.is_empty();
        if is_league {
            let mut own = summary.label_columns.clone();
            own.retain(|column| !column.starts_with("opponent"));
            let by_agent = RowOptions { by: own, columns: Vec::new(), ..options.clone() };
            summary =
                arrange::summaries(std::slice::from_ref(summary.results), &by_agent)?.remove(0);
        }

        let mut labels = Labels::of(&summary);
        let is_swept = |name: &str| labels.columns.iter().any(|column| column == name);
        let is_as_played = !summary.pooled && options.pivot.is_empty() && options.top.is_none();
        let is_learning_curve = is_as_played && is_swept("episodes") && is_swept(TRAINING_SEED);
        if is_learning_curve {
            let over = vec![TRAINING_SEED.to_owned()];
            let over_seeds = RowOptions { over, columns: Vec::new(), ..options.clone() };
            summary =
                arrange::summaries(std::slice::from_ref(summary.results), &over_seeds)?.remove(0);
            labels = Labels::of(&summary);
        }

        let sweep = Sweep::find(&labels, options.pivot.first().map(String::as_str));
        let mut charts: Vec<_> =
            figures.iter().filter_map(|name| Self::new(&summary, &labels, &sweep, name)).collect();
        // With `--cost` the first chart is strength against cost, unless a grid chooses the axis.
        let first = figures.first().filter(|_| options.pivot.is_empty());
        charts.splice(..0, first.and_then(|name| Self::against_cost(&summary, &labels, name)));
        for chart in charts.iter_mut().filter(|_| is_league) {
            chart.notes.insert(0, "Each agent's games against all the others.".to_owned());
        }

        for chart in charts.iter_mut().filter(|_| is_learning_curve) {
            chart.notes.insert(0, "Each point is the mean over the training seeds.".to_owned());
        }

        Ok(charts)
    }

    fn new(summary: &Summary, labels: &Labels, sweep: &Option<Sweep>, name: &str) -> Option<Self> {
        let kind = summary.rows.first()?.figure(name)?.kind;
        let limit = if sweep.is_some() { usize::MAX } else { MAX_POINTS };
        let point = |(index, row): (usize, &Row)| Point {
            name: match row.status {
                Status::Done => labels.name(index),
                status => format!("{} ({})", labels.name(index), status.name()),
            },
            estimate: row.figure(name).map(|figure| figure.estimate).unwrap_or_default(),
            published: published(summary, row, name),
            label: String::new(),
        };

        let points: Vec<_> = summary.rows.iter().enumerate().take(limit).map(point).collect();
        let mut notes = Vec::new();
        if points.iter().any(|point| point.interval().is_some()) {
            let marks = if sweep.is_some() { "Bands" } else { "Bars" };
            notes.push(format!("{marks} are 95% intervals."));
        }
        if points.iter().any(|point| !point.published.is_empty()) {
            notes.push("× marks a published figure.".to_owned());
        }

        let hidden = sweep.as_ref().map_or(summary.rows.len() - points.len(), |sweep| sweep.hidden);
        if hidden > 0 {
            let rows = words::counted(hidden as u64, "more row");
            notes.push(format!("There is no room for {rows}; --by pools them."));
        }

        notes.extend(summary.caveats());

        let figure = in_words(name, summary.results.plan.scoring.is_match());
        let caption = summary::title(summary);
        Some(Self { caption, notes, sweep: sweep.clone(), ..Self::points(&figure, kind, points) })
    }

    /// Whether it shows any figure. An agent's work says little without another's to set it by.
    pub fn is_telling(&self) -> bool {
        let known = self.points.iter().filter(|point| point.estimate.value.is_some());
        known.count() > usize::from(self.kind == FigureKind::Work)
    }

    /// Each panel as a picture of its own, so that a page can arrange them to fit.
    pub fn pictures(&self, width: f64) -> Vec<String> {
        let picture = |draw: &dyn Fn(&mut Drawing)| {
            let mut drawing = Drawing::new(width, MARGIN);
            draw(&mut drawing);
            drawing.height += MARGIN;
            svg::text(&drawing, &self.figure)
        };
        match &self.sweep {
            Some(sweep) => (sweep.panels.chunks(1))
                .map(|panel| picture(&|drawing| curves::draw(self, sweep, panel, drawing)))
                .collect(),
            None => vec![picture(&|drawing| points::draw(self, drawing))],
        }
    }

    fn axis_title(&self) -> String {
        self.scale.title(&self.figure)
    }

    /// What a pointer shows over a point.
    fn tip(&self, point: &Point, value: f64) -> String {
        let tip = format!("{}: {}", point.name, number::readable(self.kind, value));
        match point.interval() {
            Some(_) => format!("{tip} ({})", number::interval(self.kind, &point.estimate)),
            None => tip,
        }
    }
}

impl Point {
    /// The ends of an interval that has some width. An unbounded end is infinite.
    fn interval(&self) -> Option<[f64; 2]> {
        let Estimate { lo, hi, .. } = self.estimate;
        (lo != hi).then(|| [lo.unwrap_or(f64::NEG_INFINITY), hi.unwrap_or(f64::INFINITY)])
    }
}

fn published(summary: &Summary, row: &Row, name: &str) -> Vec<f64> {
    let all = summary.results.plan.published.iter();
    let own = all.filter(|published| !summary.pooled && published.cell == row.cell);
    let figures = own.flat_map(|published| &published.figures);
    figures.filter(|figure| figure.0 == name).map(|figure| figure.1).collect()
}

fn in_words(name: &str, is_match: bool) -> String {
    match name {
        "elo" => "Elo difference".to_owned(),
        "avg_steps" if !is_match => "average steps of completed games".to_owned(),
        "avg_steps_all" => "average steps of all games".to_owned(),
        _ => (name.replace("_rate_", " rate as ").replace("_score_", "_score as "))
            .replace("avg_", "average ")
            .replace('_', " "),
    }
}
