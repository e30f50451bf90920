//! Which rows `arena compare` sets against each other.

use std::collections::HashSet;

use arena_core::model::Team;
use itertools::Itertools;

use super::row_name::RunName;
use super::{ComparedRow, RowName};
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
    pub name: RowName,
    /// The cells behind it.
    pub group: Group,
    /// Whether it is an agent of a round robin, with its games against the others.
    pub(super) is_player: bool,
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
#[derive(Default)]
pub struct Selection {
    /// Only these rows, unless there is none.
    pub cells: Vec<usize>,
    /// The rows of the first run with which all others are compared. If there are several, each
    /// meets the rows that have its set-up and its opponent.
    pub baseline: Vec<usize>,
    /// Whether the question is which agent is better, so that only rows with the same set-up and
    /// opponent meet.
    pub is_about_agents: bool,
}

impl<'a> Contender<'a> {
    fn of_row(summary: &Summary<'a>, row: &SummaryRow, name: RowName) -> Self {
        let labels = summary.labels.iter().zip(&row.labels);
        let labels = labels
            .map(|(label, value)| PooledLabel { team: label.column.team, value: value.clone() });
        Self {
            results: summary.results,
            number: row.number,
            name,
            group: row.group.clone(),
            is_player: summary.has_players(),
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
            // Another agent's parameters may have added columns.
            return self.labels == other.labels
                || self.is_player && self.name.title == other.name.title;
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
            run_names(first.results, last.results).map(|name| has_two_runs.then_some(name));
        let candidates = Candidates {
            selection: self,
            left: contenders(first, of_first),
            right: contenders(last, of_last),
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

        for (summary, numbers) in [(first, &self.baseline), (last, &self.cells)] {
            let count = summary.all_rows().count();
            if let Some(&number) = numbers.iter().find(|&&number| number >= count) {
                let last = count.saturating_sub(1);
                return Err(AnalysisError::UnknownRow { noun: summary.row_noun(), number, last });
            }
        }
        Ok(())
    }

    fn includes(&self, side: &Contender) -> bool {
        self.cells.is_empty() || self.cells.contains(&side.number)
    }

    /// The rows that were asked for, and that none of `pairs` judges. Within one run, a match
    /// against the baseline itself has no counterpart, and is not missed.
    pub fn left_out(&self, runs: &[Summary], pairs: &[Comparison]) -> Vec<String> {
        let has_two_runs = runs.len() > 1;
        let is_baseline =
            |name: &str| pairs.iter().any(|[a, _]| a.first_cell().agent.label == name);
        let is_excused = |side: &Contender| {
            let opponent = side.first_cell().opponent.as_ref().filter(|_| !side.is_player);
            self.baseline.contains(&side.number)
                || opponent.is_some_and(|it| is_baseline(&it.label))
        };

        let mut left_out = Vec::new();
        let names = run_names(runs[0].results, runs[runs.len() - 1].results);
        for (place, name) in names.into_iter().enumerate() {
            // Every row of the first run is asked for only if the user has picked none.
            if place == 0 && !(self.baseline.is_empty() && self.cells.is_empty()) {
                continue;
            }
            let summary = &runs[place.min(runs.len() - 1)];
            for side in contenders(summary, has_two_runs.then_some(name)) {
                let is_paired = pairs.iter().any(|pair| pair[place].number == side.number);
                if self.includes(&side) && !is_paired && (has_two_runs || !is_excused(&side)) {
                    left_out.push(side.name.to_string());
                }
            }
        }
        left_out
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

    /// The rows that differ in one part; or each with each, if there are none or the user numbers
    /// rows.
    fn within_run(&self) -> Vec<Comparison<'a>> {
        let Selection { cells, is_about_agents, .. } = self.selection;
        let is_pair =
            |a: &Contender, b: &Contender| self.selection.includes(a) && a.number < b.number;
        let neighbours = if *is_about_agents {
            self.pairs(|a, b| is_pair(a, b) && a.has_same_setting(b))
        } else if cells.is_empty() {
            self.pairs(|a, b| is_pair(a, b) && a.differs_in_one_part(b))
        } else {
            Vec::new()
        };
        if neighbours.is_empty() { self.pairs(is_pair) } else { neighbours }
    }
}

/// What tells the rows of two runs apart: their folders, their names, or else their order.
fn run_names(first: &Results, second: &Results) -> [RunName; 2] {
    let names = [first, second].map(Results::location);
    if names[0] == names[1] && first.folder.is_none() {
        return ["old", "new"].map(RunName::Order);
    }
    names.map(RunName::Location)
}

fn contenders<'a>(summary: &Summary<'a>, run: Option<RunName>) -> Vec<Contender<'a>> {
    let names = summary.titles_in_parts().into_iter();
    let names = names.map(|title| RowName { title, run: run.clone() });
    summary
        .rows
        .iter()
        .zip(names)
        .map(|(row, name)| Contender::of_row(summary, row, name))
        .collect()
}
