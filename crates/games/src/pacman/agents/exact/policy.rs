//! The greedy policy, made to finish before `max_steps`.
//!
//! The process has no step limit, so a long wait for the ghosts to stray can be optimal. Late in a
//! game the policy therefore switches to tables in which a win is discounted.

use std::sync::OnceLock;

use super::{Mdp, Objective, ValueTable};
use crate::pacman::Pacman;
use crate::pacman::agents::RatedMove;
use crate::pacman::rules::State;

/// A late stage of a game. Both fields divide `max_steps`.
struct Stage {
    /// Gives the steps left when the stage begins.
    steps_left_divisor: u32,
    /// Gives the horizon, 1 / (1 - discount).
    horizon_divisor: f32,
}

const STAGES: [Stage; 3] = [
    Stage { steps_left_divisor: 2, horizon_divisor: 4.0 },
    Stage { steps_left_divisor: 4, horizon_divisor: 16.0 },
    Stage { steps_left_divisor: 8, horizon_divisor: 128.0 },
];

/// With a shorter horizon, the value of distant food would be lost in rounding.
const MIN_HORIZON: f32 = 8.0;

/// A small cost for each step, which ends a game that cannot be won.
const LATE_STEP_COST: f32 = 1e-6;

/// The table of an objective, and those of the late stages once they are needed.
pub struct Policy {
    table: ValueTable,
    late_tables: [OnceLock<ValueTable>; STAGES.len()],
}

impl Policy {
    pub fn new(game: &Pacman, mdp: &Mdp, objective: Objective) -> Self {
        Self { table: mdp.solve(game, objective), late_tables: Default::default() }
    }

    /// As [`Mdp::best_move`]. The value is always by the policy's own objective.
    pub fn best_move(&self, game: &Pacman, mdp: &Mdp, state: &State) -> Option<RatedMove> {
        let best = mdp.best_move(game, &self.table, state)?;
        let steps_left = game.max_steps.saturating_sub(state.steps());
        let has_begun = |stage: &Stage| steps_left <= game.max_steps / stage.steps_left_divisor;
        let Some(stage) = STAGES.iter().rposition(has_begun) else { return Some(best) };

        let table = self.late_tables[stage].get_or_init(|| {
            let horizon = (game.max_steps as f32 / STAGES[stage].horizon_divisor).max(MIN_HORIZON);
            let discount = 1.0 - 1.0 / horizon;
            mdp.solve(game, Objective { step_cost: LATE_STEP_COST, discount, ..Objective::WIN })
        });
        let direction = mdp.best_move(game, table, state)?.direction;
        Some(RatedMove { direction, value: best.value })
    }
}
