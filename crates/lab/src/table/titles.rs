//! Short names for rows.

use std::collections::HashMap;
use std::fmt;

use itertools::{Itertools, izip};

use super::{Column, Datum, text};

/// A row's names, and what tells it from its namesakes: `td vs random, episodes=100`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Title {
    /// The agent's, then any opponent's.
    pub names: Vec<String>,
    /// Each as `column=value`.
    pub values: Vec<String>,
}

impl fmt::Display for Title {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names = self.names.join(" vs ");
        let parts = std::iter::once(&names).filter(|names| !names.is_empty()).chain(&self.values);
        write!(out, "{}", parts.format(", "))
    }
}

impl Title {
    /// A row's names, and its values in the columns that are `included`.
    pub fn new(columns: &[Column], row: &[Datum], included: &[bool]) -> Self {
        let mut values = Vec::new();
        for (column, datum, &is_included) in izip!(columns, row, included) {
            if let Some(value) = datum
                && is_included
                && !column.is_name()
            {
                values.push(format!("{}={value}", column.name));
            }
        }
        Self { names: names(columns, row), values }
    }
}

/// The title of each row.
pub(crate) fn titles(columns: &[Column], rows: &[Vec<Datum>]) -> Vec<Title> {
    let namesakes = rows.iter().into_group_map_by(|row| names(columns, row));
    let by_names: HashMap<_, _> =
        namesakes.iter().map(|(names, rows)| (names, varying(columns, rows))).collect();
    rows.iter().map(|row| Title::new(columns, row, &by_names[&names(columns, row)])).collect()
}

/// For each column, whether two rows have different values in it. A row without one does not count.
pub(crate) fn varying(columns: &[Column], rows: &[impl AsRef<[Datum]>]) -> Vec<bool> {
    let values = |place: usize| rows.iter().filter_map(move |row| row.as_ref()[place].as_ref());
    (0..columns.len()).map(|place| !values(place).all_equal()).collect()
}

fn names(columns: &[Column], row: &[Datum]) -> Vec<String> {
    columns.iter().positions(Column::is_name).map(|place| text::plain(&row[place])).collect()
}
