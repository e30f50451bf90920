//! The `compare` task: whether cells, or two runs, really differ, game by game.

use arena_core::model::Error;
use arena_core::text::words;
use itertools::Itertools;

use super::{Listener, TaskContext};
use crate::analysis::compare::{self, Comparison, Finding, Requirement, Selection};
use crate::analysis::tables::comparison::comparison;
use crate::analysis::{AnalysisError, RowOptions, Summary, arrange};
use crate::spec::{CellChoice, Chosen};
use crate::store::Results;
use crate::table::Report;

/// The most reasons that an unmet requirement lists.
const MAX_SHORTFALLS: usize = 5;

/// What to compare. By default, within one run the cells that differ in just one of agent,
/// opponent and set-up, and between two runs each cell with its like. A round robin has its agents
/// in place of cells, unless those are given by number. Swept training seeds, and many mazes or
/// deals, are pooled as a sample unless `by` says what to keep apart.
#[derive(Clone, Debug, Default)]
pub struct CompareOptions {
    /// Just these cells or agents, of the last run.
    pub cells: Vec<CellChoice>,
    /// Every other cell with this one, of the first run. An agent's name stands for all its cells.
    pub baseline: Option<CellChoice>,
    /// The columns to compare, or none for the headline ones.
    pub figures: Vec<String>,
    /// What the others must be beside the baseline, or the second run beside the first.
    pub require: Option<Requirement>,
    /// Pooling and conditions choose what is compared; `top` and `columns` cut the table.
    pub rows: RowOptions,
}

/// The differences that were found.
pub struct Compared {
    /// One for each pair and figure.
    pub findings: Vec<Finding>,
    /// The same as a table, with verdicts in words.
    pub report: Report<'static>,
    /// Those verdicts, a line for each pair that the table shows.
    pub verdicts: Vec<String>,
    /// What was required.
    pub requirement: Option<Requirement>,
    /// Every reason why that is not met.
    pub shortfalls: Vec<String>,
}

impl Compared {
    /// Fails unless the requirement, if there is one, is met.
    pub fn check(&self) -> Result<(), Error> {
        let Some(requirement) = self.requirement.filter(|_| !self.shortfalls.is_empty()) else {
            return Ok(());
        };
        let mut reasons = self.shortfalls.iter().take(MAX_SHORTFALLS).join("; ");
        if self.shortfalls.len() > MAX_SHORTFALLS {
            reasons += &format!("; and {} more", self.shortfalls.len() - MAX_SHORTFALLS);
        }
        Err(Error::Failed(format!(
            "the requirement `{}` is not met: {reasons}",
            requirement.name()
        )))
    }
}

/// Compares the cells of one run, or of two.
pub fn compare(
    runs: &[Results],
    options: &CompareOptions,
    context: &mut TaskContext,
) -> Result<Compared, Error> {
    if options.require.is_some() && options.baseline.is_none() && runs.len() == 1 {
        return Err(AnalysisError::NoBaseline.into());
    }

    let choices = Choices::new(runs, options)?;
    let players = options.rows.by.is_empty() && choices.are_players(runs)?;
    let sides = RowOptions { top: None, columns: Vec::new(), players, ..options.rows.clone() };
    let Paired { summaries, selection, pairs } =
        match pair_over_luck(runs, &sides, &choices, context)? {
            Some(paired) => paired,
            None => {
                let summaries = arrange::summaries(runs, &sides)?;
                let selection = choices.selection(&summaries, &sides, false)?;
                Paired { pairs: selection.pairs(&summaries)?, selection, summaries }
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
    let mut shortfalls = Vec::new();
    if let Some(requirement) = options.require {
        shortfalls = requirement.shortfalls(&pairs, &findings)?;
        let left_out = selection.left_out(&summaries, &pairs);
        shortfalls
            .extend(left_out.iter().map(|row| format!("{row} has nothing to be compared with")));
    }
    let report = comparison(&findings, &summaries, &options.rows)?;
    let verdicts = compare::sentences(&findings[..options.rows.row_limit().min(findings.len())]);
    Ok(Compared { findings, report, verdicts, requirement: options.require, shortfalls })
}

/// The rows that the user has picked.
struct Choices<'a> {
    cells: Vec<Chosen<'a>>,
    baseline: Option<Chosen<'a>>,
}

impl<'a> Choices<'a> {
    fn new(runs: &[Results], options: &'a CompareOptions) -> Result<Self, Error> {
        let last = &runs[runs.len() - 1].plan;
        let baseline = options.baseline.as_ref().map(|it| runs[0].plan.read_choice(it));
        let cells = options.cells.iter().map(|it| last.read_choice(it)).try_collect()?;
        Ok(Self { cells, baseline: baseline.transpose()? })
    }

    fn all(&self) -> impl Iterator<Item = &Chosen<'a>> {
        self.cells.iter().chain(&self.baseline)
    }

    fn has_numbers(&self) -> bool {
        self.all().any(|it| matches!(it, Chosen::Number(_)))
    }

    /// Whether they are about the agents of round robins. Those have to be fair to all.
    fn are_players(&self, runs: &[Results]) -> Result<bool, AnalysisError> {
        let is_pairing = |typed: &str| {
            runs.iter().any(|run| run.plan.titles().iter().any(|title| title == typed))
        };
        let names_a_cell =
            self.all().any(|it| matches!(it, Chosen::Name(name) if is_pairing(name)));
        if !runs.iter().all(|run| run.plan.has_rivals()) || self.has_numbers() || names_a_cell {
            return Ok(false);
        }

        let is_fair = runs.iter().flat_map(|run| &run.plan.cells).all(|it| it.games_per_deal() > 1);
        if !is_fair && self.all().next().is_some() {
            return Err(AnalysisError::OneSidedRoundRobin);
        }
        Ok(is_fair)
    }

    /// With `numbers_cells`, a number means the pooled row that holds that cell.
    fn selection(
        &self,
        summaries: &[Summary],
        rows: &RowOptions,
        numbers_cells: bool,
    ) -> Result<Selection, Error> {
        let rows_of = |chosen: &Chosen, summary: &Summary| match *chosen {
            Chosen::Name(typed) => summary.rows_named(typed),
            Chosen::Number(cell) if numbers_cells => Ok(vec![summary.row_with_cell(cell)?]),
            Chosen::Number(row) => Ok(vec![row]),
        };
        let cells = self.cells.iter().map(|it| rows_of(it, &summaries[summaries.len() - 1]));
        let baseline = self.baseline.iter().map(|it| rows_of(it, &summaries[0]));
        Ok(Selection {
            cells: cells.flatten_ok().try_collect()?,
            baseline: baseline.flatten_ok().try_collect()?,
            is_about_agents: rows.players || !self.cells.is_empty() && !self.has_numbers(),
        })
    }
}

/// The rows of each run, and which of them are compared.
struct Paired<'a> {
    summaries: Vec<Summary<'a>>,
    selection: Selection,
    pairs: Vec<Comparison<'a>>,
}

/// Pools what the runs sweep of luck, as `--over` would. It gives nothing if they sweep none, or
/// if that leaves nothing to compare.
fn pair_over_luck<'a>(
    runs: &'a [Results],
    options: &RowOptions,
    choices: &Choices,
    context: &TaskContext,
) -> Result<Option<Paired<'a>>, Error> {
    // Whoever names cells or pools rows has said which set-ups the verdict is about.
    let samples_starts = options.over.is_empty() && !choices.has_numbers();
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
    // Numbers are those of the table that the user asked for.
    let selection = choices.selection(&summaries, options, !options.pools())?;
    match selection.pairs(&summaries) {
        Err(AnalysisError::NothingToCompare) => Ok(None),
        pairs => Ok(Some(Paired { pairs: pairs?, selection, summaries })),
    }
}

fn note_unpaired(summary: &Summary, paired: &[usize], listener: &mut dyn Listener) {
    let rows = summary.rows.iter().map(|row| row.number).zip(summary.titles());
    let (numbers, titles): (Vec<_>, Vec<_>) = rows.filter(|(row, _)| !paired.contains(row)).unzip();
    if numbers.is_empty() {
        return;
    }

    let rows = if summary.has_players() {
        words::numbered("agent", &titles)
    } else {
        words::numbered(summary.row_noun(), &numbers)
    };
    let run = summary.results.location();
    listener.note(&format!(
        "left out, as the other run has none like it: {rows} of {run}; see --baseline"
    ));
}
