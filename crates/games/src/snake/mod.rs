//! Snake: eat until the body fills the board.
//!
//! The snake starts as one cell in the middle. A move names the [`Square`] that the head enters. On
//! food the snake grows by one, and new food appears on a uniformly drawn free cell. Without food
//! the tail moves on at the same time, which frees its cell. Only moves that do not kill are legal,
//! and a snake without one has died.
//!
//! An agent is handed the rules, [`Snake`], and the game in play, [`State`]:
//!
//! ```
//! # use arena_play as arena;
//! use arena::games::snake::{Cell, Snake, State};
//! use arena::model::{Agent, Context, Fault};
//!
//! struct Beeline;
//!
//! impl Agent<Snake> for Beeline {
//!     fn choose(&mut self, game: &Snake, state: &State, _: &mut Context) -> Result<Cell, Fault> {
//!         let moves = game.open_neighbours(state);
//!         let nearest = moves.min_by_key(|&cell| game.distance(cell, state.food()));
//!         Ok(nearest.expect("an agent is asked only while it has a move"))
//!     }
//! }
//! ```

mod agents;
mod board;
mod body;
mod encoding;
mod endings;
mod frame;
mod hunger;
mod learning;
mod position;
mod rules;
mod square_set;
mod state;
mod terms;
#[cfg(test)]
mod tests;

pub use board::{Snake, Square};
pub use state::State;

/// Another name for [`Square`].
pub type Cell = Square;
