//! Joins the rest: plans a spec, plays it, saves it and sums it up.

mod estimate;
mod library;
mod merge;
mod replay;
mod run;
mod slurm;
#[cfg(test)]
mod tests;

pub(crate) use estimate::{Forecast, estimate};
pub use library::{Row, run_spec};
pub(crate) use merge::merge;
pub(crate) use replay::{replay, replay_within};
pub(crate) use run::{Experiment, Listener, troubles};
pub(crate) use slurm::{Array, Cluster};
