//! The safest way to one cell and away again, from every position. It may be to lead the ghosts
//! round the maze first, which is far beyond what a search can see.

use std::sync::OnceLock;

use super::hazards::{FLIGHT, Hazards, MAX_SWEEPS};
use super::pockets::is_on_the_way;
use crate::pacman::Pacman;
use crate::pacman::agents::exact::{Exit, Stakes};
use crate::pacman::maze::grid::{Direction, Point};
use crate::pacman::rules::State;

/// In the last quarter of `max_steps`, a step costs this many times more.
const HASTE: f32 = 20.0;
const SPARE_SWEEPS: usize = 20;
const USUAL_PLANS: usize = 16;

/// Each errand is planned when a game first needs it, and follows from the set-up alone.
pub(super) struct Errands {
    pub hazards: Hazards,
    /// What a step costs, as a chance of death.
    step: f32,
    /// By the target's cell, whether he is safe once there, and whether he is in haste.
    plans: Vec<[[OnceLock<Plan>; 2]; 2]>,
}

struct Plan {
    /// By pack and cell.
    ways: Vec<Direction>,
    /// What its risk and its steps come to from the start of a game, as a chance of death.
    cost: f32,
}

impl Errands {
    pub fn new(hazards: Hazards, step: f32) -> Self {
        let plans = hazards.chase.floor.cells.iter().map(|_| Default::default()).collect();
        Self { hazards, step, plans }
    }

    /// About how much memory they take, once games have needed some more plans.
    pub fn bytes(&self) -> usize {
        let Hazards { chase, values, .. } = &self.hazards;
        chase.bytes() + size_of_val(&values[..]) + USUAL_PLANS * chase.size()
    }

    /// See [`Plan::cost`]. `None` for a cell that is out of his reach.
    pub fn cost(&self, game: &Pacman, target: Point) -> Option<f32> {
        Some(self.plan(game, target, false, false)?.cost)
    }

    /// His next move, while no ghost is scared.
    pub fn way(&self, game: &Pacman, state: &State, target: Point) -> Option<Direction> {
        let place = self.hazards.chase.place(game, &state.ghosts, state.pacman())?;
        let is_last = state.food().all(|food| food == target || is_on_the_way(game, food, target));
        let is_refuge = is_last || state.capsules.contains(target);
        let is_hasty = state.steps() >= game.max_steps / 4 * 3;
        Some(self.plan(game, target, is_refuge, is_hasty)?.ways[place])
    }

    fn plan(&self, game: &Pacman, target: Point, is_refuge: bool, is_hasty: bool) -> Option<&Plan> {
        let cell = self.hazards.chase.floor.number(&game.maze, target)?;
        let step = if is_hasty { HASTE * self.step } else { self.step };
        let plan = &self.plans[cell][usize::from(is_refuge)][usize::from(is_hasty)];
        Some(plan.get_or_init(|| Plan::new(game, &self.hazards, cell, is_refuge, step)))
    }
}

impl Plan {
    fn new(game: &Pacman, hazards: &Hazards, target: usize, is_refuge: bool, step: f32) -> Self {
        let Hazards { chase, values: flight, .. } = hazards;
        let after =
            |pack| if is_refuge { 0.0 } else { chase.arrival(flight, FLIGHT, pack, target) };
        let exits = [Exit { cell: target, values: (0..chase.packs.len()).map(after).collect() }];
        let stakes = Stakes { step, discount: 1.0, tolerance: 2.0 * step, ..FLIGHT };

        // Values rise from below, so a plan that has not quite settled is only less patient. But
        // they must have reached the farthest cell.
        let walks = game.walks_from(chase.floor.cells[target]);
        let farthest = chase.floor.cells.iter().map(|&cell| walks.to(cell)).max().unwrap_or(0);
        let sweeps = MAX_SWEEPS.max(farthest as usize + SPARE_SWEEPS);
        let mut values = vec![-1.0 - step * chase.floor.cells.len() as f32; chase.size()];
        chase.settle(&mut values, None, &exits, stakes, sweeps);

        let start = chase.place(game, &State::new(&game.maze).ghosts, game.maze.pacman);
        let cost = -values[start.expect("the chase holds the start")];
        Self { ways: chase.best_ways(game, &values, &exits, stakes), cost }
    }
}
