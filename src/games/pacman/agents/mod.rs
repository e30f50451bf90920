//! Pac-Man's agents.

mod evaluation;
mod expert;
mod mcts;
mod reflex;
mod sandbox;
mod search;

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
    ]
}

/// A search's value for `arena analyze`. JSON has no infinity, so that is written as text.
fn value_json(value: f64) -> crate::model::Json {
    if value.is_finite() { value.into() } else { value.to_string().into() }
}
