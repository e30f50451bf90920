//! A summary as tables for people: the headline figures, and the parameters that vary.

use std::slice;

pub use super::published::section as published;
use super::{LABEL_WIDTH, chosen, ranking};
use crate::analysis::Summary;
use crate::analysis::summary::{ColumnGroup, SummaryColumn};
use crate::spec::Prominence;
use crate::table::text::shorten;
use crate::table::{Section, TextColumn};

/// The main table, then the published figures and a round robin's ranking.
pub(super) fn sections(summary: &Summary) -> Vec<Section<'static>> {
    if !summary.chosen_columns.is_empty() {
        return vec![main_table(summary, LABEL_WIDTH)];
    }

    let mut sections = Vec::new();
    if !summary.is_ranking() {
        sections.push(main_table(summary, LABEL_WIDTH));
    }
    if !summary.is_pooled() {
        sections.extend(published(summary, LABEL_WIDTH));
    }
    sections.extend(ranking::sections(summary, LABEL_WIDTH));
    sections
}

/// One line for each row, with labels no wider than `label_width`.
pub fn main_table(summary: &Summary, label_width: usize) -> Section<'static> {
    if !summary.chosen_columns.is_empty() {
        return chosen::section(summary, label_width);
    }

    let mut columns = summary.columns();
    columns.retain(|own| own.group != ColumnGroup::Labels);
    columns.sort_by_key(|own| own.figure.map(|place| is_detail(summary.figures[place].prominence)));
    let groups = columns.iter().filter_map(|own| with_interval(summary, own)).collect();

    let key = key_columns(summary, label_width);
    let mut section = Section::from_columns(&summary.title(), key, groups);
    summary.label_sentences().add_to(slice::from_mut(&mut section));
    let scoring = &summary.results.plan.scoring;
    if !scoring.is_match() && scoring.has_goal() {
        section.notes.push("Average steps counts completed games only.".to_owned());
    }
    summary.sentences().add_to(slice::from_mut(&mut section));
    section
}

fn is_detail(prominence: Prominence) -> bool {
    !matches!(prominence, Prominence::Headline | Prominence::Main | Prominence::MainUnlessZero)
}

/// The columns that say what each row is: its number, then its labels.
pub(super) fn key_columns(summary: &Summary, label_width: usize) -> Vec<TextColumn> {
    let mut key = Vec::new();
    for own in summary.columns().iter().filter(|own| own.group == ColumnGroup::Labels) {
        if let Some(mut label) = texts(summary, own) {
            label.column.heading = shorten(&label.column.heading, label_width);
            key.push(label.shortened(label_width));
        }
    }
    key
}

/// A column, if people see it.
fn texts(summary: &Summary, own: &SummaryColumn) -> Option<TextColumn> {
    let text = own.text.as_ref()?;
    Some(TextColumn::new(own.column.clone(), summary.rows.iter().map(text)))
}

/// The same, followed by its interval if it is a headline figure.
fn with_interval(summary: &Summary, own: &SummaryColumn) -> Option<Vec<TextColumn>> {
    let mut group = vec![texts(summary, own)?];
    if let Some(place) = own.figure
        && summary.figures[place].prominence == Prominence::Headline
    {
        group.push(summary.interval_column(place));
    }
    Some(group)
}
