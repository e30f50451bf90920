//! Agents in other processes.
//!
//! A [`Program`] is what a spec names, a [`Process`] is one copy of it that talks in lines, and
//! [`command`] is the agent type that speaks the JSON-lines protocol in any game.

pub(crate) mod clock;
mod command;
mod command_line;
mod group;
mod guard;
mod pipes;
mod preset;
mod process;
mod program;
pub(crate) mod shortage;
mod sources;
mod warnings;

pub(crate) use command::command;
pub(crate) use command_line::split;
pub(crate) use preset::preset_command;
pub(crate) use process::{Deadline, Process, excerpt};
pub(crate) use program::{Program, seconds};
pub(crate) use warnings::{collect_warnings, warn};
