//! Pooling, choosing and sorting the rows of runs, as the options ask.

use std::cmp::Ordering;
use std::collections::HashSet;

use arena_core::model::{Error, Value};
use arena_core::text::names;

use super::filter::Filter;
use super::summary::{self, Row, find_column, flat_rows, position};
use super::{RowOptions, Summary, pool};
use crate::stats::FigureKind;
use crate::store::Results;
use crate::table::{Datum, Field, distinct, lookup};

/// The summary of each run, with the rows that the options ask for.
pub fn summaries<'a>(runs: &'a [Results], options: &RowOptions) -> Result<Vec<Summary<'a>>, Error> {
    check_labels(runs, options)?;

    let mut summaries = Vec::new();
    for results in runs {
        let mut summary = Summary::new(results);
        if results.plan.round_robin
            && !options.pools()
            && options.columns.is_empty()
            && options.conditions.is_empty()
        {
            summary.ranking = Some(Box::new(ranking(results)?));
        }
        summaries.push(if options.pools() { pool::pooled(summary, options)? } else { summary });
    }
    summaries.iter_mut().for_each(|summary| summary.show_marks(options));

    let narrows = !options.conditions.is_empty() || options.top.is_some();
    if narrows || options.sort.is_some() || !options.columns.is_empty() {
        let columns = summary::columns(&summaries);
        if let Some(typed) = &options.sort {
            find_column("--sort", typed, &columns)?;
        }

        let chosen = options.columns.iter().map(|typed| find_column("--columns", typed, &columns));
        let chosen = distinct(chosen.collect::<Result<Vec<_>, _>>()?);
        let shown = narrows
            .then(|| shown_rows(&summaries, &columns, &label_columns(runs), options))
            .transpose()?;
        for (index, summary) in summaries.iter_mut().enumerate() {
            let rows = std::mem::take(&mut summary.rows);
            let rows = sorted(rows, options, |row| (summary.fields(row).all(), row));
            let is_shown =
                |row: &Row| shown.as_ref().is_none_or(|it| it.contains(&(index, row.cell)));
            (summary.rows, summary.hidden) = rows.into_iter().partition(is_shown);
            summary.chosen_columns = chosen.iter().map(|&at| columns[at].clone()).collect();
        }
    }

    Ok(summaries)
}

/// The whole ranking of a round robin.
pub fn ranking(results: &Results) -> Result<Summary<'_>, Error> {
    pool::pooled(Summary::new(results), &RowOptions { ranking: true, ..RowOptions::default() })
}

fn label_columns(runs: &[Results]) -> Vec<String> {
    distinct(runs.iter().flat_map(|results| results.plan.label_columns()))
}

/// Fails if `--over` or `--where` names what no cell has. Of several runs, some may lack a column or a value, but not all.
pub fn check_labels(runs: &[Results], options: &RowOptions) -> Result<(), Error> {
    let labels = &label_columns(runs);
    options.over.iter().try_for_each(|typed| find_column("--over", typed, labels).map(drop))?;
    for condition in &options.conditions {
        let mut values = Vec::new();
        for plan in runs.iter().map(|results| &results.plan) {
            if let Some(at) = position(&condition.column, &plan.label_columns()) {
                let swapped =
                    plan.cells.iter().filter(|_| plan.round_robin).filter_map(|it| it.swapped());
                values.extend(plan.cells.iter().map(|cell| plan.labels(cell).swap_remove(at)));
                values.extend(swapped.map(|cell| plan.labels(&cell).swap_remove(at)));
            }
        }

        if !values.is_empty() {
            condition.check(&values)?;
        }
    }

    Ok(())
}

/// The rows that pass `--where` and `--top`, by the number of their summary and their own.
fn shown_rows(
    summaries: &[Summary],
    columns: &[String],
    labels: &[String],
    options: &RowOptions,
) -> Result<HashSet<(usize, usize)>, Error> {
    // Those on columns that were pooled away have already chosen the cells.
    let mut conditions = options.conditions.clone();
    conditions.retain(|it| {
        position(&it.column, columns).is_some() || position(&it.column, labels).is_none()
    });
    let filter = Filter::new(&conditions, columns)?;

    let owners = summaries.iter().enumerate().flat_map(|(index, it)| vec![index; it.rows.len()]);
    let rows = flat_rows(summaries).into_iter().map(|(fields, row)| (fields.all(), row));
    let mut rows: Vec<_> = rows.zip(owners).collect();
    rows.retain(|((fields, _), _)| {
        filter.passes(&columns.iter().map(|name| lookup(fields, name)).collect::<Vec<Datum>>())
    });

    let rows = sorted(rows, options, |(described, _)| described.clone()).into_iter();
    let top = options.top.map_or(usize::MAX, |top| top as usize);
    Ok(rows.take(top).map(|((_, row), owner)| (owner, row.cell)).collect())
}

/// Puts the best first: high rates and scores, few steps, losses and nodes. Parameters and names
/// ascend, and unknown values come last.
pub(super) fn sorted<T>(
    items: Vec<T>,
    options: &RowOptions,
    describe: impl Fn(&T) -> (Vec<Field>, &Row),
) -> Vec<T> {
    let Some(wanted) = options.sort.as_deref().map(names::fold) else { return items };
    let mut descending = options.reverse;
    let mut keyed = Vec::new();
    for item in items {
        let (fields, row) = describe(&item);
        let (name, mut key) =
            fields.into_iter().find(|field| names::fold(&field.0) == wanted).unwrap_or_default();
        if let Some(figure) = row.figure(name.trim_end_matches("_lo").trim_end_matches("_hi")) {
            let less_is_better =
                matches!(figure.kind, FigureKind::Steps | FigureKind::Work | FigureKind::Cost)
                    || figure.name == "loss_rate";
            descending = less_is_better == options.reverse;
            // An agent that won every game has no finite Elo, yet it is the best.
            key = key.or(figure
                .estimate
                .unbounded()
                .filter(|_| figure.name == name)
                .map(Value::Float));
        }
        keyed.push((key, item));
    }

    keyed.sort_by(|a, b| match (&a.0, &b.0) {
        (Some(a), Some(b)) if descending => order(b, a),
        (Some(a), Some(b)) => order(a, b),
        (a, b) => a.is_none().cmp(&b.is_none()),
    });
    keyed.into_iter().map(|(_, item)| item).collect()
}

fn order(a: &Value, b: &Value) -> Ordering {
    match (a.as_number(), b.as_number()) {
        (Some(a), Some(b)) => a.total_cmp(&b),
        (None, None) => a.to_string().cmp(&b.to_string()),
        (a, b) => a.is_none().cmp(&b.is_none()),
    }
}
