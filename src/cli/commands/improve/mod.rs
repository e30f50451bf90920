//! The commands that make an agent better.

pub(in crate::cli) mod train;
pub(in crate::cli) mod tune;
