//! Short names for rows.

use std::collections::HashMap;

use crate::table::{self, Datum};

/// Each row by its names and what tells it from its namesakes: `td vs random, episodes=100`.
pub(super) fn titles(columns: &[String], rows: &[Vec<Datum>]) -> Vec<String> {
    let is_name = |at: &usize| ["agent", "opponent"].contains(&&*columns[*at]);
    let names = |row: &Vec<Datum>| {
        let names = (0..columns.len()).filter(is_name).map(|at| table::text(&row[at]));
        names.collect::<Vec<_>>().join(" vs ")
    };
    let names: Vec<_> = rows.iter().map(names).collect();

    // By names and column: a value, and whether there is another.
    let mut seen = HashMap::new();
    for (row, names) in rows.iter().zip(&names) {
        for (at, value) in row.iter().enumerate().filter(|(_, value)| value.is_some()) {
            let (first, varies) = seen.entry((names, at)).or_insert((value, false));
            *varies |= *first != value;
        }
    }

    let title = |(row, names): (&Vec<Datum>, &String)| {
        let told = columns.iter().zip(row).enumerate().filter_map(|(at, (column, value))| {
            let value = value.as_ref()?;
            seen[&(names, at)].1.then(|| format!("{column}={value}"))
        });
        let names = Some(names.clone()).filter(|names| !names.is_empty());
        names.into_iter().chain(told).collect::<Vec<_>>().join(", ")
    };
    rows.iter().zip(&names).map(title).collect()
}
