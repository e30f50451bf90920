//! Which rows to show, and in what shape.

use arena_core::text::names;
use itertools::Itertools;

use super::{AnalysisError, Condition};
use crate::spec::Figure;
use crate::table::Column;

/// Which rows to show, and in what shape. Columns are named as the user typed them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RowOptions {
    /// One row a game, in place of one a cell.
    pub per_game: bool,
    /// One row a decision.
    pub per_move: bool,
    /// One row for each agent of a round robin, with its rating.
    pub ranking: bool,
    /// One row for each agent of a round robin, with all its figures.
    pub players: bool,
    /// Pool the cells that agree in these columns.
    pub by: Vec<String>,
    /// Pool over these columns, and count their values as a sample.
    pub over: Vec<String>,
    /// Only the rows that meet these.
    pub conditions: Vec<Condition>,
    /// Order the rows by this column, best first.
    pub sort: Option<String>,
    /// Order them the other way round.
    pub reverse: bool,
    /// Only so many rows, after sorting.
    pub top: Option<u64>,
    /// Only these columns, unless there is none.
    pub columns: Vec<String>,
    /// The columns whose values become a grid's rows and columns.
    pub pivot: Vec<String>,
    /// The figure of that grid, or of a chart.
    pub value: Option<String>,
    /// The column along a chart's horizontal axis.
    pub x: Option<String>,
}

impl RowOptions {
    /// Whether it takes the games themselves, and not only their sums.
    pub fn needs_games(&self) -> bool {
        self.per_game || self.per_move || self.pools()
    }

    /// Whether a row may stand for several cells.
    pub fn pools(&self) -> bool {
        self.ranking || self.players || !self.by.is_empty() || !self.over.is_empty()
    }

    /// The figure of a grid or a chart.
    pub fn figure(&self) -> &str {
        let default = if self.ranking { Figure::ELO } else { Figure::DEFAULT };
        self.value.as_deref().unwrap_or(default)
    }

    /// How many rows are shown at most.
    pub(crate) fn row_limit(&self) -> usize {
        self.top.map_or(usize::MAX, |top| top as usize)
    }

    /// Whether it shows, tests or sorts by a column.
    pub(super) fn mentions(&self, column: &Column) -> bool {
        let tested = self.conditions.iter().map(|condition| &condition.column);
        let mut typed_names = self.columns.iter().chain(tested).chain(&self.sort);
        typed_names.any(|typed| names::fold(typed) == names::fold(&column.name))
    }
}

/// The place of the column that `typed` means, whatever its letter case and separators.
pub(super) fn position(typed: &str, columns: &[Column]) -> Option<usize> {
    let exact = columns.iter().position(|column| column.name == typed);
    let folded = names::fold(typed);
    exact.or_else(|| columns.iter().position(|column| names::fold(&column.name) == folded))
}

/// The place of the column that the value of `flag` means.
pub fn find_column(
    flag: &'static str,
    typed: &str,
    columns: &[Column],
) -> Result<usize, AnalysisError> {
    position(typed, columns).ok_or_else(|| {
        let valid: Vec<_> = columns.iter().map(|column| column.name.as_str()).collect();
        let advice = names::advice(typed, &valid);
        AnalysisError::UnknownColumn { flag, typed: typed.to_owned(), advice }
    })
}

/// The places of the columns that the values of `flag` mean, each once.
pub(super) fn find_columns(
    flag: &'static str,
    typed_names: &[String],
    columns: &[Column],
) -> Result<Vec<usize>, AnalysisError> {
    let places: Vec<_> =
        typed_names.iter().map(|typed| find_column(flag, typed, columns)).try_collect()?;
    Ok(places.into_iter().unique().collect())
}
