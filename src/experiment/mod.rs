//! Joins the rest: plans a spec, plays it, saves it and sums it up.

mod estimate;
mod finished;
mod listener;
mod merge;
mod per_move;
mod replay;
pub(crate) mod review;
mod run;
mod saved_cell;
mod slurm;
mod source;
#[cfg(test)]
mod tests;
mod tune;

pub(crate) use estimate::{Forecast, estimate};
pub(crate) use finished::troubles;
pub use finished::{Row, Run};
pub use listener::Listener;
pub(crate) use merge::merge;
pub(crate) use per_move::per_move;
pub(crate) use replay::{replay, replay_within};
pub(crate) use run::QUICKLY_SUMMED;
pub use run::{Experiment, run_spec};
pub(crate) use saved_cell::SavedCell;
pub(crate) use slurm::{Array, Cluster};
pub(crate) use source::plan_paths;
pub use source::set_up;
pub(crate) use tune::{Tuned, Tuner};
