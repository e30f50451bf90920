//! Which rows `arena compare` sets against each other.

use std::collections::HashSet;

use arena_core::model::Team;
use itertools::Itertools;

use super::ComparedRow;
use crate::analysis::pool::Group;
use crate::analysis::{AnalysisError, Summary, SummaryRow};
use crate::spec::Cell;
use crate::store::Results;
use crate::table::Datum;

/// Each comparison costs a pass over its games, and weakens all the others.
const MAX_PAIRS: usize = 1000;

/// One row of one run.
#[derive(Clone)]
pub struct Contender<'a> {
    /// The run.
    pub results: &'a Results,
    /// The cell's number, or the pooled row's.
    pub number: usize,
    /// What sentences call it.
    pub name: String,
    /// The cells behind it.
    pub group: Group,
    /// What a pooled row is.
    labels: Option<Vec<PooledLabel>>,
}

#[derive(Clone, PartialEq)]
struct PooledLabel {
    team: Option<Team>,
    value: Datum,
}

/// Two rows of the same game, whose deals have equally many games.
pub type Comparison<'a> = [Contender<'a>; 2];

/// What the user asks to compare.
pub struct Selection {
    /// Only these rows, unless there is none.
    pub cells: Vec<usize>,
    /// The rows of the first run with which all others are compared. If there are several, each
    /// meets the rows that have its set-up and its opponent.
    pub baseline: Vec<usize>,
}

impl<'a> Contender<'a> {
    fn of_row(summary: &Summary<'a>, row: &SummaryRow, name: String) -> Self {
        let labels = summary.labels.iter().zip(&row.labels);
        let labels = labels
            .map(|(label, value)| PooledLabel { team: label.column.team, value: value.clone() });
        Self {
            results: summary.results,
            number: row.number,
            name,
            group: row.group.clone(),
            labels: summary.is_pooled().then(|| labels.collect()),
        }
    }

    pub(super) fn row(&self) -> ComparedRow {
        ComparedRow { number: self.number, name: self.name.clone(), group: self.group.clone() }
    }

    /// Its cell, or the first of those that it pools.
    fn first_cell(&self) -> &Cell {
        self.group.members[0].cell(self.results)
    }

    fn is_like(&self, other: &Self) -> bool {
        if self.labels.is_some() {
            return self.labels == other.labels;
        }

        let a = self.first_cell();
        let b = other.first_cell();
        a.names() == b.names()
            && a.agents().zip(b.agents()).all(|(a, b)| a.labels == b.labels)
            && a.params().zip(b.params()).all(|(a, b)| a.values == b.values)
    }

    /// Whether they have the same set-up and the same opponent.
    fn has_same_setting(&self, other: &Self) -> bool {
        if let (Some(a), Some(b)) = (&self.labels, &other.labels) {
            let is_setting = |label: &&PooledLabel| label.team != Some(Team::Agent);
            return a.iter().filter(is_setting).eq(b.iter().filter(is_setting));
        }

        let a = self.first_cell();
        let b = other.first_cell();
        let same_opponent = a.agents().zip(b.agents()).skip(1).all(|(a, b)| {
            a.label == b.label && a.labels == b.labels && a.params.values == b.params.values
        });
        a.setup.values == b.setup.values && same_opponent
    }

    /// Whether they differ in just one of set-up, agent and opponent.
    fn differs_in_one_part(&self, other: &Self) -> bool {
        if let (Some(a), Some(b)) = (&self.labels, &other.labels) {
            let differing = a.iter().zip(b).filter(|(a, b)| a != b);
            return differing.map(|(label, _)| label.team).unique().count() == 1;
        }

        let a = self.first_cell();
        let b = other.first_cell();
        let differences = [a.setup != b.setup, a.agent != b.agent, a.opponent != b.opponent];
        differences.into_iter().filter(|&differs| differs).count() == 1
    }
}

impl Selection {
    /// At least one pair, from one run or from two.
    pub fn pairs<'a>(&self, runs: &[Summary<'a>]) -> Result<Vec<Comparison<'a>>, AnalysisError> {
        let first = &runs[0];
        let last = &runs[runs.len() - 1];
        self.check(first, last)?;

        let has_two_runs = runs.len() > 1;
        let [of_first, of_last] =
            if has_two_runs { suffixes(first.results, last.results) } else { Default::default() };
        let candidates = Candidates {
            selection: self,
            left: contenders(first, &of_first),
            right: contenders(last, &of_last),
        };
        let pairs = if !self.baseline.is_empty() {
            candidates.against_baseline(has_two_runs)
        } else if has_two_runs {
            candidates.between_runs(first.titles() == last.titles())
        } else {
            candidates.within_run()
        };

        match pairs.len() {
            0 if has_two_runs => Err(AnalysisError::NothingInCommon),
            0 => Err(AnalysisError::NothingToCompare),
            1..=MAX_PAIRS => Ok(pairs),
            _ => Err(AnalysisError::TooManyPairs(MAX_PAIRS)),
        }
    }

    fn check(&self, first: &Summary, last: &Summary) -> Result<(), AnalysisError> {
        let a = &first.results.plan;
        let b = &last.results.plan;
        if a.game != b.game || a.scoring != b.scoring {
            return Err(AnalysisError::DifferentGames(a.game.clone(), b.game.clone()));
        }

        let count = first.all_rows().count();
        match self.cells.iter().chain(&self.baseline).find(|&&number| number >= count) {
            Some(&number) => {
                let last = count.saturating_sub(1);
                Err(AnalysisError::UnknownRow { noun: first.row_noun(), number, last })
            }
            None => Ok(()),
        }
    }

    fn includes(&self, side: &Contender) -> bool {
        self.cells.is_empty() || self.cells.contains(&side.number)
    }
}

/// The rows that may stand on each side of a pair.
struct Candidates<'s, 'a> {
    selection: &'s Selection,
    left: Vec<Contender<'a>>,
    right: Vec<Contender<'a>>,
}

impl<'a> Candidates<'_, 'a> {
    /// The pairs that belong together, up to one more than is allowed.
    fn pairs(
        &self,
        belong: impl Fn(&Contender<'a>, &Contender<'a>) -> bool,
    ) -> Vec<Comparison<'a>> {
        let all = self.left.iter().cartesian_product(&self.right);
        let paired = all.filter(|(a, b)| {
            self.selection.includes(b)
                && a.first_cell().games_per_deal() == b.first_cell().games_per_deal()
                && belong(a, b)
        });
        paired.take(MAX_PAIRS + 1).map(|(a, b)| [a.clone(), b.clone()]).collect()
    }

    /// The baseline with every other row.
    fn against_baseline(&self, has_two_runs: bool) -> Vec<Comparison<'a>> {
        let baseline: HashSet<_> = self.selection.baseline.iter().collect();
        self.pairs(|a, b| {
            baseline.contains(&a.number)
                && (has_two_runs || !baseline.contains(&b.number))
                && (baseline.len() == 1 || a.has_same_setting(b))
        })
    }

    /// Each row with its like in the other run, or failing that with the row of its number.
    fn between_runs(&self, have_same_titles: bool) -> Vec<Comparison<'a>> {
        let left_numbers = self.left.iter().map(|side| side.number);
        let have_same_numbers = left_numbers.eq(self.right.iter().map(|side| side.number));
        if !(have_same_numbers && have_same_titles) {
            let alike = self.pairs(Contender::is_like);
            if !alike.is_empty() || !have_same_numbers {
                return alike;
            }
        }
        self.pairs(|a, b| a.number == b.number)
    }

    /// The rows that differ in one part; or each with each, if there are none or the user names rows.
    fn within_run(&self) -> Vec<Comparison<'a>> {
        if self.selection.cells.is_empty() {
            let neighbours = self.pairs(|a, b| a.number < b.number && a.differs_in_one_part(b));
            if !neighbours.is_empty() {
                return neighbours;
            }
        }
        self.pairs(|a, b| self.selection.includes(a) && a.number < b.number)
    }
}

/// What tells the rows of two runs apart: their folders, their names, or else their order.
fn suffixes(first: &Results, second: &Results) -> [String; 2] {
    let names = [first, second].map(Results::location);
    if names[0] == names[1] && first.folder.is_none() {
        return [" (old)", " (new)"].map(str::to_owned);
    }
    names.map(|name| format!(" in {name}"))
}

fn contenders<'a>(summary: &Summary<'a>, suffix: &str) -> Vec<Contender<'a>> {
    let rows = summary.rows.iter().zip(summary.titles());
    rows.map(|(row, title)| Contender::of_row(summary, row, title + suffix)).collect()
}
