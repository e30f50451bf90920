//! Pac-Man as arrays. The actions are the directions, in Berkeley's order.

use arena_core::model::{Encoding, Ending, Layer, Position, Seat, spread_bits};
use arena_core::text::InputError;

use super::Pacman;
use super::maze::grid::Direction;
use super::notation::view;
use super::rules::{CAPPED, SCARED_MOVES, State};

/// The most outcomes of one round that are listed.
const MAX_CHANCES: usize = 100_000;

/// The layers that follow the walls.
const FOOD: usize = 1;
const CAPSULES: usize = 2;
const PACMAN: usize = 3;
const GHOSTS: usize = 4;
const SCARED: usize = 5;
/// For each of [`Direction::ALL`]. `Stop` has none.
const HEADING_LAYERS: [Option<usize>; 5] = [Some(6), None, Some(7), Some(8), Some(9)];

impl Encoding for Pacman {
    const CUT_SHORT: &'static [Ending] = &[CAPPED];

    fn layers(&self) -> Vec<Layer> {
        let layers = [
            ("walls", 1),
            ("food", 1),
            ("capsules", 1),
            ("pacman", 1),
            ("ghosts", 1),
            ("scared_timer", SCARED_MOVES),
            ("heading_west", 1),
            ("heading_east", 1),
            ("heading_north", 1),
            ("heading_south", 1),
        ];
        layers.map(|(name, highest)| Layer::new(name, highest)).into()
    }

    fn layer_shape(&self) -> Vec<usize> {
        vec![self.maze.height, self.maze.width]
    }

    #[inline]
    fn observe(&self, state: &State, _seat: Seat, observation: &mut [u8]) {
        let maze = &self.maze;
        let area = self.maze.area();
        observation[..area].copy_from_slice(&maze.wall_layer);
        let food = &mut observation[FOOD * area..][..area];
        for (y, row) in food.chunks_exact_mut(maze.width).enumerate() {
            spread_bits(state.food.row_bits(y), row);
        }
        for y in 0..maze.height {
            for capsule in state.capsules.row(y) {
                observation[CAPSULES * area + maze.index(capsule)] = 1;
            }
        }

        observation[PACMAN * area + maze.index(state.status.pacman)] = 1;
        for ghost in &state.ghosts {
            let heading = HEADING_LAYERS[ghost.heading as usize];
            let layer = if ghost.is_scared() { SCARED } else { GHOSTS };
            let value = if ghost.is_scared() { ghost.timer } else { 1 };
            // A ghost between two squares shows in both.
            for index in [maze.index(ghost.at), maze.index(ghost.at.snapped())] {
                observation[layer * area + index] = value;
                if let Some(heading) = heading {
                    observation[heading * area + index] = 1;
                }
            }
        }
    }

    fn action_count(&self) -> usize {
        Direction::ALL.len()
    }

    #[inline]
    fn action(&self, _state: &State, direction: Direction) -> usize {
        direction as usize
    }

    #[inline]
    fn action_move(&self, _state: &State, action: usize) -> Direction {
        Direction::ALL[action]
    }

    #[inline]
    fn mask(&self, state: &State, mask: &mut [u8]) {
        let legal = state.pacman_moves(&self.maze);
        mask.copy_from_slice(&Direction::ALL.map(|direction| u8::from(legal.contains(direction))));
    }

    fn read_view(&self, view: &Position) -> Result<State, InputError> {
        view::check(&self.maze, view)?;
        view::read(self, view)
    }

    fn beyond_view(&self, state: &State) -> Position {
        let mut keys = Position::new();
        if state.is_lost() {
            keys.insert(view::CAUGHT.to_owned(), true.into());
        }
        keys
    }

    fn identify(&self, state: &State, bytes: &mut Vec<u8>) {
        bytes.push(state.is_over().into());
        bytes.extend(state.status.pacman.halves());
        bytes.extend(state.status.score.to_le_bytes());
        for ghost in &state.ghosts {
            bytes.extend(ghost.at.halves());
            bytes.extend([ghost.heading as u8, ghost.timer]);
        }

        let row_bytes = self.maze.width.div_ceil(8);
        for squares in [&state.food, &state.capsules] {
            for y in 0..self.maze.height {
                bytes.extend(&squares.row_bits(y).to_le_bytes()[..row_bytes]);
            }
        }
    }

    fn chances(&self, state: &State, direction: Direction) -> Option<Vec<(f64, State)>> {
        let mut moved = state.clone();
        moved.move_pacman(&self.maze, direction, &mut ());

        let mut chances = vec![(1.0, moved)];
        for index in 0..state.ghosts.len() {
            for (probability, state) in std::mem::take(&mut chances) {
                if state.is_over() {
                    chances.push((probability, state));
                    continue;
                }
                let ghost = state.ghosts[index];
                let pacman = state.status.pacman;
                let distribution = self.ghost_agent.distribution(&self.maze, ghost, pacman);
                for direction in distribution.legal {
                    let mut next = state.clone();
                    next.move_ghost(&self.maze, index, direction, &mut ());
                    chances.push((probability * distribution.exact_probability(direction), next));
                }
            }
            if chances.len() > MAX_CHANCES {
                return None;
            }
        }

        for (_, state) in &mut chances {
            self.apply_cap(state);
        }
        Some(chances)
    }
}
