//! How ghosts choose their moves.

use arena_core::model::Rng;

use super::maze::Maze;
use super::maze::grid::{Direction, Directions, Point};
use super::rules::Ghost;

/// A directional ghost moves at random once in this many moves.
const WHIM: u32 = 5;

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
        if self == Self::Directional && legal.len() > 1 && world.below(WHIM) != 0 {
            keenest(ghost, legal, pacman).pick(world)
        } else {
            legal.pick(world)
        }
    }

    /// What [`GhostAgent::choose`] may draw.
    #[inline]
    pub fn forecast(self, maze: &Maze, ghost: Ghost, pacman: Point) -> Forecast {
        let legal = ghost.moves(maze);
        let keen = if legal.len() > 1 { keenest(ghost, legal, pacman) } else { legal };
        Forecast { agent: self, legal, keen }
    }
}

/// A ghost's next moves and their chances.
#[derive(Clone, Copy)]
pub(crate) struct Forecast {
    agent: GhostAgent,
    pub legal: Directions,
    keen: Directions,
}

impl Forecast {
    /// The chance of a legal move.
    #[inline]
    pub fn chance(self, way: Direction) -> f32 {
        let uniform = 1.0 / self.legal.len() as f32;
        let whim = 1.0 / WHIM as f32;
        match self.agent {
            GhostAgent::Random => uniform,
            GhostAgent::Directional if self.keen.contains(way) => {
                whim * uniform + (1.0 - whim) / self.keen.len() as f32
            }
            GhostAgent::Directional => whim * uniform,
        }
    }

    /// [`Forecast::chance`] without its rounding. At most four moves and a whim of one in five
    /// make every chance a whole number of sixtieths.
    pub fn exact_chance(self, way: Direction) -> f64 {
        let parts = f64::from(12 * WHIM);
        (f64::from(self.chance(way)) * parts).round() / parts
    }

    /// The first of the moves that a directional ghost prefers.
    #[inline]
    pub fn keenest(self) -> Direction {
        self.keen.into_iter().next().expect("a ghost always has a move")
    }
}

/// The legal moves that land nearest to Pac-Man by Manhattan distance, or farthest for a scared ghost.
#[inline]
fn keenest(ghost: Ghost, legal: Directions, pacman: Point) -> Directions {
    let mut best = i32::MAX;
    let mut ways = Directions::default();
    for way in legal {
        let distance = ghost.landing(way).halves_to(pacman) as i32;
        let cost = if ghost.is_scared() { -distance } else { distance };
        if cost < best {
            best = cost;
            ways = Directions::only(way);
        } else if cost == best {
            ways = ways.with(way);
        }
    }

    ways
}
