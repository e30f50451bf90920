//! The players of Gomoku.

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
        gomocup::agent_type(),
    ]
}
