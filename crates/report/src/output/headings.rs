//! Checks that each heading is for a column that there is.

use arena_core::model::Error;
use arena_core::text::names;
use arena_lab::analysis::{AnalysisError, RowOptions};
use arena_lab::store::Results;
use arena_lab::table::{Report, Wording};
use itertools::Itertools;

use super::rows::unplayed_columns;

/// Fails if a heading is for none of a report's columns.
pub fn check_report_headings(report: &Report, wording: &Wording) -> Result<(), Error> {
    let valid = report.columns().map(|column| column.name.as_str());
    check(wording.headings.keys(), valid)
}

/// Fails if a heading is for no column that the runs may have. It reads none of their games.
pub fn check_headings(runs: &[Results], rows: &RowOptions, wording: &Wording) -> Result<(), Error> {
    if wording.headings.is_empty() {
        return Ok(());
    }

    let of_plans = runs.iter().map(|results| results.plan.headed_columns()).collect_vec();
    let of_rows = unplayed_columns(runs, rows)?;
    let others = wording.headings.keys().filter(|it| !of_plans.iter().any(|own| own.contains(it)));
    let valid = of_rows.iter().map(|column| column.name.as_str());
    check(others, valid.chain(of_plans.iter().flat_map(|columns| columns.names())))
}

fn check<'a>(
    mut typed_names: impl Iterator<Item = &'a String>,
    valid: impl Iterator<Item = &'a str>,
) -> Result<(), Error> {
    let valid = valid.unique_by(|name| names::fold(name)).collect_vec();
    let is_unknown = |typed: &&String| names::find(typed, valid.iter().copied()).is_none();
    let Some(typed) = typed_names.find(is_unknown) else { return Ok(()) };
    let advice = names::advice(typed, &valid);
    Err(AnalysisError::UnknownColumn { flag: "--heading", typed: typed.clone(), advice }.into())
}
