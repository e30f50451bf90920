//! The `compare` task: whether cells, or two runs, really differ, game by game.

use arena_core::model::Error;
use arena_core::text::words;

use super::{Listener, TaskContext};
use crate::analysis::compare::{self, Comparison, Finding, Selection};
use crate::analysis::pool::by_player;
use crate::analysis::tables::comparison::comparison;
use crate::analysis::{AnalysisError, RowOptions, Summary, arrange};
use crate::spec::CellChoice;
use crate::store::Results;
use crate::table::Report;

/// What to compare. By default, within one run the cells that differ in just one of agent,
/// opponent and set-up, and between two runs each cell with its like. Swept training seeds, and
/// many mazes or deals, are pooled as a sample unless `by` says what to keep apart.
#[derive(Clone, Debug, Default)]
pub struct CompareOptions {
    /// Just these cells, each with each.
    pub cells: Vec<usize>,
    /// Every other cell with this one, of the first run. An agent's name stands for all its cells,
    /// and in a round robin for its games against all the others.
    pub baseline: Option<CellChoice>,
    /// The columns to compare, or none for the headline ones.
    pub figures: Vec<String>,
    /// Pooling and conditions choose what is compared; `top` and `columns` cut the table.
    pub rows: RowOptions,
}

impl CompareOptions {
    /// Whether it gives any rows by their numbers.
    fn has_numbers(&self) -> bool {
        !self.cells.is_empty() || matches!(self.baseline, Some(CellChoice::Number(_)))
    }

    /// The rows of `summary` that it names.
    fn selection(&self, summary: &Summary) -> Result<Selection, Error> {
        let baseline = match &self.baseline {
            None => Vec::new(),
            Some(CellChoice::Number(number)) => vec![*number],
            Some(CellChoice::Name(typed)) => summary.rows_named(typed)?,
        };
        Ok(Selection { cells: self.cells.clone(), baseline })
    }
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
    let mut sides = RowOptions { top: None, columns: Vec::new(), ..options.rows.clone() };
    let names_an_agent = matches!(options.baseline, Some(CellChoice::Name(_)));
    if names_an_agent && runs[0].plan.round_robin && sides.by.is_empty() {
        sides = by_player(&runs[0].plan, &sides)?;
    }

    let Paired { summaries, pairs } = match pair_over_luck(runs, &sides, options, context)? {
        Some(paired) => paired,
        None => {
            let summaries = arrange::summaries(runs, &sides)?;
            Paired { pairs: options.selection(&summaries[0])?.pairs(&summaries)?, summaries }
        }
    };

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

/// The rows of each run, and which of them are compared.
struct Paired<'a> {
    summaries: Vec<Summary<'a>>,
    pairs: Vec<Comparison<'a>>,
}

/// Pools what the runs sweep of luck, as `--over` would. It gives nothing if they sweep none, or
/// if that leaves nothing to compare.
fn pair_over_luck<'a>(
    runs: &'a [Results],
    options: &RowOptions,
    chosen: &CompareOptions,
    context: &TaskContext,
) -> Result<Option<Paired<'a>>, Error> {
    // Whoever names cells or pools rows has said which set-ups the verdict is about.
    let samples_starts = !options.pools() && !chosen.has_numbers();
    let mut luck = Vec::new();
    for Results { plan, .. } in runs {
        luck.extend(plan.training_seed_columns());
        if samples_starts && let Ok(game) = plan.find_game(context.catalogue) {
            luck.extend(compare::sampled_starts(plan, game.info()));
        }
    }
    if luck.is_empty() || !options.by.is_empty() {
        return Ok(None);
    }

    let over = [options.over.clone(), luck].concat();
    let summaries = arrange::summaries(runs, &RowOptions { over, ..options.clone() })?;
    let mut selection = chosen.selection(&summaries[0])?;
    // Numbers are those of the table that the user asked for.
    if !options.pools() {
        selection.cells = summaries[0].rows_with_cells(&selection.cells)?;
        if let Some(CellChoice::Number(cell)) = chosen.baseline {
            selection.baseline = summaries[0].rows_with_cells(&[cell])?;
        }
    }
    match selection.pairs(&summaries) {
        Err(AnalysisError::NothingToCompare) => Ok(None),
        pairs => Ok(Some(Paired { pairs: pairs?, summaries })),
    }
}

fn note_unpaired(summary: &Summary, paired: &[usize], listener: &mut dyn Listener) {
    let rows = summary.rows.iter().map(|row| row.number);
    let unpaired: Vec<_> = rows.filter(|cell| !paired.contains(cell)).collect();
    if unpaired.is_empty() {
        return;
    }

    let cells = words::numbered(summary.row_noun(), &unpaired);
    let run = summary.results.location();
    listener.note(&format!(
        "left out, as the other run has none like it: {cells} of {run}; see --baseline"
    ));
}
