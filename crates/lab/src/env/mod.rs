//! Games that the caller steps through: states to search, built-in players, environments and data
//! sets. The Python package is made of these. [`Rules`] is the way in.

mod data_set;
mod rules;

pub use arena_core::stepwise::{
    Arrays, Autoreset, Environments, Player, ReplacedGame, Seeds, Spaces, State, Step,
};
pub use data_set::{DataSet, Decision};
pub use rules::{EnvironmentOptions, Rules};
