//! The files that decide how a program plays.
//!
//! Some are declared by its spec. A Python process reports those that it reads in a [`Trace`]. For
//! any other program, the files of its folder stand in.

pub(super) mod declared;
mod folder;
mod kinds;
mod state;
mod trace;

pub use folder::{folder_files, is_traced};
pub use kinds::is_code;
pub use state::FileState;
pub(super) use trace::environment;
pub use trace::{Access, Environment, Trace, TraceEvent, set_environment, tag};
