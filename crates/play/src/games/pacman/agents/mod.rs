//! Pac-Man's agents.

mod evaluation;
mod exact;
mod expert;
mod mcts;
mod reflex;
mod sandbox;
mod search;
mod solver;

use super::Pacman;
use crate::model::AgentType;
use crate::search::Algorithm;

pub(super) fn all() -> Vec<AgentType<Pacman>> {
    vec![
        reflex::agent_type(),
        search::agent_type(Algorithm::Minimax),
        search::agent_type(Algorithm::AlphaBeta),
        search::agent_type(Algorithm::Expectimax),
        mcts::agent_type(),
        expert::agent_type(),
        solver::agent_type(),
        crate::formula::agent_type(),
        crate::learn::agent_type(),
    ]
}
