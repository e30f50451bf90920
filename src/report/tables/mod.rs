//! Tables for people to read.

mod chosen;
pub(super) mod comparison;
pub(super) mod gradebook;
pub(super) mod pivot;
pub(super) mod ranking;
pub(super) mod section;
pub(super) mod summary;
