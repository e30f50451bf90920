//! Short names for rows.

use std::collections::{HashMap, HashSet};
use std::fmt;

use itertools::Itertools;

use crate::table::{Column, Datum, text};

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

/// The title of each row.
pub(crate) fn titles(columns: &[Column], rows: &[Vec<Datum>]) -> Vec<Title> {
    let name_places = columns.iter().positions(Column::is_name).collect_vec();
    let name = |row: &Vec<Datum>| name_places.iter().map(|&at| text::plain(&row[at])).collect_vec();
    let names = rows.iter().map(name).collect_vec();

    // Both are by name and column.
    let mut first_values = HashMap::new();
    let mut varying = HashSet::new();
    for (row, name) in rows.iter().zip(&names) {
        for (place, datum) in row.iter().enumerate() {
            let Some(value) = datum else { continue };
            if *first_values.entry((name, place)).or_insert(value) != value {
                varying.insert((name, place));
            }
        }
    }

    let title = |(row, name): (&Vec<Datum>, &Vec<String>)| {
        let mut values = Vec::new();
        for (place, datum) in row.iter().enumerate() {
            if let Some(value) = datum
                && varying.contains(&(name, place))
            {
                values.push(format!("{}={value}", columns[place].name));
            }
        }
        Title { names: name.clone(), values }
    };
    rows.iter().zip(&names).map(title).collect()
}
