//! `--pivot`: one figure as a grid over two columns.

use std::collections::HashMap;

use arena_core::model::{Error, Value};

use super::summary::LABEL_WIDTH;
use crate::analysis::RowOptions;
use crate::analysis::summary::{self, Summary, find_column};
use crate::table::section::{Column, Section, shorten_apart};
use crate::table::{self, Datum, Field, Report, Sheet, distinct, lookup, number};

/// The columns that hold names, each of which stands for many parameters.
const NAMES: [&str; 3] = ["spec", "agent", "opponent"];

/// One row of a summary, placed in its grid.
struct Entry {
    /// The other swept values, which choose the grid.
    block: Vec<Datum>,
    /// The values that lead its line for programs.
    leading: Vec<Datum>,
    down: Datum,
    across: Datum,
    value: Datum,
    readable: String,
}

pub fn report(summaries: &[Summary], options: &RowOptions) -> Result<Report<'static>, Error> {
    let spec = (summaries.len() > 1).then(|| "spec".to_owned());
    let labels = summaries.iter().flat_map(|summary| summary.label_columns.clone());
    let labels = distinct(spec.into_iter().chain(labels));
    let axes =
        options.pivot.iter().map(|typed| Ok(&labels[find_column("--pivot", typed, &labels)?]));
    let (down, across) = match axes.collect::<Result<Vec<_>, Error>>()?[..] {
        [down, across] if down != across => (down, across),
        _ => {
            return Err(Error::Usage(
                "--pivot takes two different columns, such as --pivot depth,ghosts".to_owned(),
            ));
        }
    };

    let columns = summary::sheet(summaries, options).columns;
    let figure = &columns[find_column("--value", options.figure(), &columns)?];
    let measured = figure.trim_end_matches("_lo").trim_end_matches("_hi");
    let rows = summary::flat_rows(summaries).into_iter();
    let rows: Vec<_> = rows
        .map(|(fields, row)| (fields.all(), row.figure(measured).map(|figure| figure.kind)))
        .collect();
    let varies = |name: &String| distinct(rows.iter().map(|row| lookup(&row.0, name))).len() > 1;
    let others = labels.iter().cloned();
    let mut leading: Vec<_> =
        others.filter(|name| name != down && name != across && varies(name)).collect();

    // What the names already tell, such as each student's `command`, must not split the grid.
    let fields: Vec<_> = rows.iter().map(|row| &row.0[..]).collect();
    let axes = [&**down, &**across];
    let named_axes: Vec<_> = axes.into_iter().filter(|axis| NAMES.contains(axis)).collect();
    let splits = |name: &&String| {
        !follows(&fields, name, if NAMES.contains(&name.as_str()) { &named_axes } else { &NAMES })
    };
    let others: Vec<_> = leading.iter().filter(splits).cloned().collect();
    let line: Vec<_> = others.iter().chain([down]).map(String::as_str).collect();
    leading.retain(|name| follows(&fields, name, &line));

    let entry = |(fields, kind): &(Vec<Field>, Option<_>)| {
        let value = lookup(fields, figure);
        let readable = kind
            .zip(value.as_ref().and_then(Value::as_number))
            .map(|(kind, value)| number::readable(kind, value));
        Entry {
            block: others.iter().map(|name| lookup(fields, name)).collect(),
            leading: leading.iter().map(|name| lookup(fields, name)).collect(),
            down: lookup(fields, down),
            across: lookup(fields, across),
            readable: readable.unwrap_or_else(|| table::text(&value)),
            value,
        }
    };

    let entries = rows.iter().map(entry).collect();
    Ok(Grid { entries, others: &others, leading: &leading, down, across, figure }.report())
}

/// Whether rows that agree in the `given` columns always agree in `column`.
fn follows(rows: &[&[Field]], column: &str, given: &[&str]) -> bool {
    let mut seen = HashMap::new();
    rows.iter().all(|fields| {
        let key: Vec<_> = given.iter().map(|name| table::text(&lookup(fields, name))).collect();
        let value = lookup(fields, column);
        *seen.entry(key).or_insert(value.clone()) == value
    })
}

struct Grid<'a> {
    entries: Vec<Entry>,
    others: &'a [String],
    leading: &'a [String],
    down: &'a str,
    across: &'a str,
    figure: &'a str,
}

impl Grid<'_> {
    /// For programs the blocks are told apart by leading columns, and for people by titles.
    fn report(&self) -> Report<'static> {
        let acrosses = distinct(self.entries.iter().map(|entry| &entry.across));
        let headings: Vec<_> = acrosses
            .iter()
            .map(|value| match value {
                Some(_) => format!("{}={}", self.across, table::text(value)),
                None => format!("no {}", self.across),
            })
            .collect();

        let short_headings = shorten_apart(&headings, LABEL_WIDTH);
        let mut rows = Vec::new();
        let mut sections = Vec::new();
        for block in distinct(self.entries.iter().map(|entry| &entry.block)) {
            let entries: Vec<_> =
                self.entries.iter().filter(|entry| entry.block == *block).collect();
            let downs = distinct(entries.iter().map(|entry| &entry.down));
            let at = |down: &Datum, across: &Datum| {
                entries.iter().find(|entry| entry.down == *down && entry.across == *across)
            };

            for &down in &downs {
                let values = acrosses
                    .iter()
                    .map(|across| at(down, across).and_then(|entry| entry.value.clone()));
                let first = entries.iter().filter(|entry| entry.down == *down).take(1);
                let leading = first.flat_map(|entry| &entry.leading);
                rows.push(leading.chain([down]).cloned().chain(values).collect());
            }

            let name = |down: &&Datum| down.as_ref().map_or("none".into(), |_| table::text(down));
            let names: Vec<_> = downs.iter().map(name).collect();
            let key = (self.down.to_owned(), shorten_apart(&names, LABEL_WIDTH));

            let column = |(across, heading): (&&Datum, &String)| -> Vec<Column> {
                let texts = downs.iter().map(|down| {
                    at(down, across).map(|entry| entry.readable.clone()).unwrap_or_default()
                });
                vec![(heading.clone(), texts.collect())]
            };

            let setting = self
                .others
                .iter()
                .zip(block)
                .filter_map(|(name, value)| Some(format!(", {name}={}", value.as_ref()?)));
            let title = format!("{}{}", self.figure, setting.collect::<String>());

            sections.push(Section::of_columns(
                &title,
                &[key],
                acrosses.iter().zip(&short_headings).map(column).collect(),
            ));
        }

        let columns = [self.leading, &[self.down.to_owned()], &headings].concat();
        Report { data: Sheet::new(columns, rows), sections }
    }
}
