//! Pac-Man as a Markov decision process, solved by value iteration. `solver` plays by it, and
//! `expert` uses it where a maze is small enough.
//!
//! A state is the set of food and capsules left, the ghosts' configuration and Pac-Man's square.
//! Two facts keep the work small:
//!
//! - Ghosts ignore food, so one [`GhostModel`] of their transitions serves every food set.
//! - Food never comes back, so the food sets are solved one at a time, from the last to the first.

mod cache;
mod floor;
mod food_sets;
mod ghost_model;
mod mdp;
mod objective;
mod policy;
#[cfg(test)]
mod tests;
mod value_iteration;

pub(super) use cache::{MemorySize, Purpose, cached};
pub(super) use floor::Floor;
pub(super) use ghost_model::{GhostConfig, GhostModel, MAX_GHOSTS};
pub(super) use mdp::{MAX_TRANSITIONS, Mdp, Unsolvable, ValueTable};
pub(super) use objective::Objective;
pub(super) use policy::Policy;
pub(super) use value_iteration::Terminal;
