//! Which cells `arena compare` sets against each other.

use arena_core::model::Error;

use crate::analysis::Summary;
use crate::analysis::pool::{Group, Part, parts_of_columns};
use crate::spec::Cell;
use crate::store::Results;
use crate::table::Datum;

/// Each comparison costs a pass over its games, and weakens all the others.
const MAX_PAIRS: usize = 1000;

/// One row of one run, with the name that sentences give it.
#[derive(Clone)]
pub struct Contender<'a> {
    pub results: &'a Results,
    /// The cell's number, or the pooled row's.
    pub cell: usize,
    pub name: String,
    pub group: Group,
    /// What a pooled row is.
    labels: Option<Vec<(Part, Datum)>>,
}

/// Two rows of the same game, whose deals have equally many games.
pub type Comparison<'a> = [Contender<'a>; 2];

/// What the user asks to compare.
pub struct Selection {
    /// Empty for all cells.
    pub cells: Vec<usize>,
    pub baseline: Option<usize>,
}

impl<'a> Contender<'a> {
    pub fn of_cell(results: &'a Results, cell: usize, name: String) -> Self {
        Self { results, cell, name, group: Group::of_cell(cell), labels: None }
    }

    /// Its cell, or the first of those that it pools.
    fn cell(&self) -> &Cell {
        &self.results.plan.cells[self.group.members[0].cell]
    }
}

impl Selection {
    /// At least one pair, from one run or from two.
    pub fn pairs<'a>(&self, runs: &[Summary<'a>]) -> Result<Vec<Comparison<'a>>, Error> {
        let summaries = [&runs[0], &runs[runs.len() - 1]];
        let [first, last] = summaries.map(|summary| summary.results);
        if (&first.plan.game, &first.plan.scoring) != (&last.plan.game, &last.plan.scoring) {
            let a = &first.plan.game;
            let b = &last.plan.game;
            return Err(Error::Usage(format!(
                "one run is of {a} and the other of {b}; compare runs of one game"
            )));
        }

        let count = summaries[0].rows.len() + summaries[0].hidden.len();
        let noun = if summaries[0].pooled { "row" } else { "cell" };
        if let Some(cell) = self.cells.iter().chain(&self.baseline).find(|&&cell| cell >= count) {
            return Err(Error::Usage(format!(
                "there is no {noun} {cell}; the {noun}s are 0 to {}",
                count - 1
            )));
        }

        let between = runs.len() > 1;
        let [left, right] = summaries.map(|summary| contenders(summary, between));
        let numbers = |side: &[Contender]| side.iter().map(|it| it.cell).collect::<Vec<_>>();
        let same_numbers = numbers(&left) == numbers(&right);
        let chosen = |side: &Contender| self.cells.is_empty() || self.cells.contains(&side.cell);
        let find = |belongs: &dyn Fn(&Contender, &Contender) -> bool| -> Vec<Comparison<'a>> {
            let all = left.iter().flat_map(|a| right.iter().map(move |b| (a, b)));
            let paired = all.filter(|(a, b)| {
                chosen(b) && a.cell().games_per_deal() == b.cell().games_per_deal() && belongs(a, b)
            });
            paired.take(MAX_PAIRS + 1).map(|(a, b)| [a.clone(), b.clone()]).collect()
        };

        let or = |pairs: Vec<_>, fallback: &dyn Fn(&Contender, &Contender) -> bool| {
            if pairs.is_empty() { find(fallback) } else { pairs }
        };
        let each_with_each = |a: &Contender, b: &Contender| chosen(a) && a.cell < b.cell;
        let pairs = match self.baseline {
            Some(baseline) => find(&|a, b| a.cell == baseline && (between || b.cell != baseline)),
            None if between && same_numbers && summaries[0].titles() == summaries[1].titles() => {
                find(&|a, b| a.cell == b.cell)
            }
            None if between => or(find(&are_alike), &|a, b| same_numbers && a.cell == b.cell),
            None if self.cells.is_empty() => {
                or(find(&|a, b| a.cell < b.cell && differ_in_one_part(a, b)), &each_with_each)
            }
            None => find(&each_with_each),
        };

        match pairs.len() {
            0 if between => Err(Error::Usage(
                "the runs have no cell in common; name one of the first with --baseline".to_owned(),
            )),
            0 => Err(Error::Usage(
                "a comparison takes a second run, or two cells (in a match, with the same `seat`)"
                    .to_owned(),
            )),
            1..=MAX_PAIRS => Ok(pairs),
            _ => Err(Error::Usage(format!(
                "that is over {MAX_PAIRS} pairs of cells; narrow it with --cells or --baseline"
            ))),
        }
    }
}

fn contenders<'a>(summary: &Summary<'a>, with_folder: bool) -> Vec<Contender<'a>> {
    let results = summary.results;
    let folder = results.folder.as_ref().filter(|_| with_folder);
    let suffix = folder.map_or(String::new(), |folder| format!(" in {}", folder.display()));
    let parts = parts_of_columns(&results.plan);

    let rows = summary.rows.iter().zip(summary.titles());
    rows.map(|(row, title)| Contender {
        group: row.group.clone(),
        labels: summary.pooling.as_ref().map(|pooling| {
            pooling.kept.iter().map(|&at| parts[at]).zip(row.labels.clone()).collect()
        }),
        ..Contender::of_cell(results, row.cell, format!("{title}{suffix}"))
    })
    .collect()
}

fn are_alike(a: &Contender, b: &Contender) -> bool {
    if a.labels.is_some() {
        return a.labels == b.labels;
    }

    let a = a.cell();
    let b = b.cell();
    a.names() == b.names() && a.params().zip(b.params()).all(|(a, b)| a.values == b.values)
}

fn differ_in_one_part(a: &Contender, b: &Contender) -> bool {
    let differences = match a.labels.as_ref().zip(b.labels.as_ref()) {
        Some((a, b)) => [Part::Setup, Part::Agent, Part::Opponent]
            .map(|part| a.iter().zip(b).any(|(a, b)| a.0 == part && a != b)),
        None => {
            let a = a.cell();
            let b = b.cell();
            [a.setup != b.setup, a.agent != b.agent, a.opponent != b.opponent]
        }
    };
    differences.iter().filter(|&&differs| differs).count() == 1
}
