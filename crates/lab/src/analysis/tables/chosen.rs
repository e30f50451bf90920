//! `--columns`: a table for people with just the columns that were asked for.

use std::slice;

use itertools::Itertools;

use crate::analysis::Summary;
use crate::analysis::summary::SummaryColumn;
use crate::table::{Column, Section, TextColumn, text};

pub(super) fn section(summary: &Summary, label_width: usize) -> Section<'static> {
    let all = summary.columns();
    let group = |chosen: &Column| match all.iter().find(|own| own.column.name == chosen.name) {
        Some(own) => with_interval(summary, own, label_width),
        // It is a column of another run.
        None => {
            let blanks = vec![String::new(); summary.rows.len()];
            vec![TextColumn::new(chosen.clone().headed_by_name(), blanks)]
        }
    };
    let mut groups = summary.chosen_columns.iter().map(group).collect_vec();

    let is_label = |chosen: &&Column| {
        chosen.name == Column::cell().name
            || summary.labels.iter().any(|label| label.column.name == chosen.name)
    };
    let key_length = summary.chosen_columns.iter().take_while(is_label).count().max(1);
    let key = groups.drain(..key_length).flatten().collect();

    let mut section = Section::from_columns(&summary.title(), key, groups);
    summary.sentences().add_to(slice::from_mut(&mut section));
    section
}

/// A figure brings its interval, unless one of its bounds is chosen too.
fn with_interval(summary: &Summary, own: &SummaryColumn, label_width: usize) -> Vec<TextColumn> {
    let texts =
        summary.rows.iter().map(|row| text::readable(own.column.figure_kind(), &(own.value)(row)));
    let column = own.column.clone();
    let column = if own.figure.is_some() { column } else { column.headed_by_name() };
    let mut group = vec![TextColumn::new(column, texts).shortened(label_width)];

    let is_chosen =
        |bound: &Column| summary.chosen_columns.iter().any(|chosen| chosen.name == bound.name);
    if let Some(place) = own.figure
        && let Some(bounds) = own.column.bounds()
        && !bounds.iter().any(is_chosen)
    {
        group.push(summary.interval_column(place));
    }
    group
}
