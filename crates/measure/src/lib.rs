//! What arena does for each game, row or pixel. Programs use it through the crate `arena`.
//!
//! It is a crate of its own so that it is optimised, while the code above it need not be. Nothing
//! here is promised to stay, but for what `arena` exports.

#![allow(missing_docs)]

pub mod analysis;
pub mod drawing;
pub mod replay;
pub mod runner;
pub mod sheet;
pub mod spec;
pub mod stats;
pub mod store;

use arena_play::{catalogue, external, model};
