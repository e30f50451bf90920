//! Which charts a summary gets, and what they hold.

use arena_core::model::{Ending, Error, Team};
use arena_core::text::{names, words};
use arena_lab::analysis::{RowOptions, Summary, SummaryRow, arrange, find_column};
use arena_lab::runner::Status;
use arena_lab::spec::{Figure, Measure};
use arena_lab::store::Results;
use arena_lab::table::{Column, FigureKind};
use itertools::Itertools;

use super::labels::Labels;
use super::sweep::Sweep;
use super::{Chart, DataPoint, MAX_POINTS};

/// The seeds of a learning curve are a sample, and make one curve with a band.
const TRAINING_SEED: &str = "training_seed";
const EPISODES: &str = "episodes";

/// The main chart of each run.
pub fn main_charts(runs: &[Results], options: &RowOptions) -> Result<Vec<Chart>, Error> {
    let summaries = arrange::summaries(runs, options)?;
    let figure = main_figure(&summaries, options)?;
    let mut charts = Vec::new();
    for summary in summaries {
        charts.extend(Chart::of(summary, options, &[&figure])?.into_iter().take(1));
    }
    Ok(charts)
}

/// Fails unless the axis that the options ask for can carry a curve.
pub(crate) fn check_axis(summaries: &[Summary], options: &RowOptions) -> Result<(), Error> {
    let Some(typed) = &options.x else { return Ok(()) };
    let columns = summaries.iter().flat_map(Summary::label_columns).unique().collect_vec();
    let name = &columns[find_column("--x", typed, &columns)?].name;

    let has_numbers = |summary: &Summary| {
        let place = summary.labels.iter().position(|label| label.column.name == *name);
        let number = |row: &SummaryRow| row.labels[place?].as_ref()?.as_number();
        !summary.all_rows().filter_map(number).all_equal()
    };
    if summaries.iter().any(has_numbers) {
        return Ok(());
    }
    Err(Error::Usage(format!("--x: a curve takes two numbers or more, and `{name}` lacks them")))
}

/// The name of the figure that the options ask for. Fails if no run has it.
pub(crate) fn main_figure(summaries: &[Summary], options: &RowOptions) -> Result<String, Error> {
    let with_rows = summaries.iter().filter(|summary| summary.all_rows().next().is_some());
    let figures = with_rows.flat_map(|summary| summary.figures.iter());
    let columns = figures.unique_by(|figure| figure.name()).map(|figure| figure.column.clone());
    let columns = columns.collect_vec();

    // A chart has no columns to choose, so it shows the first figure among those asked for.
    let mut chosen = summaries.iter().flat_map(|summary| &summary.chosen_columns);
    if options.value.is_none()
        && let Some(first) = chosen.find(|chosen| columns.iter().any(|own| own.name == chosen.name))
    {
        return Ok(first.name.clone());
    }
    Ok(columns[find_column("--value", options.figure(), &columns)?].name.clone())
}

/// The charts of a run's page: the `main` figure, the score, the wins, the steps, and the agents'
/// measures and work, as far as they show anything.
pub(crate) fn page_charts(
    summary: Summary,
    options: &RowOptions,
    main: &str,
) -> Result<Vec<Chart>, Error> {
    let figures = summary.figures.clone();
    let of_measure = |measure| figures.iter().find(|figure| figure.measure() == Some(measure));
    let is_own_work = |figure: &&Figure| {
        matches!(figure.kind(), FigureKind::Measure | FigureKind::Work | FigureKind::Cost)
            && figure.team() == Team::Agent
    };

    let mut shown = Vec::new();
    shown.extend(of_measure(Measure::Score));
    shown.extend(of_measure(Measure::Rate(Ending::WIN)));
    shown.extend(figures.iter().find(|figure| figure.kind() == FigureKind::Steps));
    shown.extend(figures.iter().filter(is_own_work));
    let names = std::iter::once(main).chain(shown.into_iter().map(Figure::name));

    let mut charts = Chart::of(summary, options, &names.unique().collect_vec())?;
    charts.retain(Chart::shows_anything);
    Ok(charts)
}

impl Chart {
    /// A chart for each of `figures` that the run has, after that of the first against cost.
    pub fn of(
        mut summary: Summary,
        options: &RowOptions,
        figures: &[&str],
    ) -> Result<Vec<Self>, Error> {
        let mut pooling_note = None;
        if let Some((pooled_options, note)) = implied_pooling(&summary, options)? {
            let runs = std::slice::from_ref(summary.results);
            summary = arrange::summaries(runs, &pooled_options)?.remove(0);
            pooling_note = Some(note);
        }

        let labels = Labels::of(&summary);
        let axis = options.x.as_ref().or(options.pivot.first());
        let sweep = Sweep::find(&labels, axis.map(String::as_str));
        let mut charts = Vec::new();
        // With `--cost` the first chart is strength against cost, unless the axis is chosen.
        if let Some(first) = figures.first()
            && axis.is_none()
        {
            charts.extend(Self::against_cost(&summary, &labels, first));
        }
        for name in figures {
            charts.extend(Self::of_figure(&summary, &labels, sweep.as_ref(), name));
        }

        if let Some(note) = pooling_note {
            for chart in &mut charts {
                chart.notes.insert(0, note.to_owned());
            }
        }
        Ok(charts.into_iter().map(|chart| chart.worded(summary.wording())).collect())
    }

    fn of_figure(
        summary: &Summary,
        labels: &Labels,
        sweep: Option<&Sweep>,
        name: &str,
    ) -> Option<Self> {
        let place = summary.figure_position(name).filter(|_| !summary.rows.is_empty())?;
        let point = |(index, row): (usize, &SummaryRow)| {
            let mut point = DataPoint::new(&labels.name(index), row.estimates[place]);
            if row.status != Status::Done {
                point.name += &format!(" ({})", row.status.name());
            }
            point.published = published_values(summary, row, name);
            point
        };
        let limit = if sweep.is_some() { usize::MAX } else { MAX_POINTS };
        let points = summary.rows.iter().enumerate().take(limit).map(point).collect_vec();

        let mut notes = Vec::new();
        if points.iter().any(|point| point.interval().is_some()) {
            notes.push(interval_note(sweep.is_some()));
        }
        if points.iter().any(|point| !point.published.is_empty()) {
            notes.push("× marks a published figure.".to_owned());
        }
        let hidden = sweep.map_or(summary.rows.len() - points.len(), |sweep| sweep.hidden);
        notes.extend(hidden_rows_note(hidden));
        notes.extend(summary.sentences().notes);

        let figure = &summary.figures[place];
        let chart = Self::points(axis_title(summary, figure), figure.kind(), points);
        Some(Self { caption: summary.title(), notes, sweep: sweep.cloned(), ..chart })
    }

    /// An agent's work says little without another's to set it by.
    fn shows_anything(&self) -> bool {
        let needed = if self.kind == FigureKind::Work { 2 } else { 1 };
        self.points.iter().filter(|point| point.estimate.value.is_some()).count() >= needed
    }
}

/// How a chart pools cells that the user left apart, and the note that says so.
fn implied_pooling(
    summary: &Summary,
    options: &RowOptions,
) -> Result<Option<(RowOptions, &'static str)>, Error> {
    if summary.is_pooled() || !options.pivot.is_empty() {
        return Ok(None);
    }

    let plan = &summary.results.plan;
    let labels = Labels::of(summary);
    let is_swept = |name: &str| labels.columns.iter().any(|column| column.name == name);
    let makes_a_band = |column: &&Column| {
        let is_of_curve = column.name == TRAINING_SEED && is_swept(EPISODES);
        let is_axis = options.x.as_deref().map(names::fold) == Some(names::fold(&column.name));
        (is_of_curve || plan.is_training_seed(column) && plan.is_user_label(column)) && !is_axis
    };
    let seeds = labels.columns.iter().filter(makes_a_band).collect_vec();

    let mut pooled = RowOptions { columns: Vec::new(), ..options.clone() };
    if plan.has_rivals() {
        let own = summary.label_columns().into_iter().filter(|column| !column.is_of_opponent());
        if seeds.iter().any(|column| plan.is_user_label(column)) {
            pooled.players = true;
            pooled.over.extend(plan.training_seed_columns());
        } else {
            pooled.by = own.map(|column| column.name).collect();
        }
        return Ok(Some((pooled, "Each agent's games against all the others.")));
    }

    pooled.over = seeds.iter().map(|column| column.name.clone()).collect();
    let pools = options.top.is_none() && pooled.pools();
    Ok(pools.then_some((pooled, "Each point is the mean over the training seeds.")))
}

fn published_values(summary: &Summary, row: &SummaryRow, figure: &str) -> Vec<f64> {
    if summary.is_pooled() {
        return Vec::new();
    }

    let own =
        summary.results.plan.published.iter().filter(|published| published.cell == row.number);
    let values = own.flat_map(|published| &published.figures);
    values.filter(|(name, _)| name == figure).map(|&(_, value)| value).collect()
}

/// What an axis calls a figure.
pub(super) fn axis_title<'a>(summary: &Summary<'a>, figure: &'a Figure) -> &'a str {
    summary.wording().heading(figure.name()).unwrap_or(&figure.description)
}

/// Intervals are bands around a curve, and bars on single points.
pub(super) fn interval_note(is_curve: bool) -> String {
    let marks = if is_curve { "Bands" } else { "Bars" };
    format!("{marks} are 95% intervals.")
}

pub(super) fn hidden_rows_note(hidden: usize) -> Option<String> {
    let rows = words::counted(hidden as u64, "more row");
    (hidden > 0).then(|| format!("There is no room for {rows}."))
}
