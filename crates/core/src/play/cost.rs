//! What an agent's moves took, for runs with `--cost`.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Sums over some moves of one agent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cost {
    /// How many moves there were.
    pub moves: u64,
    /// The time that they took.
    pub nanoseconds: u64,
    /// Those of the slowest move.
    pub most_nanoseconds: u64,
    /// The nodes that were searched for them.
    pub nodes: u64,
}

impl Cost {
    /// Adds a move that took this long.
    pub fn add_move(&mut self, time: Duration) {
        let nanoseconds = time.as_nanos() as u64;
        self.merge(&Self { moves: 1, nanoseconds, most_nanoseconds: nanoseconds, nodes: 0 });
    }

    /// Adds the moves of `other`.
    pub fn merge(&mut self, other: &Self) {
        self.moves += other.moves;
        self.nanoseconds = self.nanoseconds.saturating_add(other.nanoseconds);
        self.most_nanoseconds = self.most_nanoseconds.max(other.most_nanoseconds);
        self.nodes = self.nodes.saturating_add(other.nodes);
    }
}
