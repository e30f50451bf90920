//! Tables for people to read.

pub(super) mod comparison;
pub(super) mod pivot;
pub(super) mod ranking;
pub(super) mod section;
pub(super) mod summary;
