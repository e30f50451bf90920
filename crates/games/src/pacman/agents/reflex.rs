//! `reflex`: rates each of Pac-Man's moves by a formula, with no look at the ghosts' replies.

use arena_agents::search::{Best, Ties};
use arena_core::model::{Agent, AgentType, Context, Fault};

use super::evaluation::{self, Reflex};
use super::scratch::ScratchState;
use crate::pacman::Pacman;
use crate::pacman::maze::grid::Direction;
use crate::pacman::rules::State;

pub(super) fn agent_type() -> AgentType<Pacman> {
    let help = "Heads for the nearest food, and away from a ghost that is near";
    AgentType::new("reflex", help, |_, params| ReflexAgent {
        formula: Reflex::new(params),
        ties: Ties::of(params),
        scratch: ScratchState::default(),
    })
    .params(evaluation::reflex_params())
    .params([Ties::Random.param()])
}

struct ReflexAgent {
    formula: Reflex,
    ties: Ties,
    scratch: ScratchState,
}

impl Agent<Pacman> for ReflexAgent {
    fn choose(
        &mut self,
        game: &Pacman,
        state: &State,
        context: &mut Context,
    ) -> Result<Direction, Fault> {
        self.scratch.load(state);
        let start = self.scratch.checkpoint();
        let mut best = Best::new(self.ties);
        for direction in state.pacman_moves(&game.maze) {
            self.scratch.move_pacman(&game.maze, direction);
            // The write-up measures to where ghosts stood before the move, even one that it eats.
            let value = self.formula.rate(game, &self.scratch.state, &state.ghosts);
            best.offer(direction, value, context.rng());
            self.scratch.rewind(&start);
        }

        Ok(best.get().expect("he can always stop").0)
    }
}
