//! `--columns`: a table for people with just the columns that were asked for.

use arena_core::model::Value;

use super::summary::{heading, title};
use crate::analysis::Summary;
use crate::table::section::{Column, Section, shorten_apart};
use crate::table::{self, lookup, number};

/// A figure brings its interval, unless one of its bounds is chosen too.
pub fn table(summary: &Summary, label_width: usize) -> Section<'static> {
    let fields: Vec<_> = summary.rows.iter().map(|row| summary.fields(row).all()).collect();
    let model = |name: &str| summary.model_row().and_then(|row| row.figure(name));
    let is_chosen = |name: String| summary.chosen_columns.contains(&name);

    let group = |name: &String| -> Vec<Column> {
        let figure = model(name.trim_end_matches("_lo").trim_end_matches("_hi"));
        let texts = fields.iter().map(|row| {
            let datum = if name == "spec" {
                Some((*summary.results.plan.name).into())
            } else {
                lookup(row, name)
            };
            let number = figure.zip(datum.as_ref().and_then(Value::as_number));
            number
                .map_or_else(|| table::text(&datum), |(it, value)| number::readable(it.kind, value))
        });

        let heading = if model(name).is_some() { heading(name) } else { name.clone() };
        let mut columns = vec![(heading, shorten_apart(&texts.collect::<Vec<_>>(), label_width))];
        let has_bounds = is_chosen(format!("{name}_lo")) || is_chosen(format!("{name}_hi"));
        if model(name).is_some_and(|figure| figure.kind.has_interval()) && !has_bounds {
            let intervals = summary.rows.iter().map(|row| match row.figure(name) {
                Some(figure) if row.exact && figure.estimate.value.is_some() => "exact".to_owned(),
                Some(figure) => number::interval(figure.kind, &figure.estimate),
                None => String::new(),
            });
            columns.push(("95% CI".to_owned(), intervals.collect()));
        }
        columns
    };

    let is_label = |name: &&String| summary.label_columns.contains(name) || *name == "cell";
    let labels = summary.chosen_columns.iter().take_while(is_label).count().max(1);
    let mut groups: Vec<_> = summary.chosen_columns.iter().map(group).collect();
    let key: Vec<_> = groups.drain(..labels).flatten().collect();

    let mut section = Section::of_columns(&title(summary), &key, groups);
    section.notes = summary.caveats();
    section
}
