//! The players of Gomoku.

mod expert;
mod gomocup;
mod pattern;
mod search;

use arena_agents::search::mcts;
use arena_agents::{formula, learn};
use arena_core::model::AgentType;

use super::{Gomoku, learning};

pub(super) fn all() -> Vec<AgentType<Gomoku>> {
    let mut agents = vec![
        pattern::agent_type(),
        search::minimax(),
        search::alphabeta(),
        mcts::agent_type(10_000),
        expert::agent_type(),
        gomocup::agent_type(),
        formula::agent_type(),
    ];
    agents.push(learn::general::agent_type(&learning::DEFAULTS, &agents));
    agents
}
