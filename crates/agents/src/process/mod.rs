//! Agents in other processes.
//!
//! A [`Program`] is what a spec names, and a [`Process`] is one running copy of it, which reads and
//! writes lines before a [`Deadline`]. [`command`] is the agent type that speaks the JSON-lines
//! protocol in any game, and [`python`] the one whose program the Python package supplies.

mod agent;
mod child;
pub mod clock;
mod deadline;
mod program;
pub mod python_code;
pub mod resources;
mod retries;
pub mod sandbox;
pub mod sources;
mod warnings;

pub use agent::{
    Counter, command, end_message, illegal_move, python, python_seeing, start_message,
};
pub use child::{Process, on_one_line, quoting};
pub use deadline::{Deadline, TimeLimit};
pub use program::{Program, TIME_LIMITS, seconds, split_command};
pub use retries::{Postponement, Retries};
pub use warnings::{collect_warnings, warn};
