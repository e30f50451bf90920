//! What each row of a chart is, in the columns that tell rows apart.

use arena_lab::analysis::{Summary, SummaryRow};
use arena_lab::table::{Column, text};
use itertools::Itertools;

/// The names, and the parameters in which rows differ.
pub(super) struct Labels {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Option<LabelValue>>>,
}

pub(super) struct LabelValue {
    pub text: String,
    /// The same as a number, if it is one.
    pub number: Option<f64>,
}

/// A row's texts in some of the columns.
pub(super) type Key<'a> = Vec<Option<&'a str>>;

impl Labels {
    pub fn of(summary: &Summary) -> Self {
        let is_kept = |&place: &usize| {
            let mut values = summary.rows.iter().filter_map(|row| row.labels[place].as_ref());
            summary.labels[place].column.is_name() || !values.all_equal()
        };
        let kept = (0..summary.labels.len()).filter(is_kept).collect_vec();

        let value = |row: &SummaryRow, place: usize| {
            let datum = &row.labels[place];
            Some(LabelValue { number: datum.as_ref()?.as_number(), text: text::plain(datum) })
        };
        let values = |row| kept.iter().map(|&place| value(row, place)).collect();
        let column = |&place: &usize| {
            let mut column = summary.labels[place].column.clone().headed_by_name();
            summary.wording().head(&mut column);
            column
        };
        Self {
            columns: kept.iter().map(column).collect(),
            rows: summary.rows.iter().map(values).collect(),
        }
    }

    /// A row's full name, such as `alphabeta vs pattern, depth=4`.
    pub fn name(&self, row: usize) -> String {
        let all = (0..self.columns.len()).collect_vec();
        self.describe(&all, &self.key(row, &all))
    }

    /// A key in words.
    pub fn describe(&self, places: &[usize], key: &Key) -> String {
        let mut name = String::new();
        for (&place, value) in places.iter().zip(key) {
            let Some(value) = value else { continue };
            let column = &self.columns[place];
            let comma = if name.is_empty() { "" } else { ", " };
            name += &if !column.is_name() {
                format!("{comma}{}={value}", column.heading)
            } else if column.is_of_opponent() {
                format!(" vs {value}")
            } else {
                format!("{comma}{value}")
            };
        }
        name.trim_start().to_owned()
    }

    pub fn key(&self, row: usize, places: &[usize]) -> Key<'_> {
        places.iter().map(|&place| Some(self.rows[row][place].as_ref()?.text.as_str())).collect()
    }

    /// Each row's key in turn.
    pub fn keys(&self, places: &[usize]) -> impl Iterator<Item = Key<'_>> {
        (0..self.rows.len()).map(move |row| self.key(row, places))
    }

    /// Each row's number in a column, if it has one.
    pub fn numbers(&self, place: usize) -> impl Iterator<Item = Option<f64>> {
        self.rows.iter().map(move |row| row[place].as_ref()?.number)
    }

    /// The places of all columns but one.
    pub fn others(&self, place: usize) -> Vec<usize> {
        (0..self.columns.len()).filter(|&other| other != place).collect()
    }
}
