//! The rules: rounds of play, and the moves that they are made of.

mod ghost;
mod ghost_agent;
mod queries;
mod state;

use arena_core::model::{Ending, Outcome, Rng};

pub use self::ghost::Ghost;
pub(crate) use self::ghost_agent::GhostAgent;
pub use self::state::State;
pub(crate) use self::state::{
    Change, DEATH_COST, FOOD_POINTS, GHOST_POINTS, SCARED_MOVES, Status, UndoLog, WIN_POINTS,
};
use super::maze::Maze;
use super::maze::distances::{DistanceMap, Distances, Metric};
use super::maze::grid::{Direction, Point};

/// The names of [`Ending::WIN`], [`Ending::LOSS`] and [`CAPPED`].
pub(crate) const ENDINGS: [&str; 3] = ["completed", "died", "capped"];
pub(crate) const CAPPED: Ending = Ending(2);

/// A maze with its ghosts. Pac-Man holds the only seat, and the ghosts are chance.
pub struct Pacman {
    /// The maze's name, for messages.
    pub(crate) layout: String,
    /// With only the ghosts that play.
    pub(crate) maze: Maze,
    pub(crate) ghost_agent: GhostAgent,
    pub(crate) max_steps: u32,
    pub(crate) distances: Distances,
}

impl Pacman {
    /// Makes a legal move of Pac-Man's, and then each ghost's until the game is over.
    #[inline(always)]
    pub(crate) fn play_round(&self, state: &mut State, direction: Direction, world: &mut Rng) {
        state.move_pacman(&self.maze, direction, &mut ());
        for index in 0..state.ghosts.len() {
            if state.is_over() {
                return;
            }
            let ghost = state.ghosts[index];
            let direction = self.ghost_agent.choose(&self.maze, ghost, state.status.pacman, world);
            state.move_ghost(&self.maze, index, direction, &mut ());
        }

        self.apply_cap(state);
    }

    /// Ends a game that has used up its steps.
    #[inline]
    pub(crate) fn apply_cap(&self, state: &mut State) {
        if state.status.steps >= self.max_steps && !state.is_over() {
            state.status.ending = Some(CAPPED);
        }
    }

    #[inline]
    pub(crate) fn distances_from(&self, square: Point) -> DistanceMap<'_> {
        self.distances.from(&self.maze, square)
    }

    /// Measures from a square, by the maze's paths or else by Manhattan distance.
    #[inline]
    pub(crate) fn metric(&self, square: Point, by_maze: bool) -> Metric<'_> {
        if by_maze { Metric::Maze(self.distances_from(square)) } else { Metric::Manhattan(square) }
    }
}

/// An agent's fault counts as a death.
pub(crate) fn forfeit(state: &State) -> Outcome {
    Outcome::solo(Ending::LOSS, state.status.score - DEATH_COST, state.status.steps)
}
