//! From results to rows: summaries, pooling, comparisons and the choice of rows. It prints nothing.

pub mod arrange;
pub mod caveats;
pub mod compare;
pub mod cost;
pub mod filter;
pub mod grading;
pub mod histograms;
mod options;
pub mod per_game;
pub mod pool;
pub mod ranking;
mod report;
pub mod sampling;
pub mod summary;
pub mod tables;
mod titles;
mod tuning;

pub use filter::Condition;
pub use options::RowOptions;
pub use per_game::{cell_fields, outcome_name};
pub use summary::Summary;
pub use tuning::{Gain, SearchRecord};
