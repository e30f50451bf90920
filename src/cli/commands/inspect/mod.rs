//! The commands that show single games and positions.

pub(in crate::cli) mod analyze;
pub(in crate::cli) mod play;
pub(in crate::cli) mod replay;
pub(in crate::cli) mod review;
