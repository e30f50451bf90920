//! What `qlearning` sees of Pac-Man: the states and the simple features of CS188's project.

use super::maze::distances::UNREACHABLE;
use super::rules::{Ghost, State};
use super::{Direction, Pacman, Point};
use crate::learn::{Defaults, Key, Learnable};
use crate::model::digest;
use crate::model::text::words;

/// The course divides each feature by this, to keep the weights from diverging.
const FEATURE_SCALE: f64 = 10.0;

impl Learnable for Pacman {
    const DEFAULTS: Defaults = Defaults { features: "simple", discount: 0.8, death_price: 0.0 };

    const SIMPLE: &[&str] = &["bias", "ghosts", "eats", "closest"];

    #[inline]
    fn simple_features(
        &self,
        state: &State,
        moves: &[Direction],
        _spare: &mut State,
        features: &mut Vec<f64>,
    ) {
        for &way in moves {
            let cell = state.status.pacman.step(way);
            let is_near = |ghost: &&Ghost| ghost.at.snapped().halves_to(cell) <= 2;
            let ghosts = state.ghosts.iter().filter(is_near).count() as u32;

            let has_food = state.food.contains(cell);
            let closest = if has_food { None } else { self.walks_from(cell).nearest(&state.food) };
            let closest = closest.filter(|&steps| steps < UNREACHABLE).unwrap_or(0);
            let share = f64::from(closest) / self.maze.area() as f64;

            let unscaled = [1.0, ghosts.into(), (has_food && ghosts == 0).into(), share];
            features.extend(unscaled.map(|feature: f64| feature / FEATURE_SCALE));
        }
    }

    /// Food and capsules share their bits, as the maze says which is where.
    #[inline]
    fn table_key(&self, state: &State, key: &mut Key) {
        let placed = |at: Point, heading: Direction| {
            u64::from(u16::from_le_bytes(at.halves())) << 3 | heading as u64
        };
        key.push(u64::from(state.status.score.cast_unsigned()), 32);
        key.push(placed(state.status.pacman, state.status.heading), 19);
        for ghost in &state.ghosts {
            key.push(placed(ghost.at, ghost.heading) << 6 | u64::from(ghost.timer), 25);
        }

        let inner_width = self.maze.width as u32 - 2;
        for y in 1..self.maze.height - 1 {
            let row = (state.food.row_bits(y) | state.capsules.row_bits(y)) >> 1;
            key.push(row as u64, inner_width.min(u64::BITS));
            if inner_width > u64::BITS {
                key.push((row >> u64::BITS) as u64, inner_width - u64::BITS);
            }
        }
    }

    #[inline]
    fn table_column(&self, _state: &State, way: Direction) -> usize {
        way as usize
    }

    fn table_scope(&self) -> String {
        let (maze, ghosts) = (&self.maze, words::counted(self.maze.ghosts.len() as u64, "ghost"));
        let digest = digest(maze.text.as_bytes());
        format!("the {}x{} maze {digest} with {ghosts}", maze.width, maze.height)
    }
}
