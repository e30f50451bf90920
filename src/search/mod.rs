//! Game-tree searches, written once for every game that can use them.

pub(crate) mod mcts;

mod minimax;
mod ties;
mod tree;

pub(crate) use minimax::Algorithm;
pub(crate) use ties::{Best, Ties};
pub(crate) use tree::{Tree, Turn, Worth};
