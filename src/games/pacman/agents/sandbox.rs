//! A copy of the game in which an agent tries moves and takes them back.

use crate::games::pacman::maze::Maze;
use crate::games::pacman::maze::grid::Direction;
use crate::games::pacman::rules::{Change, State, Status};

#[derive(Default)]
pub(super) struct Sandbox {
    pub state: State,
    journal: Vec<Change>,
}

/// A moment to return to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub status: Status,
    changes: u32,
}

impl Sandbox {
    pub fn load(&mut self, state: &State) {
        self.state.clone_from(state);
        self.journal.clear();
    }

    #[inline(always)]
    pub fn mark(&self) -> Mark {
        Mark { status: self.state.status, changes: self.journal.len() as u32 }
    }

    #[inline(always)]
    pub fn move_pacman(&mut self, maze: &Maze, way: Direction) {
        self.state.move_pacman(maze, way, &mut self.journal);
    }

    #[inline(always)]
    pub fn move_ghost(&mut self, maze: &Maze, index: usize, way: Direction) {
        self.state.move_ghost(maze, index, way, &mut self.journal);
    }

    /// Takes back every move since `mark`.
    #[inline(always)]
    pub fn rewind(&mut self, mark: &Mark) {
        self.state.status = mark.status;
        while self.journal.len() > mark.changes as usize
            && let Some(change) = self.journal.pop()
        {
            self.state.revert(change);
        }
    }
}
