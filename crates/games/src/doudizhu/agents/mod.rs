//! The players of Dou Dizhu.

mod expert;
mod heuristic;
mod lead;
mod solver;
mod team;

use arena_agents::{formula, learn};
use arena_core::model::AgentType;
use heuristic::{control, fsm, split, tree};

use super::{DouDizhu, bidding, learning};

pub(super) fn all() -> Vec<AgentType<DouDizhu>> {
    let mut agents = single_agents();
    agents.push(team::agent_type());
    agents
}

fn single_agents() -> Vec<AgentType<DouDizhu>> {
    let mut agents = vec![
        split::agent_type(),
        fsm::agent_type(),
        control::agent_type(),
        tree::agent_type(),
        lead::agent_type(),
        solver::agent_type(),
        expert::agent_type(),
        formula::imagining_agent_type(),
    ];
    agents.push(learn::general::agent_type(&learning::DEFAULTS, &agents));
    agents
}
