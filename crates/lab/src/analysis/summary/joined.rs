//! The rows of several summaries under one set of columns.

use std::cmp::Ordering;

use arena_core::model::Value;
use itertools::Itertools;

use super::Summary;
use crate::analysis::RowOptions;
use crate::analysis::options::position;
use crate::table::{self, Column, ColumnKind, Datum, FigureKind, Table, text};

/// The shown rows of some summaries, with every column that any of them gives programs.
pub(crate) struct Joined<'s> {
    summaries: &'s [Summary<'s>],
    pub columns: Vec<Column>,
    /// By summary and column. The same name may be a score in one game, and points in another.
    figure_kinds: Vec<Vec<Option<FigureKind>>>,
    pub rows: Vec<JoinedRow>,
}

pub(crate) struct JoinedRow {
    /// The place of its summary, and its place among that one's rows.
    pub summary: usize,
    pub index: usize,
    pub values: Vec<Datum>,
}

impl<'s> Joined<'s> {
    pub fn new(summaries: &'s [Summary<'s>]) -> Self {
        let data_columns = |summary: &'s Summary<'s>| match summary.all_rows().next() {
            Some(_) => summary.data_columns(summaries.len() > 1),
            None => Vec::new(),
        };
        let by_summary = summaries.iter().map(data_columns).collect_vec();
        let in_groups = by_summary.iter().flatten().sorted_by_key(|own| own.group);
        let columns = table::merge_columns(in_groups.map(|own| &own.column));

        let mut rows = Vec::new();
        let mut figure_kinds = Vec::new();
        for (summary, own_columns) in by_summary.iter().enumerate() {
            let find =
                |column: &Column| own_columns.iter().find(|own| own.column.name == column.name);
            let sources = columns.iter().map(find).collect_vec();
            figure_kinds.push(sources.iter().map(|&source| source?.column.figure_kind()).collect());
            for (index, row) in summaries[summary].rows.iter().enumerate() {
                let values = sources.iter().map(|&source| (source?.value)(row)).collect();
                rows.push(JoinedRow { summary, index, values });
            }
        }
        Self { summaries, columns, figure_kinds, rows }
    }

    /// The place of the column with this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }

    /// One of a row's values as people get it.
    pub fn readable(&self, row: &JoinedRow, place: usize) -> String {
        text::readable(self.figure_kinds[row.summary][place], &row.values[place])
    }

    /// Orders the rows by a column, in that column's own direction. Unknown values come last.
    pub fn sort(&mut self, place: usize, reverse: bool) {
        let descending = self.columns[place].sorts_descending() != reverse;
        let rows = std::mem::take(&mut self.rows);
        let mut keyed = rows.into_iter().map(|row| (self.sort_key(&row, place), row)).collect_vec();
        keyed.sort_by(|(a, _), (b, _)| match (a, b) {
            (Some(a), Some(b)) if descending => compare(b, a),
            (Some(a), Some(b)) => compare(a, b),
            _ => a.is_none().cmp(&b.is_none()),
        });
        self.rows = keyed.into_iter().map(|(_, row)| row).collect();
    }

    fn sort_key(&self, row: &JoinedRow, place: usize) -> Datum {
        let column = &self.columns[place];
        if row.values[place].is_some() || !matches!(column.kind, ColumnKind::Figure(_)) {
            return row.values[place].clone();
        }

        // An agent that won every game has no finite Elo, yet it is the best.
        let summary = &self.summaries[row.summary];
        let estimate = summary.rows[row.index].estimates[summary.figure_position(&column.name)?];
        estimate.unbounded().map(Value::Float)
    }
}

/// Numbers come before texts.
fn compare(a: &Value, b: &Value) -> Ordering {
    match (a.as_number(), b.as_number()) {
        (Some(a), Some(b)) => a.total_cmp(&b),
        (None, None) => a.to_string().cmp(&b.to_string()),
        (a, b) => a.is_none().cmp(&b.is_none()),
    }
}

/// The table for programs: every shown row of every summary, with the chosen columns or with all.
pub fn table(summaries: &[Summary], options: &RowOptions) -> Table<'static> {
    let mut joined = Joined::new(summaries);
    if let Some(place) = options.sort.as_ref().and_then(|typed| position(typed, &joined.columns)) {
        joined.sort(place, options.reverse);
    }

    let chosen = summaries.first().map_or(&[][..], |summary| &summary.chosen_columns);
    let chosen = chosen.iter().filter_map(|column| joined.position(&column.name)).collect_vec();
    let rows = joined.rows.into_iter().map(|row| row.values).collect();
    let mut table = Table::from_rows(joined.columns, rows);
    for summary in summaries {
        table.head_columns(summary.wording());
    }
    if chosen.is_empty() { table } else { table.select(chosen) }
}
