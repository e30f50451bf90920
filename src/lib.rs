//! Fast, repeatable game-AI experiments.
//!
//! To add an agent or a game, implement the traits in [`model`], put it into a [`Catalogue`], and
//! hand that to [`cli::main`] for the whole command line, or to an [`Experiment`] for the figures.

pub mod cli;
mod experiment;
mod report;
pub mod stepwise;
mod viewer;

use arena_measure::{analysis, drawing, replay, runner, sheet, spec, stats, store};
use arena_play::{catalogue, learn};
#[doc(inline)]
pub use arena_play::{formula, games, model, search};
pub use catalogue::Catalogue;
pub use drawing::Image;
pub use experiment::{Experiment, Listener, Row, Run, run_spec, set_up};
pub use model::Error;
pub use viewer::frame_text;

/// Compiles and runs the examples in the library's pages.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
#[doc = include_str!("../docs/library-games.md")]
struct LibraryPage;
