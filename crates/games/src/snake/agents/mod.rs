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
    let neck = state.body().nth(1);
    let is_straight =
        |square: &Square| neck.is_some_and(|neck| neck.0 + square.0 == 2 * state.head().0);
    let straight = game.open_neighbours(state).find(is_straight);
    straight.or_else(|| game.open_neighbours(state).next()).unwrap_or(state.head())
}
