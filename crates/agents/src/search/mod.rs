//! Game-tree searches, written once for every game that can use them.
//!
//! For minimax, alpha-beta and expectimax, describe a [`Tree`] and hand it to
//! [`Algorithm::search`]. [`mcts::Mcts`] needs only a way to judge a position, and
//! [`lookahead::agent_type`] only a game's terms.

pub mod ismcts;
pub mod lookahead;
pub mod mcts;

mod minimax;
mod ties;
mod transpositions;
mod tree;

pub use minimax::{Algorithm, Decision};
pub use ties::{Best, Ties};
pub use transpositions::TranspositionTable;
pub use tree::{LeafValue, Tree, Turn};
