//! Safe routes: for a target square, the policy that reaches it and gets away with the least risk.
//!
//! Each is a stochastic shortest-path problem, solved by value iteration. Its solution may be to
//! lead the ghosts round the maze first, which is far beyond the depth of a search.

use std::sync::OnceLock;

use super::pockets::{blocks_exit, is_false_refuge};
use super::risk::{MAX_SWEEPS, RiskTable, SURVIVAL};
use crate::pacman::Pacman;
use crate::pacman::agents::exact::{Objective, Terminal};
use crate::pacman::maze::grid::{Direction, Point};
use crate::pacman::rules::State;

/// In the last quarter of `max_steps`, a step costs this many times more.
const LATE_STEP_FACTOR: f32 = 20.0;
/// Sweeps beyond those that carry a value to the farthest square.
const EXTRA_SWEEPS: usize = 20;
/// About how many routes the games of one set-up need.
const TYPICAL_ROUTES: usize = 16;

/// Each route is solved when a game first needs it, and depends on the set-up alone.
pub struct SafeRoutes {
    pub risks: RiskTable,
    /// As a probability of death.
    step_cost: f32,
    /// By [`RouteKey::index`].
    routes: Vec<OnceLock<Route>>,
}

#[derive(Clone, Copy)]
struct RouteKey {
    /// Its index on the floor.
    target: usize,
    /// Whether Pac-Man is safe once there: it is the last food, or a capsule that is a refuge.
    ends_safely: bool,
    /// Whether the game is in its last quarter.
    is_late: bool,
}

impl RouteKey {
    const PER_TARGET: usize = 4;

    fn index(self) -> usize {
        Self::PER_TARGET * self.target
            + 2 * usize::from(self.ends_safely)
            + usize::from(self.is_late)
    }
}

struct Route {
    /// By ghost configuration and square.
    policy: Vec<Direction>,
    /// Its risk and its steps from the start of a game, as a probability of death.
    cost: f32,
}

impl SafeRoutes {
    pub fn new(risks: RiskTable, step_cost: f32) -> Self {
        let mut routes = Vec::new();
        routes.resize_with(RouteKey::PER_TARGET * risks.model.floor.squares.len(), OnceLock::new);
        Self { risks, step_cost, routes }
    }

    /// About how much memory it takes, once the typical number of routes is solved.
    pub fn bytes(&self) -> usize {
        let RiskTable { model, values, .. } = &self.risks;
        model.bytes() + size_of_val(&values[..]) + TYPICAL_ROUTES * model.state_count()
    }

    /// The [`Route::cost`] of a target, if it is reachable.
    pub fn cost(&self, game: &Pacman, target: Point) -> Option<f32> {
        let target = self.risks.model.floor.index(&game.maze, target)?;
        Some(self.route(game, RouteKey { target, ends_safely: false, is_late: false }).cost)
    }

    /// The next move towards a target. There is none while a ghost is scared.
    pub fn next_move(&self, game: &Pacman, state: &State, target: Point) -> Option<Direction> {
        let model = &self.risks.model;
        let index = model.state_index(game, &state.ghosts, state.pacman())?;
        let wins = state.food().all(|food| food == target || blocks_exit(game, food, target));
        let key = RouteKey {
            target: model.floor.index(&game.maze, target)?,
            ends_safely: wins || state.capsules.contains(target) && !is_false_refuge(game, target),
            is_late: state.steps() >= game.max_steps / 4 * 3,
        };
        Some(self.route(game, key).policy[index])
    }

    fn route(&self, game: &Pacman, key: RouteKey) -> &Route {
        self.routes[key.index()].get_or_init(|| self.solve(game, key))
    }

    fn solve(&self, game: &Pacman, key: RouteKey) -> Route {
        let model = &self.risks.model;
        let squares = &model.floor.squares;
        let value_at_target = |config| {
            if key.ends_safely {
                0.0
            } else {
                model.afterstate_value(&self.risks.values, SURVIVAL, config, key.target)
            }
        };
        let values = (0..model.configs.len()).map(value_at_target).collect();
        let terminals = [Terminal { square: key.target, values }];
        let step_cost =
            if key.is_late { LATE_STEP_FACTOR * self.step_cost } else { self.step_cost };
        let objective =
            Objective { step_cost, discount: 1.0, tolerance: 2.0 * step_cost, ..SURVIVAL };

        // Values start at a lower bound, so a policy that has not quite converged is only less
        // patient. But the sweeps must reach the farthest square.
        let distances = game.distances_from(squares[key.target]);
        let farthest = squares.iter().map(|&square| distances.to(square)).max().unwrap_or(0);
        let sweeps = MAX_SWEEPS.max(farthest as usize + EXTRA_SWEEPS);
        let mut values = vec![-1.0 - step_cost * squares.len() as f32; model.state_count()];
        model.iterate(&mut values, None, &terminals, objective, sweeps);

        let start = model.state_index(game, &State::new(&game.maze).ghosts, game.maze.pacman);
        let cost = -values[start.expect("the model holds the start")];
        Route { policy: model.greedy_policy(game, &values, &terminals, objective), cost }
    }
}
