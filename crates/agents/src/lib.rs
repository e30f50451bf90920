//! The agents that play any game: searches, formulas, learners and outside programs.

pub mod formula;
pub mod learn;
pub mod process;
pub mod search;
