//! Agents in other processes.
//!
//! A [`Program`] is what a spec names, a [`Process`] is one copy of it that talks in lines, and
//! [`command`] is the agent type that speaks the JSON-lines protocol in any game.

mod command;
mod group;
mod pipes;
mod process;
mod program;
mod sources;

pub(crate) use command::command;
pub(crate) use process::{Deadline, Process, excerpt};
pub(crate) use program::{Program, seconds};
