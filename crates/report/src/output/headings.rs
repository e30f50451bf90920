//! Checks that each heading is for a column that there is.

use arena_core::model::Error;
use arena_core::text::names;
use arena_lab::analysis::{AnalysisError, RowOptions};
use arena_lab::spec::HeadedColumns;
use arena_lab::store::Results;
use arena_lab::table::{Report, Wording};
use itertools::Itertools;

use super::rows::unplayed_columns;

/// Fails if a heading is for none of a report's columns.
pub fn check_report_headings(report: &Report, wording: &Wording) -> Result<(), Error> {
    check(wording, &[HeadedColumns::of(report.columns())])
}

/// Fails if a heading is for no column that the runs may have. It reads none of their games.
pub fn check_headings(runs: &[Results], rows: &RowOptions, wording: &Wording) -> Result<(), Error> {
    if wording.headings.is_empty() {
        return Ok(());
    }

    let mut columns = vec![HeadedColumns::of(&unplayed_columns(runs, rows)?)];
    columns.extend(runs.iter().map(|results| results.plan.headed_columns()));
    check(wording, &columns)
}

pub(super) fn check(wording: &Wording, columns: &[HeadedColumns]) -> Result<(), Error> {
    let is_unknown = |typed: &&String| !columns.iter().any(|known| known.contains(typed));
    let Some(typed) = wording.headings.keys().find(is_unknown) else { return Ok(()) };
    let valid = columns.iter().flat_map(HeadedColumns::names);
    let advice = names::advice(typed, &valid.unique_by(|name| names::fold(name)).collect_vec());
    Err(AnalysisError::UnknownColumn { flag: "--heading", typed: typed.clone(), advice }.into())
}
