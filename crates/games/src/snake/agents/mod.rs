//! Snake's agents, and the searches that they share.

mod astar;
mod cycle;
mod expert;
mod flood;
mod greedy;
mod greedy_longest;
mod layers;

#[cfg(test)]
mod tests;

use arena_core::model::AgentType;

use super::{Snake, Square, State};

pub(super) fn all() -> Vec<AgentType<Snake>> {
    vec![
        greedy::greedy(),
        greedy::hamilton(),
        greedy_longest::agent_type(),
        cycle::agent_type(),
        expert::agent_type(),
        arena_agents::formula::agent_type(),
        arena_agents::learn::agent_type(),
    ]
}

/// The move of an agent whose own rule gives none: straight on if that is legal.
#[cold]
fn fallback_move(game: &Snake, state: &State) -> Square {
    let straight = state.ahead().filter(|&square| state.is_open(square));
    straight.or_else(|| game.open_neighbours(state).next()).unwrap_or(state.head())
}
