//! One row of a summary.

use super::estimates;
use crate::analysis::pool::{Group, Standing};
use crate::runner::Status;
use crate::spec::Figure;
use crate::stats::{Decision, Estimate};
use crate::store::Results;
use crate::table::Datum;

/// One cell, or several pooled.
#[derive(Clone, Debug)]
pub struct SummaryRow {
    /// The cell's number, or the pooled row's.
    pub number: usize,
    /// Its value for each of the summary's labels.
    pub labels: Vec<Datum>,
    /// How many games it has.
    pub runs: u64,
    /// How many of them differ, if some only repeat others.
    pub distinct: Option<u64>,
    /// Its estimate of each of the summary's figures.
    pub estimates: Vec<Estimate>,
    /// Whether they have no sampling error.
    pub exact: bool,
    /// Whether the seed decides its games.
    pub repeatable: bool,
    /// How far it was played.
    pub status: Status,
    /// Why its `[stop]` rule ended it, if one did.
    pub decision: Option<Decision>,
    /// The cells behind it.
    pub group: Group,
    /// In a ranking, the agent's place.
    pub standing: Option<Standing>,
}

impl SummaryRow {
    pub(super) fn of_cell(results: &Results, figures: &[Figure], cell: usize) -> Self {
        let plan = &results.plan;
        let progress = &results.cells[cell];
        Self {
            number: cell,
            estimates: estimates::of_cell(results, figures, cell),
            status: progress.status(),
            decision: progress.decision,
            ..Self::of_group(results, plan.labels(&plan.cells[cell]), Group::of_cell(cell))
        }
    }

    /// A row that has no number and no estimates yet.
    pub(super) fn of_group(results: &Results, labels: Vec<Datum>, group: Group) -> Self {
        let tallies = || group.members.iter().map(|member| member.tally(results));
        let has_repeats = tallies().any(|tally| tally.distinct().is_some());
        let distinct = tallies().map(|tally| tally.distinct().unwrap_or(tally.games)).sum();
        let repeatable = group.cells().all(|cell| is_repeatable(results, cell));
        Self {
            number: 0,
            labels,
            runs: tallies().map(|tally| tally.games).sum(),
            distinct: has_repeats.then_some(distinct),
            estimates: Vec::new(),
            exact: group.is_exact(results) && group.splits.is_empty(),
            repeatable,
            status: group.status(results),
            decision: None,
            standing: None,
            group,
        }
    }

    /// How many values of a sampled column it rests on; of several columns, the fewest.
    pub(super) fn samples(&self) -> Option<usize> {
        self.group.splits.iter().map(|split| split.parts.len()).min()
    }

    /// What ended it under a `[stop]` rule, in a word.
    pub(super) fn stop_reason(&self) -> &'static str {
        match self.decision {
            Some(Decision::NarrowEnough) => "width",
            Some(Decision::H0) => "H0",
            Some(Decision::H1) => "H1",
            Some(Decision::Repeats) => "repeats",
            None if self.status == Status::Done => "cap",
            None => "",
        }
    }
}

/// Whether the seed decides a cell's games, as far as its plan and its play have shown.
pub(super) fn is_repeatable(results: &Results, cell: usize) -> bool {
    results.plan.cells[cell].is_repeatable() && !results.cells[cell].unrepeatable
}
