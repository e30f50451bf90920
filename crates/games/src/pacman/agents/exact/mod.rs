//! Exact values by value iteration, which `solver` plays by and `expert` leans on.
//!
//! A position is a set of food and capsules (a *course*), the ghosts (a *pack*) and Pac-Man's cell.
//! The ghosts pay no heed to food, so their moves are worked out once, as a [`Chase`]. Food never
//! comes back, so the courses are solved one at a time, from the last to the first.

mod chase;
mod courses;
mod floor;
mod model;
mod policy;
mod shelf;
mod sweep;
#[cfg(test)]
mod tests;

pub(super) use chase::{Chase, MAX_GHOSTS, Pack};
pub(super) use floor::Floor;
pub(super) use model::{MAX_MOVES, Model, Refusal, Table};
pub(super) use policy::Policy;
pub(super) use shelf::shelved;
pub(super) use sweep::{Exit, Stakes};
