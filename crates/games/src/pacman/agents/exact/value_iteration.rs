//! Gauss-Seidel value iteration over ghost configurations and squares, with the food held fixed.
//!
//! `values` has a row for each configuration, and holds the values with Pac-Man to move. An
//! *afterstate* is the position once he has moved, before the ghosts do.

use super::floor::fast_max;
use super::ghost_model::GhostModel;
use super::objective::Objective;
use crate::pacman::Pacman;
use crate::pacman::agents::RatedMove;
use crate::pacman::maze::grid::{Direction, Point};

/// A square whose afterstates have fixed values, such as one where something is eaten.
pub struct Terminal {
    pub square: usize,
    /// By configuration.
    pub values: Vec<f32>,
}

impl GhostModel {
    /// The expected value once Pac-Man has stepped onto `square`.
    pub fn afterstate_value(
        &self,
        values: &[f32],
        objective: Objective,
        config: usize,
        square: usize,
    ) -> f32 {
        let span = &self.spans[config];
        let width = self.floor.squares.len();
        let future = span.transitions.clone().map(|transition| {
            let next = self.successors[transition] as usize;
            self.probabilities[transition * width + square] * values[next * width + square]
        });
        let rewards = self.collisions[span.collisions.clone()]
            .iter()
            .filter(|collision| usize::from(collision.square) == square)
            .map(|&collision| objective.reward(collision));
        future.chain(rewards).sum()
    }

    /// Sweeps until the values of the squares in `region`, or of all, have converged, but at most
    /// `max_sweeps` times.
    pub fn iterate(
        &self,
        values: &mut [f32],
        region: Option<&[usize]>,
        terminals: &[Terminal],
        objective: Objective,
        max_sweeps: usize,
    ) {
        for _ in 0..max_sweeps {
            let residuals = self.sweep(values, terminals, objective);
            let is_small = |square: usize| residuals[square] <= objective.tolerance;
            let has_converged = match region {
                Some(squares) => squares.iter().copied().all(is_small),
                None => (0..residuals.len()).all(is_small),
            };
            if has_converged {
                return;
            }
        }
    }

    /// The best move in each state of `values`. A tie goes to stopping.
    pub fn greedy_policy(
        &self,
        game: &Pacman,
        values: &[f32],
        terminals: &[Terminal],
        objective: Objective,
    ) -> Vec<Direction> {
        let maze = &game.maze;
        let exits_of = |&point: &Point| {
            let exit =
                |direction| Some((direction, self.floor.index(maze, point.step(direction))?));
            maze.exits(point).filter_map(exit).collect()
        };
        let exits: Vec<Vec<_>> = self.floor.squares.iter().map(exits_of).collect();

        let mut policy = Vec::with_capacity(values.len());
        let mut afterstates = vec![0.0; exits.len()];
        for config in 0..self.configs.len() {
            self.fill_afterstates(&mut afterstates, values, terminals, objective, config);
            policy.extend(exits.iter().zip(&afterstates).map(|(exits, &value)| {
                let mut best = RatedMove { direction: Direction::Stop, value };
                for &(direction, next) in exits {
                    best = best.or_better(RatedMove { direction, value: afterstates[next] });
                }
                best.direction
            }));
        }

        policy
    }

    /// One Bellman update of every state, in place. Returns the largest change on each square.
    fn sweep(&self, values: &mut [f32], terminals: &[Terminal], objective: Objective) -> Vec<f32> {
        let width = self.floor.squares.len();
        let mut afterstates = vec![0.0; width];
        let mut best = vec![0.0; width];
        let mut residuals = vec![0.0; width];
        for config in 0..self.configs.len() {
            self.fill_afterstates(&mut afterstates, values, terminals, objective, config);
            self.floor.max_over_moves(&afterstates, &mut best);

            let row = &mut values[config * width..][..width];
            for ((value, best), residual) in row.iter_mut().zip(&best).zip(&mut residuals) {
                let new = objective.discount * best - objective.step_cost;
                *residual = fast_max(*residual, (new - *value).abs());
                *value = new;
            }
        }

        residuals
    }

    /// [`GhostModel::afterstate_value`] for all squares at once, with those of the terminals fixed.
    #[inline]
    fn fill_afterstates(
        &self,
        afterstates: &mut [f32],
        values: &[f32],
        terminals: &[Terminal],
        objective: Objective,
        config: usize,
    ) {
        let span = &self.spans[config];
        let width = afterstates.len();
        afterstates.fill(0.0);
        for transition in span.transitions.clone() {
            let probabilities = &self.probabilities[transition * width..][..width];
            let future = &values[self.successors[transition] as usize * width..][..width];
            for ((sum, probability), value) in afterstates.iter_mut().zip(probabilities).zip(future)
            {
                *sum += probability * value;
            }
        }

        for &collision in &self.collisions[span.collisions.clone()] {
            afterstates[usize::from(collision.square)] += objective.reward(collision);
        }
        for terminal in terminals {
            afterstates[terminal.square] = terminal.values[config];
        }
    }
}
