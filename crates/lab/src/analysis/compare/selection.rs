//! Which rows `arena compare` sets against each other.

use arena_core::model::Team;
use itertools::Itertools;

use super::ComparedRow;
use crate::analysis::pool::{Group, Member};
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
    /// The row of the first run with which all others are compared.
    pub baseline: Option<usize>,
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
        a.names() == b.names() && a.params().zip(b.params()).all(|(a, b)| a.values == b.values)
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
        let candidates = Candidates {
            selection: self,
            left: contenders(first, has_two_runs),
            right: contenders(last, has_two_runs),
        };
        let pairs = match self.baseline {
            Some(baseline) => candidates
                .pairs(|a, b| a.number == baseline && (has_two_runs || b.number != baseline)),
            None if has_two_runs => candidates.between_runs(first.titles() == last.titles()),
            None => candidates.within_run(),
        };

        match pairs.len() {
            0 if has_two_runs => Err(AnalysisError::NothingInCommon),
            0 => Err(AnalysisError::NothingToCompare),
            1..=MAX_PAIRS => Ok(pairs),
            _ => Err(AnalysisError::TooManyPairs(MAX_PAIRS)),
        }
    }

    /// The same choice among pooled rows, where it names cells.
    pub fn of_rows_in(&self, pooled: &Summary) -> Result<Self, AnalysisError> {
        let row_of = |&number: &usize| {
            let has_cell = |member: &Member| member.cell == number && !member.as_opponent;
            let row = pooled.all_rows().find(|row| row.group.members.iter().any(has_cell));
            let last = pooled.results.cells.len() - 1;
            row.map(|row| row.number).ok_or(AnalysisError::UnknownRow {
                noun: "cell",
                number,
                last,
            })
        };
        Ok(Self {
            cells: self.cells.iter().map(row_of).try_collect()?,
            baseline: self.baseline.as_ref().map(row_of).transpose()?,
        })
    }

    /// Whether it names any rows.
    pub fn is_explicit(&self) -> bool {
        !self.cells.is_empty() || self.baseline.is_some()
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

fn contenders<'a>(summary: &Summary<'a>, with_folder: bool) -> Vec<Contender<'a>> {
    let suffix = match &summary.results.folder {
        Some(folder) if with_folder => format!(" in {}", folder.display()),
        _ => String::new(),
    };
    let rows = summary.rows.iter().zip(summary.titles());
    rows.map(|(row, title)| Contender::of_row(summary, row, title + &suffix)).collect()
}
