//! The expert's two searches, and the structures that they share.

mod expectimax;
mod heuristic;
mod risk;
mod tour;
mod transpositions;
mod traps;

pub(super) use self::expectimax::{Expectimax, Ranking};
pub(super) use self::heuristic::Heuristic;
pub(super) use self::risk::RiskSearch;
use self::tour::Tour;
use self::transpositions::TranspositionTable;
use self::traps::TrapDetector;
pub(super) use self::traps::is_threat;
use crate::pacman::agents::scratch::ScratchState;
use crate::pacman::maze::Maze;

/// The searches' memory. It is kept from move to move, so that nothing is allocated.
pub(super) struct Workspace {
    pub tour: Tour,
    scratch: ScratchState,
    traps: TrapDetector,
    transpositions: TranspositionTable,
}

impl Workspace {
    pub fn new(maze: &Maze, budget: u64) -> Self {
        Self {
            tour: Tour::new(maze),
            scratch: ScratchState::default(),
            traps: TrapDetector::new(maze),
            transpositions: TranspositionTable::new(budget),
        }
    }
}
