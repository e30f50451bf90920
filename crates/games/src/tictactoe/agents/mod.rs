//! The players of tic-tac-toe.

mod expert;
mod perfect;
mod search;
mod td;

use arena_agents::search::{Algorithm, mcts};
use arena_agents::{formula, learn};
use arena_core::model::AgentType;

use super::{TicTacToe, learning};

pub(super) fn all() -> Vec<AgentType<TicTacToe>> {
    let mut agents = vec![
        td::agent_type(),
        perfect::agent_type(),
        search::agent_type(Algorithm::Minimax),
        search::agent_type(Algorithm::AlphaBeta),
        search::agent_type(Algorithm::Expectimax),
        mcts::agent_type(1000),
        expert::agent_type(),
        formula::agent_type(),
    ];
    agents.push(learn::general::agent_type(&learning::DEFAULTS, &agents));
    agents
}
