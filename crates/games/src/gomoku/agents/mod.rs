//! The players of Gomoku.

mod expert;
mod gomocup;
mod pattern;
mod scorer;
mod search;

use arena_agents::search::mcts;
use arena_core::model::AgentType;

use super::Gomoku;

pub(super) fn all() -> Vec<AgentType<Gomoku>> {
    vec![
        pattern::agent_type(),
        search::minimax(),
        search::alphabeta(),
        mcts::agent_type(10_000),
        expert::agent_type(),
        gomocup::agent_type(),
    ]
}
