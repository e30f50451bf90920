//! The whole decision process: every state reachable from a root, and its optimal value.

use super::floor::Floor;
use super::food_sets::{FoodSet, FoodSets, Meal};
use super::ghost_model::{GhostModel, MAX_GHOSTS};
use super::objective::Objective;
use super::value_iteration::Terminal;
use crate::pacman::Pacman;
use crate::pacman::agents::RatedMove;
use crate::pacman::maze::grid::{Direction, Point};
use crate::pacman::rules::{DEATH_COST, FOOD_POINTS, GHOST_POINTS, State, WIN_POINTS};

/// The most transitions in any process. It bounds time and memory.
pub const MAX_TRANSITIONS: usize = 30_000_000;
/// The most probabilities in its ghost model, which take far longer to find than to use.
const MAX_GHOST_ENTRIES: usize = 6_000_000;
/// A food set takes as much memory as the values of this many ghost configurations.
const FOOD_SET_OVERHEAD: usize = 16;
/// The most sweeps for a food set. A few dozen are usual.
const MAX_SWEEPS: usize = 20_000;

/// Why a position is not solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsolvable {
    /// A game then need never end.
    UnreachableFood,
    TooManyFoodSets,
    TooManyGhostConfigs,
}

/// The states and transitions, which serve any [`Objective`].
pub struct Mdp {
    ghosts: GhostModel,
    food: FoodSets,
}

/// The optimal value of each state of an [`Mdp`], with Pac-Man to move.
pub struct ValueTable {
    objective: Objective,
    /// By food set, ghost configuration and square.
    values: Vec<f32>,
}

impl Mdp {
    /// The process that starts at `root`, if it has at most `max_transitions`.
    pub fn new(game: &Pacman, root: &State, max_transitions: usize) -> Result<Self, Unsolvable> {
        let floor = Floor::new(&game.maze, root.pacman());
        if root.food().any(|food| floor.index(&game.maze, food).is_none()) {
            return Err(Unsolvable::UnreachableFood);
        }
        if root.ghosts.len() > MAX_GHOSTS {
            return Err(Unsolvable::TooManyGhostConfigs);
        }

        let max_sets = max_transitions / floor.squares.len() / FOOD_SET_OVERHEAD;
        let food = FoodSets::new(game, root, max_sets).ok_or(Unsolvable::TooManyFoodSets)?;

        let config = root.ghosts.iter().copied().collect();
        let has_capsules = root.capsules().next().is_some();
        let max_entries = (max_transitions / food.sets.len()).min(MAX_GHOST_ENTRIES);
        let ghosts = GhostModel::new(game, floor, [config], has_capsules, max_entries)
            .ok_or(Unsolvable::TooManyGhostConfigs)?;
        Ok(Self { ghosts, food })
    }

    /// About how much memory it takes, together with this many value tables.
    pub fn bytes(&self, tables: usize) -> usize {
        self.ghosts.bytes() + tables * self.state_count() * size_of::<f32>()
    }

    fn state_count(&self) -> usize {
        self.food.sets.len() * self.ghosts.state_count()
    }

    /// Runs value iteration. Values start at a lower bound, so that the greedy policy never idles
    /// for ever.
    pub fn solve(&self, game: &Pacman, objective: Objective) -> ValueTable {
        let values = vec![self.lower_bound(objective); self.state_count()];
        let mut table = ValueTable { objective, values };
        let size = self.ghosts.state_count();

        for (index, FoodSet { region, meals, .. }) in self.food.sets.iter().enumerate().rev() {
            let terminal = |&(point, meal): &(Point, Meal)| {
                let square = self.square_index(game, point);
                let configs = 0..self.ghosts.configs.len();
                let values = configs.map(|config| self.meal_value(&table, meal, config, square));
                Terminal { square, values: values.collect() }
            };
            let terminals: Vec<_> = meals.iter().map(terminal).collect();
            let region: Vec<_> =
                region.iter().map(|&point| self.square_index(game, point)).collect();

            let values = &mut table.values[index * size..][..size];
            self.ghosts.iterate(values, Some(&region), &terminals, objective, MAX_SWEEPS);
        }

        table
    }

    /// The value of the longest walk to every item, ended by the worst death.
    fn lower_bound(&self, objective: Objective) -> f32 {
        let longest_walk = (self.ghosts.floor.squares.len() * self.food.items.len()) as f32;
        let points_lost = (DEATH_COST * MAX_GHOSTS as i32) as f32;
        let death = objective.point_reward * points_lost + objective.death_cost;
        -(death + objective.step_cost * longest_walk)
    }

    /// The greedy move, or `None` in a state that the process does not hold.
    pub fn best_move(&self, game: &Pacman, table: &ValueTable, state: &State) -> Option<RatedMove> {
        let food_set = self.food.index(state)?;
        let config = self.ghosts.config_index(&state.ghosts)?;
        let FoodSet { region, meals, .. } = &self.food.sets[food_set];
        if !region.contains(&state.pacman()) {
            return None;
        }

        let rate = |direction: Direction| {
            let next = state.pacman().step(direction);
            let square = self.square_index(game, next);
            let value = match meals.iter().find(|&&(point, _)| point == next) {
                Some(&(_, meal)) => self.meal_value(table, meal, config, square),
                None => self.afterstate_value(table, food_set, config, square),
            };
            RatedMove { direction, value: value - table.objective.step_cost }
        };
        state.pacman_moves(&game.maze).map(rate).reduce(RatedMove::or_better)
    }

    fn square_index(&self, game: &Pacman, point: Point) -> usize {
        self.ghosts.floor.index(&game.maze, point).expect("the square is reachable")
    }

    fn afterstate_value(
        &self,
        table: &ValueTable,
        food_set: usize,
        config: usize,
        square: usize,
    ) -> f32 {
        let values = &table.values[food_set * self.ghosts.state_count()..];
        self.ghosts.afterstate_value(values, table.objective, config, square)
    }

    /// The value of stepping onto a square with something to eat.
    fn meal_value(&self, table: &ValueTable, meal: Meal, config: usize, square: usize) -> f32 {
        let reward = |points: i32| table.objective.point_reward * points as f32;
        match meal {
            Meal::Food { next } => {
                reward(FOOD_POINTS) + self.afterstate_value(table, next, config, square)
            }
            Meal::Capsule { next } => {
                self.afterstate_value(table, next, self.ghosts.after_capsule(config), square)
            }
            Meal::LastFood => {
                let point = self.ghosts.floor.squares[square];
                let ghosts = self.ghosts.configs[config].iter();
                let eaten = ghosts.filter(|ghost| ghost.is_scared() && ghost.touches(point));
                let points = FOOD_POINTS + WIN_POINTS + GHOST_POINTS * eaten.count() as i32;
                reward(points) + table.objective.win_reward
            }
        }
    }
}
