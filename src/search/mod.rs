//! Game-tree searches, written once for every game that can use them.

pub(crate) mod mcts;
