//! Pac-Man's agents.

mod evaluation;
mod exact;
mod expert;
mod mcts;
mod reflex;
mod scratch;
mod search;
mod solver;

use arena_agents::search::Algorithm;
use arena_core::model::AgentType;

use super::{Direction, Pacman};

pub(super) fn all() -> Vec<AgentType<Pacman>> {
    vec![
        reflex::agent_type(),
        search::agent_type(Algorithm::Minimax),
        search::agent_type(Algorithm::AlphaBeta),
        search::agent_type(Algorithm::Expectimax),
        mcts::agent_type(),
        expert::agent_type(),
        solver::agent_type(),
        arena_agents::formula::agent_type(),
        arena_agents::learn::agent_type(),
    ]
}

/// A move of Pac-Man's and its value.
#[derive(Clone, Copy)]
struct RatedMove {
    direction: Direction,
    value: f32,
}

impl RatedMove {
    /// This move, unless `other` is strictly better.
    #[inline]
    fn or_better(self, other: Self) -> Self {
        if other.value > self.value { other } else { self }
    }
}
