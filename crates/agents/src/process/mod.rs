//! Agents in other processes.
//!
//! A [`Program`] is what a spec names, a [`Process`] is one copy of it that talks in lines, and
//! [`command`] is the agent type that speaks the JSON-lines protocol in any game.

pub mod clock;
mod command;
mod command_line;
mod group;
mod guard;
mod pipes;
mod process;
mod program;
pub mod shortage;
mod sources;
mod warnings;

pub use command::command;
pub use command_line::split;
pub use process::{Deadline, Process};
pub use program::{Program, seconds};
pub use warnings::{collect_warnings, warn};
