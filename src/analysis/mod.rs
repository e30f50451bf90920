//! From results to rows: summaries, pooling, comparisons and the choice of rows. It prints nothing.

pub(crate) mod arrange;
pub(crate) mod caveats;
pub(crate) mod compare;
pub(crate) mod cost;
pub(crate) mod filter;
pub(crate) mod grading;
mod options;
pub(crate) mod per_game;
pub(crate) mod pool;
pub(crate) mod ranking;
pub(crate) mod summary;
mod titles;
mod tuning;

pub(crate) use filter::Condition;
pub(crate) use options::RowOptions;
pub(crate) use per_game::{cell_fields, outcome_name};
pub(crate) use summary::Summary;
pub(crate) use tuning::{Gain, SearchRecord};
