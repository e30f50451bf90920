//! `mcts`: the shared Monte Carlo tree search, with short random walks judged by an evaluation.

use super::evaluation::{self, Evaluation};
use crate::games::pacman::Pacman;
use crate::games::pacman::maze::grid::Direction;
use crate::games::pacman::rules::{DEATH_COST, State};
use crate::model::{AgentType, Game, Param, Params, Rng};
use crate::search::mcts::{self, Mcts};

pub(super) fn agent_type() -> AgentType<Pacman> {
    let help = "Monte Carlo tree search (UCT) with short random walks";
    AgentType::new("mcts", help, |_, params: &Params| {
        let (depth, evaluation) = (params.int("depth"), Evaluation::new(params));
        Mcts::new(params, move |game: &Pacman, state: &mut State, rng: &mut Rng| {
            walk(game, state, depth, rng);
            // A mean cannot hold minus infinity, so that counts as one more death.
            let value = evaluation.rate(game, state);
            if value.is_finite() { value } else { f64::from(state.status.score - DEATH_COST) }
        })
    })
    .params(mcts::params(200, 0.5))
    .params([
        Param::int("depth", 0..=10_000, "Rounds of each random walk beyond the tree").default(10)
    ])
    .params(evaluation::params())
    .resolve(|_, params, lookup| {
        evaluation::resolve(params, lookup);
        Ok(())
    })
    .counters(mcts::COUNTERS)
}

/// Pac-Man wanders as a ghost does, never stopping or turning back, and so covers ground.
fn walk(game: &Pacman, state: &mut State, rounds: i64, rng: &mut Rng) {
    for _ in 0..rounds {
        if state.is_over() {
            break;
        }
        let onward = state.pacman_moves(&game.maze).avoiding(Direction::Stop);
        game.play(state, onward.avoiding(state.status.heading.reverse()).pick(rng), rng);
    }
}
