//! How ghosts choose their moves.

use arena_core::model::Rng;

use super::Ghost;
use crate::pacman::maze::Maze;
use crate::pacman::maze::grid::{Direction, Directions, Point};

/// A directional ghost moves at random once in this many moves.
const RANDOM_ONE_IN: u32 = 5;

/// Berkeley's two kinds of ghost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GhostAgent {
    Random,
    Directional,
}

impl GhostAgent {
    /// Draws a ghost's move. A forced move draws nothing.
    #[inline]
    pub fn choose(self, maze: &Maze, ghost: Ghost, pacman: Point, world: &mut Rng) -> Direction {
        let legal = ghost.moves(maze);
        if self == Self::Directional && legal.len() > 1 && world.below(RANDOM_ONE_IN) != 0 {
            greedy_moves(ghost, legal, pacman).pick(world)
        } else {
            legal.pick(world)
        }
    }

    /// What [`GhostAgent::choose`] may draw.
    #[inline]
    pub fn distribution(self, maze: &Maze, ghost: Ghost, pacman: Point) -> MoveDistribution {
        let legal = ghost.moves(maze);
        let greedy = if legal.len() > 1 { greedy_moves(ghost, legal, pacman) } else { legal };
        MoveDistribution { agent: self, legal, greedy }
    }
}

/// A ghost's legal moves and their probabilities.
#[derive(Clone, Copy)]
pub(crate) struct MoveDistribution {
    agent: GhostAgent,
    pub legal: Directions,
    greedy: Directions,
}

impl MoveDistribution {
    /// The probability of a legal move.
    #[inline]
    pub fn probability(self, direction: Direction) -> f32 {
        let uniform = 1.0 / self.legal.len() as f32;
        let epsilon = 1.0 / RANDOM_ONE_IN as f32;
        match self.agent {
            GhostAgent::Random => uniform,
            GhostAgent::Directional if self.greedy.contains(direction) => {
                epsilon * uniform + (1.0 - epsilon) / self.greedy.len() as f32
            }
            GhostAgent::Directional => epsilon * uniform,
        }
    }

    /// [`MoveDistribution::probability`] without its rounding. With at most four moves, and one in
    /// five made at random, every probability is a whole number of sixtieths.
    pub fn exact_probability(self, direction: Direction) -> f64 {
        let parts = f64::from(12 * RANDOM_ONE_IN);
        (f64::from(self.probability(direction)) * parts).round() / parts
    }

    /// The first of the moves that a directional ghost prefers.
    #[inline]
    pub fn greedy_move(self) -> Direction {
        self.greedy.into_iter().next().expect("a ghost always has a move")
    }
}

/// The legal moves that land nearest to Pac-Man by Manhattan distance, or farthest for a scared
/// ghost.
#[inline]
fn greedy_moves(ghost: Ghost, legal: Directions, pacman: Point) -> Directions {
    let mut best = i32::MAX;
    let mut directions = Directions::default();
    for direction in legal {
        let distance = ghost.landing(direction).halves_to(pacman) as i32;
        let cost = if ghost.is_scared() { -distance } else { distance };
        if cost < best {
            best = cost;
            directions = Directions::only(direction);
        } else if cost == best {
            directions = directions.with(direction);
        }
    }

    directions
}
