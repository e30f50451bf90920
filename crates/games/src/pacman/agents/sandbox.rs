//! A copy of the game in which an agent tries moves and takes them back.

use arena_core::model::maths::scramble;

use crate::pacman::maze::Maze;
use crate::pacman::maze::grid::Direction;
use crate::pacman::rules::{Change, Journal, State, Status};

#[derive(Default)]
pub(super) struct Sandbox {
    pub state: State,
    journal: Changes,
}

#[derive(Default)]
struct Changes {
    list: Vec<Change>,
    /// A hash of the set of food and capsules that they take away.
    eaten: u64,
}

impl Changes {
    /// Adds a change to the hash, or takes it out again.
    #[inline(always)]
    fn toggle(&mut self, change: Change) {
        if let Change::Food(cell) | Change::Capsule(cell) = change {
            self.eaten ^= scramble(scramble(u16::from_le_bytes(cell.halves()).into()));
        }
    }
}

impl Journal for Changes {
    #[inline(always)]
    fn record(&mut self, change: Change) {
        self.list.push(change);
        self.toggle(change);
    }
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
        self.journal.list.clear();
        self.journal.eaten = 0;
    }

    #[inline(always)]
    pub fn mark(&self) -> Mark {
        Mark { status: self.state.status, changes: self.journal.list.len() as u32 }
    }

    #[inline(always)]
    pub fn move_pacman(&mut self, maze: &Maze, way: Direction) {
        self.state.move_pacman(maze, way, &mut self.journal);
    }

    #[inline(always)]
    pub fn move_ghost(&mut self, maze: &Maze, index: usize, way: Direction) {
        self.state.move_ghost(maze, index, way, &mut self.journal);
    }

    /// A hash that tells apart the positions reached from the loaded one, but for his heading and
    /// the steps. `more` is hashed with it.
    #[inline(always)]
    pub fn hash(&self, more: [u8; 2]) -> u64 {
        let status = &self.state.status;
        let [x, y] = self.state.status.pacman.halves();
        let own = u64::from(u32::from_le_bytes([x, y, more[0], more[1]]));
        let own = scramble(own | u64::from(status.score.cast_unsigned()) << 32);
        self.state.ghosts.iter().fold(own ^ self.journal.eaten, |hash, ghost| {
            let [x, y] = ghost.at.halves();
            scramble(hash) ^ u64::from(u32::from_le_bytes([x, y, ghost.heading as u8, ghost.timer]))
        })
    }

    /// Takes back every move since `mark`.
    #[inline(always)]
    pub fn rewind(&mut self, mark: &Mark) {
        self.state.status = mark.status;
        while self.journal.list.len() > mark.changes as usize
            && let Some(change) = self.journal.list.pop()
        {
            self.state.revert(change);
            self.journal.toggle(change);
        }
    }
}
