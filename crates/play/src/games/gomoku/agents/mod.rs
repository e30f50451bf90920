//! The players of Gomoku.

mod expert;
mod gomocup;
mod pattern;
mod search;

use super::Gomoku;
use crate::model::AgentType;
use crate::search::mcts;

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
