//! From results to tables. It prints nothing.
//!
//! Each folder uses only those before it: `pool` (the cells behind a row), `games` (single games),
//! `summary` (a run's rows and columns), `compare` and `grading`, and `tables` (their layout).

pub mod caveats;
pub mod compare;
mod cost;
mod error;
mod filter;
mod games;
pub mod grading;
mod options;
pub mod pool;
pub mod summary;
pub mod tables;

pub use error::{AnalysisError, ConditionError};
pub use filter::Condition;
pub use games::per_game::outcome_name;
pub use games::{histograms, per_game, sampling};
pub use options::{RowOptions, find_column};
pub use summary::{Summary, SummaryRow, arrange};
