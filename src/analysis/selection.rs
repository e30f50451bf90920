//! Which cells `arena compare` sets against each other.

use crate::model::Error;
use crate::spec::Cell;
use crate::store::Results;

/// Each comparison costs a pass over its games, and weakens all the others.
const MAX_PAIRS: usize = 1000;

/// One cell of one run, with the name that sentences give it.
#[derive(Clone)]
pub(crate) struct Contender<'a> {
    pub results: &'a Results,
    pub cell: usize,
    pub name: String,
}

/// Two cells of the same game, whose deals have equally many games.
pub(crate) type Comparison<'a> = [Contender<'a>; 2];

/// What the user asks to compare.
pub(crate) struct Selection {
    /// Empty for all cells.
    pub cells: Vec<usize>,
    pub baseline: Option<usize>,
}

impl Contender<'_> {
    fn cell(&self) -> &Cell {
        &self.results.plan.cells[self.cell]
    }
}

impl Selection {
    /// At least one pair, from one run or from two.
    pub fn pairs<'a>(&self, runs: &'a [Results]) -> Result<Vec<Comparison<'a>>, Error> {
        let (first, last) = (&runs[0], &runs[runs.len() - 1]);
        if (&first.plan.game, &first.plan.scoring) != (&last.plan.game, &last.plan.scoring) {
            let (a, b) = (&first.plan.game, &last.plan.game);
            return Err(Error::Usage(format!(
                "one run is of {a} and the other of {b}; compare runs of one game"
            )));
        }

        let count = first.plan.cells.len();
        if let Some(cell) = self.cells.iter().chain(&self.baseline).find(|&&cell| cell >= count) {
            return Err(Error::Usage(format!(
                "there is no cell {cell}; the cells are 0 to {}",
                count - 1
            )));
        }

        let between = runs.len() > 1;
        let (left, right) = (contenders(first, between), contenders(last, between));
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
            None if between && count == right.len() && same_names(&left, &right) => {
                find(&|a, b| a.cell == b.cell)
            }
            None if between => {
                or(find(&are_alike), &|a, b| count == right.len() && a.cell == b.cell)
            }
            None if self.cells.is_empty() => or(
                find(&|a, b| a.cell < b.cell && differ_in_one_part(a.cell(), b.cell())),
                &each_with_each,
            ),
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

fn contenders(results: &Results, with_folder: bool) -> Vec<Contender<'_>> {
    let folder = results.folder.as_ref().filter(|_| with_folder);
    let suffix = folder.map_or(String::new(), |folder| format!(" in {}", folder.display()));
    let contender = |(cell, title)| Contender { results, cell, name: format!("{title}{suffix}") };
    results.plan.titles().into_iter().enumerate().map(contender).collect()
}

/// Whether two runs have the same rows, apart from what is the same throughout each.
fn same_names(left: &[Contender], right: &[Contender]) -> bool {
    left[0].results.plan.titles() == right[0].results.plan.titles()
}

fn are_alike(a: &Contender, b: &Contender) -> bool {
    let (a, b) = (a.cell(), b.cell());
    a.names() == b.names() && a.params().zip(b.params()).all(|(a, b)| a.values == b.values)
}

fn differ_in_one_part(a: &Cell, b: &Cell) -> bool {
    [a.setup != b.setup, a.agent != b.agent, a.opponent != b.opponent]
        .iter()
        .filter(|&&differs| differs)
        .count()
        == 1
}
