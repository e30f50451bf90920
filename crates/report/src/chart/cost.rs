//! Strength against cost, for runs with `--cost`.

use arena_core::model::Team;
use arena_lab::analysis::{Summary, SummaryRow};
use arena_lab::spec::{FigureSource, MoveCost};
use arena_lab::table::{Column, FigureKind, text};
use itertools::Itertools;

use super::custom::Series;
use super::labels::Labels;
use super::of_summary::{axis_title, hidden_rows_note, interval_note};
use super::{Chart, DataPoint, MAX_POINTS};

impl Chart {
    /// A figure over the time of a move, with a point for each row and a line for each agent's
    /// settings under one set-up and opponent. A run that was not measured has no such chart.
    pub(super) fn against_cost(summary: &Summary, labels: &Labels, name: &str) -> Option<Self> {
        let place = summary.figure_position(name)?;
        let figure = &summary.figures[place];
        let mean_time = FigureSource::Cost(MoveCost::MeanTime);
        let time_place = summary.figures.iter().position(|figure| figure.source == mean_time)?;
        if figure.kind() == FigureKind::Cost {
            return None;
        }

        let rows = &summary.rows[..summary.rows.len().min(MAX_POINTS)];
        let series_name = |row| describe(summary, row, |column| !is_setting(column));
        let mut series = Vec::new();
        for name in rows.iter().map(series_name).unique() {
            let mut points = Vec::new();
            for (index, row) in rows.iter().enumerate().filter(|(_, row)| series_name(row) == name)
            {
                let Some(time) = row.estimates[time_place].value else { continue };
                let mut point = DataPoint::new(&labels.name(index), row.estimates[place]);
                point.label = describe(summary, row, is_setting);
                points.push((time, point));
            }
            if !points.is_empty() {
                series.push(Series { name, joined: points.len() > 1, points });
            }
        }
        if series.is_empty() {
            return None;
        }

        let mut notes =
            series.iter().map(|own| own.joined).unique().map(interval_note).collect_vec();
        notes.push("Times are by the clock.".to_owned());
        notes.extend(hidden_rows_note(summary.rows.len() - rows.len()));
        notes.extend(summary.sentences().notes);

        let time_heading = summary.wording().heading(summary.figures[time_place].name());
        let across = (time_heading.unwrap_or("milliseconds a move"), FigureKind::Cost);
        let chart = Self::curves(axis_title(summary, figure), figure.kind(), across, series);
        Some(Self { caption: summary.title(), notes, ..chart })
    }
}

/// Whether a column is one of the agent's parameters.
fn is_setting(column: &Column) -> bool {
    column.team == Some(Team::Agent) && !column.is_name()
}

/// A row's values in those of the wanted columns that vary. The agent's name always counts.
fn describe(summary: &Summary, row: &SummaryRow, is_wanted: impl Fn(&Column) -> bool) -> String {
    let mut parts = Vec::new();
    for (label, datum) in summary.labels.iter().zip(&row.labels) {
        let column = &label.column;
        if datum.is_none() || !is_wanted(column) {
            continue;
        }

        let value = text::plain(datum);
        if column.is_name() && !column.is_of_opponent() {
            parts.push(value);
        } else if label.varies {
            let lead = if column.is_name() { "vs" } else { summary.wording().name(column) };
            parts.push(format!("{lead} {value}"));
        }
    }
    parts.join(", ")
}
