//! The report on some runs.

use arena_core::model::Error;
use itertools::Itertools;

use super::pivot;
use crate::analysis::caveats::Sentences;
use crate::analysis::filter::Filter;
use crate::analysis::options::{find_columns, position};
use crate::analysis::{AnalysisError, RowOptions, Summary, arrange, caveats, per_game, summary};
use crate::store::Results;
use crate::table::{Report, Table, Wording};

impl<'a> Report<'a> {
    /// The rows that the options ask for. Fails if they name a column that the runs do not have.
    pub fn new(runs: &'a [Results], options: &RowOptions) -> Result<Self, Error> {
        if options.per_game {
            Self::of_games(runs, per_game::table(runs), options)
        } else {
            Report::of_summaries(runs, options)
        }
    }

    /// The rows that the options choose from a table of games or of moves.
    pub fn of_games(
        runs: &[Results],
        mut table: Table<'a>,
        options: &RowOptions,
    ) -> Result<Self, Error> {
        // Where the cells' column has made way for one of the table's own, a condition means that.
        let mut of_cells = options.clone();
        let is_displaced = |typed: &str| position(&format!("cell_{typed}"), table.columns());
        of_cells.conditions.retain(|condition| is_displaced(&condition.column).is_none());
        arrange::check_labels(runs, &of_cells)?;
        if !options.conditions.is_empty() {
            let filter = Filter::new(&options.conditions, table.columns())?;
            table = table.filter(move |row| filter.passes(row));
        }
        if let Some(top) = options.top {
            table = table.head(top);
        }

        let mut report = Self::from_table("", with_chosen_columns(table, options)?);
        caveats::of_runs(runs).add_to(&mut report.sections);
        Ok(report.worded(&shared_wording(runs)))
    }
}

impl Report<'static> {
    /// One row a cell, pooled rows or a grid, as the options ask.
    pub fn of_summaries(runs: &[Results], options: &RowOptions) -> Result<Self, Error> {
        let summaries = arrange::summaries(runs, options)?;
        if !options.pivot.is_empty() {
            let mut report = pivot::report(&summaries, options)?;
            Sentences::of(summaries.iter().flat_map(Summary::caveats)).add_to(&mut report.sections);
            return Ok(worded_grids(report, &shared_wording(runs)));
        }

        Ok(Self::of_rows(&summaries, options))
    }

    /// The rows of summaries that were arranged by these options.
    pub(crate) fn of_rows(summaries: &[Summary], options: &RowOptions) -> Self {
        let mut sections = Vec::new();
        for summary in summaries {
            let mut own = super::summary::sections(summary);
            summary.wording().apply(&mut own);
            sections.append(&mut own);
        }
        Self { data: summary::table(summaries, options), sections }
    }
}

/// The wording of one table for several runs: all their headings, and a title that they share.
pub fn shared_wording(runs: &[Results]) -> Wording {
    let all = runs.iter().map(|results| &results.plan.wording);
    let title = all.clone().map(|wording| wording.title.clone()).all_equal_value().ok().flatten();
    Wording { title, ..all.fold(Wording::default(), |merged, own| merged.overridden_by(own)) }
}

/// Only their titles tell several grids apart, so those follow the user's.
fn worded_grids(mut report: Report<'static>, wording: &Wording) -> Report<'static> {
    let Some(title) = wording.title.as_ref().filter(|_| report.sections.len() > 1) else {
        return report.worded(wording);
    };
    for grid in &mut report.sections {
        if !title.is_empty() {
            grid.title = format!("{title}: {}", grid.title);
        }
        grid.has_own_title = true;
    }
    report.worded(&wording.without_title())
}

/// Only the columns of `--columns`, in their order; or all, if it is not given.
pub(super) fn with_chosen_columns<'a>(
    table: Table<'a>,
    options: &RowOptions,
) -> Result<Table<'a>, AnalysisError> {
    if options.columns.is_empty() {
        return Ok(table);
    }
    Ok(table.select(find_columns("--columns", &options.columns, table.columns())?))
}
