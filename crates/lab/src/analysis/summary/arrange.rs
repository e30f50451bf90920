//! Pooling, choosing and sorting the rows of runs, as the options ask.

use arena_core::model::Error;
use itertools::Itertools;

use super::{Joined, Summary};
use crate::analysis::filter::Filter;
use crate::analysis::options::{find_columns, position};
use crate::analysis::{AnalysisError, Condition, RowOptions, find_column};
use crate::spec::Plan;
use crate::store::Results;
use crate::table::{Column, Datum};

/// The summary of each run, with the rows that the options ask for.
pub fn summaries<'a>(runs: &'a [Results], options: &RowOptions) -> Result<Vec<Summary<'a>>, Error> {
    check_labels(runs, options)?;
    let mut summaries: Vec<_> =
        runs.iter().map(|results| summary(results, options)).try_collect()?;

    let chooses = !options.conditions.is_empty() || options.top.is_some();
    if chooses || options.sort.is_some() || !options.columns.is_empty() {
        choose(&mut summaries, &label_columns(runs), options)?;
    }
    Ok(summaries)
}

/// The whole ranking of a round robin.
pub fn ranking(results: &Results) -> Result<Summary<'_>, Error> {
    Summary::pool(results, &RowOptions { ranking: true, ..RowOptions::default() })
}

fn summary<'a>(results: &'a Results, options: &RowOptions) -> Result<Summary<'a>, Error> {
    let mut summary =
        if options.pools() { Summary::pool(results, options)? } else { Summary::new(results) };
    let is_whole = !options.pools() && options.columns.is_empty() && options.conditions.is_empty();
    if results.plan.round_robin && is_whole {
        summary.ranking = Some(Box::new(ranking(results)?));
    }

    summary.choose_optional_columns(options);
    Ok(summary)
}

/// Applies `--sort`, `--where`, `--top` and `--columns` to all summaries together.
fn choose(
    summaries: &mut [Summary],
    labels: &[Column],
    options: &RowOptions,
) -> Result<(), AnalysisError> {
    let mut joined = Joined::new(summaries);
    if let Some(typed) = &options.sort {
        joined.sort(find_column("--sort", typed, &joined.columns)?, options.reverse);
    }
    let Joined { columns, rows, .. } = joined;
    let chosen = find_columns("--columns", &options.columns, &columns)?;

    // A condition on a column that was pooled away has already chosen the cells.
    let is_pooled_away = |condition: &Condition| {
        position(&condition.column, &columns).is_none()
            && position(&condition.column, labels).is_some()
    };
    let conditions = options.conditions.iter().filter(|condition| !is_pooled_away(condition));
    let filter = Filter::new(conditions, &columns)?;

    let mut unsorted = Vec::new();
    for summary in summaries.iter_mut() {
        summary.chosen_columns = chosen.iter().map(|&place| columns[place].clone()).collect();
        unsorted.push(summary.rows.drain(..).map(Some).collect_vec());
    }

    let mut room = options.row_limit();
    for row in rows {
        let summary = &mut summaries[row.summary];
        let own = unsorted[row.summary][row.index].take();
        if room > 0 && filter.passes(&row.values) {
            room -= 1;
            summary.rows.extend(own);
        } else {
            summary.hidden.extend(own);
        }
    }
    Ok(())
}

fn label_columns(runs: &[Results]) -> Vec<Column> {
    let all = runs.iter().flat_map(|results| results.plan.label_schema());
    all.unique_by(|column| column.name.clone()).collect()
}

/// Fails if `--over` or `--where` names what no cell has. Of several runs, some may lack a column
/// or a value, but not all.
pub fn check_labels(runs: &[Results], options: &RowOptions) -> Result<(), Error> {
    find_columns("--over", &options.over, &label_columns(runs))?;
    for condition in &options.conditions {
        let values = runs.iter().flat_map(|results| label_values(&results.plan, &condition.column));
        let values = values.collect_vec();
        if !values.is_empty() {
            condition.check(&values)?;
        }
    }
    Ok(())
}

/// The values that a plan has in the label column that `typed` means.
fn label_values(plan: &Plan, typed: &str) -> Vec<Datum> {
    let Some(place) = position(typed, &plan.label_schema()) else { return Vec::new() };
    let mut values = Vec::new();
    for cell in &plan.cells {
        values.push(plan.labels(cell).swap_remove(place));
        if plan.round_robin
            && let Some(swapped) = cell.swapped()
        {
            values.push(plan.labels(&swapped).swap_remove(place));
        }
    }
    values
}
