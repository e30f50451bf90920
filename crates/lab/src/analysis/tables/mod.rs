//! How summaries, findings and marks are laid out as tables.

mod chosen;
pub mod comparison;
pub mod cross;
pub mod gradebook;
pub mod pivot;
mod published;
pub mod ranking;
mod report;
pub mod summary;

pub use report::shared_wording;

/// The widest label in a table that must fit a page.
const LABEL_WIDTH: usize = 28;
