//! From results to rows: summaries, pooling, comparisons and the choice of rows. It prints nothing.

pub(crate) mod arrange;
mod options;
pub(crate) mod per_game;
pub(crate) mod pool;
pub(crate) mod selection;
pub(crate) mod sheet;
pub(crate) mod summary;

pub(crate) use options::RowOptions;
pub(crate) use per_game::{cell_fields, outcome_name};
pub(crate) use selection::Selection;
pub(crate) use sheet::Sheet;
pub(crate) use summary::Summary;
