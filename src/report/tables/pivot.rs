//! `--pivot`: one figure as a grid over two columns.

use super::section::{Column, Section, shorten};
use super::summary::LABEL_WIDTH;
use crate::analysis::sheet::{self, Datum, Field, distinct, lookup};
use crate::analysis::summary::{self, Summary, find_column};
use crate::analysis::{RowOptions, Sheet};
use crate::model::{Error, Value};
use crate::report::{Report, number};

/// One row of a summary, placed in its grid.
struct Entry {
    /// The other swept values, which choose the grid.
    block: Vec<Datum>,
    down: Datum,
    across: Datum,
    value: Datum,
    readable: String,
}

pub(crate) fn report(
    summaries: &[Summary],
    options: &RowOptions,
) -> Result<Report<'static>, Error> {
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
    let others: Vec<_> =
        others.filter(|name| name != down && name != across && varies(name)).collect();
    let entry = |(fields, kind): &(Vec<Field>, Option<_>)| {
        let value = lookup(fields, figure);
        let readable = kind
            .zip(value.as_ref().and_then(Value::as_number))
            .map(|(kind, value)| number::readable(kind, value));
        Entry {
            block: others.iter().map(|name| lookup(fields, name)).collect(),
            down: lookup(fields, down),
            across: lookup(fields, across),
            readable: readable.unwrap_or_else(|| sheet::text(&value)),
            value,
        }
    };

    let grid =
        Grid { entries: rows.iter().map(entry).collect(), others: &others, down, across, figure };
    Ok(grid.report())
}

struct Grid<'a> {
    entries: Vec<Entry>,
    others: &'a [String],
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
                Some(_) => format!("{}={}", self.across, sheet::text(value)),
                None => format!("no {}", self.across),
            })
            .collect();

        let (mut rows, mut sections) = (Vec::new(), Vec::new());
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
                rows.push(block.iter().chain([down]).cloned().chain(values).collect());
            }

            let key = (
                self.down.to_owned(),
                downs
                    .iter()
                    .map(|down| match down {
                        Some(_) => shorten(&sheet::text(down), LABEL_WIDTH),
                        None => "none".to_owned(),
                    })
                    .collect(),
            );

            let column = |(across, heading): (&&Datum, &String)| -> Vec<Column> {
                let texts = downs.iter().map(|down| {
                    at(down, across).map(|entry| entry.readable.clone()).unwrap_or_default()
                });
                vec![(shorten(heading, LABEL_WIDTH), texts.collect())]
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
                acrosses.iter().zip(&headings).map(column).collect(),
            ));
        }

        let columns = [self.others, &[self.down.to_owned()], &headings].concat();
        Report { data: Sheet::new(columns, rows), sections }
    }
}
