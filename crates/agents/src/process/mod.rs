//! Agents in other processes.
//!
//! A [`Program`] is what a spec names, and a [`Process`] is one running copy of it, which reads and
//! writes lines before a [`Deadline`]. [`command`] is the agent type that speaks the JSON-lines
//! protocol in any game.

mod agent;
mod child;
pub mod clock;
mod deadline;
mod program;
pub mod resources;
pub mod sources;
mod warnings;

pub use agent::command;
pub use child::Process;
pub use deadline::Deadline;
pub use program::{Program, TIME_LIMITS, seconds, split_command};
pub use warnings::{collect_warnings, warn};
