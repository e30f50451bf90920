//! Fast, repeatable game-AI experiments.
//!
//! To add an agent or a game, implement the traits in [`model`], put it into a [`Catalogue`], and
//! hand that to [`cli::main`] for the whole command line, or to an [`Experiment`] for the figures.

mod catalogue;
pub mod cli;
mod viewer;

pub use arena_agents::{Foresight, formula, learn, search};
pub use arena_core::model::{self, Error};
pub use arena_games as games;
pub use arena_lab::env as stepwise;
pub use arena_lab::tasks::{self, Experiment, Listener, Row, Run, run_spec, set_up};
pub use arena_report::draw::Image;
pub use arena_report::frames::text::frame_text;
pub use catalogue::Catalogue;

/// The adapter that plays homework from UC Berkeley's CS188, for [`tasks::CourseOptions`].
pub const CS188_ADAPTER: &str = include_str!("../scripts/cs188_agent.py");

/// Compiles and runs the examples in the library's page.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
