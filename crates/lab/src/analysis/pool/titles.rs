//! Short names for rows.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use crate::table::{Column, Datum, text};

/// Each row by its names and what tells it from its namesakes: `td vs random, episodes=100`.
pub(crate) fn titles(columns: &[Column], rows: &[Vec<Datum>]) -> Vec<String> {
    let name_places = columns.iter().positions(Column::is_name).collect_vec();
    let name = |row: &Vec<Datum>| name_places.iter().map(|&at| text::plain(&row[at])).join(" vs ");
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

    let title = |(row, name): (&Vec<Datum>, &String)| {
        let mut parts = Vec::new();
        if !name.is_empty() {
            parts.push(name.clone());
        }
        for (place, datum) in row.iter().enumerate() {
            if let Some(value) = datum
                && varying.contains(&(name, place))
            {
                parts.push(format!("{}={value}", columns[place].name));
            }
        }
        parts.join(", ")
    };
    rows.iter().zip(&names).map(title).collect()
}
