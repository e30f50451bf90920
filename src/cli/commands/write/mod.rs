//! The commands for writing an agent and its spec.

pub(in crate::cli) mod check;
pub(in crate::cli) mod init;
pub(in crate::cli) mod list;
pub(in crate::cli) mod mazes;
pub(in crate::cli) mod openings;
