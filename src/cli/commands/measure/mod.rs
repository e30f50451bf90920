//! The commands that play specs and print their figures.

pub(in crate::cli) mod compare;
pub(in crate::cli) mod grade;
pub(in crate::cli) mod merge;
pub(in crate::cli) mod report;
pub(in crate::cli) mod run;
