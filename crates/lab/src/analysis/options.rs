//! Which rows to show, and in what shape.

use arena_core::text::names;

use super::Condition;

/// Which rows to show, and in what shape.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RowOptions {
    pub per_game: bool,
    pub per_move: bool,
    /// One row for each agent of a round robin, with its rating.
    pub ranking: bool,
    /// Pool the cells that agree in these columns.
    pub by: Vec<String>,
    /// Pool over these columns, and count their values as a sample.
    pub over: Vec<String>,
    pub conditions: Vec<Condition>,
    pub sort: Option<String>,
    pub reverse: bool,
    /// Only so many rows, after sorting.
    pub top: Option<u64>,
    /// Only these columns, unless there is none.
    pub columns: Vec<String>,
    /// The columns whose values become a grid's rows and columns.
    pub pivot: Vec<String>,
    /// The figure of that grid, or of a chart.
    pub value: Option<String>,
}

impl RowOptions {
    /// Whether it takes the games themselves, and not only their sums.
    pub fn needs_games(&self) -> bool {
        self.per_game || self.per_move || self.pools()
    }

    pub fn pools(&self) -> bool {
        self.ranking || !self.by.is_empty() || !self.over.is_empty()
    }

    /// The figure of a grid or a chart.
    pub fn figure(&self) -> &str {
        self.value.as_deref().unwrap_or(if self.ranking { "elo" } else { "avg_score" })
    }

    /// Whether it asks for a column by name.
    pub(super) fn names(&self, column: &str) -> bool {
        let tested = self.conditions.iter().map(|condition| &condition.column);
        let mut named = self.columns.iter().chain(tested).chain(&self.sort);
        named.any(|typed| names::fold(typed) == names::fold(column))
    }
}
