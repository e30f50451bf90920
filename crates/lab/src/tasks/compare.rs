//! The `compare` task: whether cells, or two runs, really differ, game by game.

use arena_core::model::Error;
use arena_core::text::words;

use super::{Listener, TaskContext};
use crate::analysis::compare::{self, Finding, Selection};
use crate::analysis::tables::comparison::comparison;
use crate::analysis::{RowOptions, Summary, arrange};
use crate::store::Results;
use crate::table::Report;

/// What to compare. By default, within one run the cells that differ in just one of agent,
/// opponent and set-up, and between two runs each cell with its like.
#[derive(Clone, Debug, Default)]
pub struct CompareOptions {
    /// Just these cells, each with each.
    pub cells: Vec<usize>,
    /// Every other cell with this one, of the first run.
    pub baseline: Option<usize>,
    /// The columns to compare, or none for the headline ones.
    pub figures: Vec<String>,
    /// Pooling and conditions choose what is compared; `top` and `columns` cut the table.
    pub rows: RowOptions,
}

/// The differences that were found.
pub struct Compared {
    /// One for each pair and figure.
    pub findings: Vec<Finding>,
    /// The same as a table, with verdicts in words.
    pub report: Report<'static>,
}

/// Compares the cells of one run, or of two.
pub fn compare(
    runs: &[Results],
    options: &CompareOptions,
    context: &mut TaskContext,
) -> Result<Compared, Error> {
    let sides = RowOptions { top: None, columns: Vec::new(), ..options.rows.clone() };
    let summaries = arrange::summaries(runs, &sides)?;
    let selection = Selection { cells: options.cells.clone(), baseline: options.baseline };
    let pairs = selection.pairs(&summaries)?;

    if runs.iter().any(|results| results.plan.seed != runs[0].plan.seed) {
        context.listener.note(
            "the runs have different seeds, so pairing gains nothing; one seed tells smaller \
             differences",
        );
    }
    if runs.len() == 2 && options.cells.is_empty() && options.baseline.is_none() {
        for (side, summary) in summaries.iter().enumerate() {
            let paired: Vec<_> = pairs.iter().map(|pair| pair[side].number).collect();
            note_unpaired(summary, &paired, context.listener);
        }
    }

    let findings = compare::findings(&pairs, &options.figures)?;
    let report = comparison(&findings, &summaries, &options.rows)?;
    Ok(Compared { findings, report })
}

fn note_unpaired(summary: &Summary, paired: &[usize], listener: &mut dyn Listener) {
    let rows = summary.rows.iter().map(|row| row.number);
    let unpaired: Vec<_> = rows.filter(|cell| !paired.contains(cell)).collect();
    if unpaired.is_empty() {
        return;
    }

    let cells = words::numbered(summary.row_noun(), &unpaired);
    let run = match &summary.results.folder {
        Some(folder) => folder.display().to_string(),
        None => summary.results.plan.name.clone(),
    };
    listener.note(&format!(
        "left out, as the other run has none like it: {cells} of {run}; see --baseline"
    ));
}
