//! Joins the rest: plans a spec, plays it, saves it and sums it up.

mod estimate;
mod finished;
mod merge;
mod per_move;
mod replay;
pub mod review;
mod run;
mod saved_cell;
mod slurm;
mod source;
mod tune;

pub use arena_core::model::Listener;
pub use estimate::{Forecast, estimate};
pub use finished::{Row, Run, troubles};
pub use merge::merge;
pub use per_move::per_move;
pub use replay::{replay, replay_within};
pub use run::{Experiment, QUICKLY_SUMMED, run_spec};
pub use saved_cell::{SavedCell, SavedGame};
pub use slurm::{Array, Cluster};
pub use source::{plan_paths, set_up};
pub use tune::{Tuned, Tuner};
