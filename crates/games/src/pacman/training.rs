//! What `qlearning` sees of Pac-Man: the states and the simple features of CS188's project.

use arena_agents::learn::{Defaults, Learnable, PerMove, StateKey};
use arena_core::model::digest;
use arena_core::text::words;

use super::rules::State;
use super::{Direction, Pacman, Point};

/// The course makes each feature this small, to keep the weights from diverging.
const UNIT: f64 = 0.1;

impl Learnable for Pacman {
    const NAME: &str = "pacman";

    const DEFAULTS: Defaults =
        Defaults { features: "simple", discount: 0.8, exploration: 0.05, death_price: Some(0.0) };

    const SIMPLE: &[&str] = &["bias", "ghosts", "eats", "closest"];

    #[inline]
    fn legal_columns(&self, state: &State) -> u8 {
        state.pacman_moves(&self.maze).bits()
    }

    #[inline]
    fn move_in(&self, _state: &State, column: usize) -> Direction {
        Direction::ALL[column]
    }

    #[inline]
    fn simple_features(&self, state: &State, _spare: &mut State, rows: &mut [PerMove]) {
        let [bias, ghosts, eats, closest] = rows else { return };
        let pacman = state.status.pacman;
        *bias = [UNIT; 5];

        *ghosts = PerMove::default();
        // In half squares, so these are the ghosts that his step can bring within one square.
        let squares = state.ghosts.iter().map(|ghost| ghost.at.snapped());
        for ghost in squares.filter(|ghost| ghost.halves_to(pacman) <= 4) {
            for (count, direction) in ghosts.iter_mut().zip(Direction::ALL) {
                *count += UNIT * f64::from(ghost.halves_to(pacman.step(direction)) <= 2);
            }
        }

        let steps = self.distances.nearest_after_each_move(&self.maze, pacman, &state.food);
        let per_step = UNIT / self.maze.area() as f64;
        *closest = steps
            .map_or(PerMove::default(), |steps| steps.map(|steps| f64::from(steps) * per_step));
        *eats = std::array::from_fn(|column| {
            let has_food = steps.is_some_and(|steps| steps[column] == 0);
            UNIT * f64::from(has_food & (ghosts[column] == 0.0))
        });
    }

    /// Food and capsules share their bits, as the maze says which is where.
    #[inline]
    fn table_key(&self, state: &State, key: &mut StateKey) {
        let pose = |at: Point, heading: Direction| {
            u64::from(u16::from_le_bytes(at.halves())) << 3 | heading as u64
        };
        key.push(u64::from(state.status.score.cast_unsigned()), 32);
        key.push(pose(state.status.pacman, state.status.heading), 19);
        for ghost in &state.ghosts {
            key.push(pose(ghost.at, ghost.heading) << 6 | u64::from(ghost.timer), 25);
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

    fn table_scope(&self) -> String {
        let maze = &self.maze;
        let ghosts = words::counted(self.maze.ghosts.len() as u64, "ghost");
        let digest = digest(maze.text.as_bytes());
        format!("the {}x{} maze {digest} with {ghosts}", maze.width, maze.height)
    }
}
