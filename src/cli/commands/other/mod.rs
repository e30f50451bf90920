//! The commands that serve other programs: tournament managers, editors and shells.

pub(in crate::cli) mod manual;
pub(in crate::cli) mod pbrain;
pub(in crate::cli) mod schema;
