//! Tables for people to read.

mod chosen;
pub mod comparison;
pub mod gradebook;
pub mod pivot;
pub mod ranking;
pub mod summary;
