//! How ghosts choose their moves.

use super::grid::{Direction, Directions, Point};
use super::maze::Maze;
use super::rules::Ghost;
use crate::model::Rng;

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

    /// The chance that [`GhostAgent::choose`] draws `way`, which is among the `legal` moves.
    #[inline]
    pub fn chance(self, way: Direction, legal: Directions, keenest: Directions) -> f32 {
        let (uniform, whim) = (1.0 / legal.len() as f32, 1.0 / WHIM as f32);
        match self {
            Self::Random => uniform,
            Self::Directional if keenest.contains(way) => {
                whim * uniform + (1.0 - whim) / keenest.len() as f32
            }
            Self::Directional => whim * uniform,
        }
    }
}

/// The legal moves that land nearest to Pac-Man by Manhattan distance, or farthest for a scared ghost.
#[inline]
pub(crate) fn keenest(ghost: Ghost, legal: Directions, pacman: Point) -> Directions {
    let (mut best, mut ways) = (i32::MAX, Directions::default());
    for way in legal {
        let distance = ghost.landing(way).halves_to(pacman) as i32;
        let cost = if ghost.is_scared() { -distance } else { distance };
        if cost < best {
            (best, ways) = (cost, Directions::only(way));
        } else if cost == best {
            ways = ways.with(way);
        }
    }
    ways
}
