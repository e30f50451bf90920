//! Which rows to show, and in what shape.

/// Which rows to show, and in what shape.
#[derive(Clone, Debug, Default)]
pub(crate) struct RowOptions {
    pub per_game: bool,
    pub per_move: bool,
    /// Pool the cells that agree in these columns.
    pub by: Vec<String>,
    pub sort: Option<String>,
    pub reverse: bool,
    /// The columns whose values become a grid's rows and columns.
    pub pivot: Vec<String>,
    /// The figure of that grid, or of a chart.
    pub value: Option<String>,
}

impl RowOptions {
    /// Whether it takes the games themselves, and not only their sums.
    pub fn needs_games(&self) -> bool {
        self.per_game || self.per_move || !self.by.is_empty()
    }

    /// The figure of a grid or a chart.
    pub fn figure(&self) -> &str {
        self.value.as_deref().unwrap_or("avg_score")
    }
}
