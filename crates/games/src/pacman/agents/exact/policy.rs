//! Playing by exact values without idling to the cap.

use std::sync::OnceLock;

use super::{Model, Stakes, Table};
use crate::pacman::Pacman;
use crate::pacman::maze::grid::Direction;
use crate::pacman::rules::State;

/// Once only the first part of `max_steps` is left, he plays as if the game might end at any step,
/// and on average after the second part.
const HASTE: [(u32, f32); 3] = [(2, 4.0), (4, 16.0), (8, 128.0)];
/// With less, the worth of distant food would be lost in rounding.
const LEAST_HORIZON: f32 = 8.0;

/// Values know nothing of the cap, and by them a long wait for the ghosts to stray can pay. So late
/// in a game he turns to tables by which a win is worth less the later it comes.
pub struct Policy {
    first: Table,
    hasty: [OnceLock<Table>; HASTE.len()],
}

impl Policy {
    pub fn new(game: &Pacman, model: &Model, stakes: Stakes) -> Self {
        Self { first: model.solve(game, stakes), hasty: Default::default() }
    }

    /// As [`Model::best`]. The value is by the first stakes.
    pub fn best(&self, game: &Pacman, model: &Model, state: &State) -> Option<(Direction, f32)> {
        let (way, value) = model.best(game, &self.first, state)?;
        let left = game.max_steps.saturating_sub(state.steps());
        let Some(stage) = HASTE.iter().rposition(|(part, _)| left <= game.max_steps / part) else {
            return Some((way, value));
        };

        let table = self.hasty[stage].get_or_init(|| {
            let horizon = (game.max_steps as f32 / HASTE[stage].1).max(LEAST_HORIZON);
            // The small price of a step ends a game that cannot be won.
            let stakes = Stakes { step: 1e-6, discount: 1.0 - 1.0 / horizon, ..Stakes::WIN };
            model.solve(game, stakes)
        });
        Some((model.best(game, table, state)?.0, value))
    }
}
