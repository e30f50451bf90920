//! A copy of the game in which a search makes and undoes moves.

use arena_core::model::maths::scramble;

use crate::pacman::maze::Maze;
use crate::pacman::maze::grid::Direction;
use crate::pacman::rules::{Change, State, Status, UndoLog};

#[derive(Default)]
pub(super) struct ScratchState {
    pub state: State,
    log: Changes,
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
        if let Change::Food(square) | Change::Capsule(square) = change {
            self.eaten ^= scramble(scramble(u16::from_le_bytes(square.halves()).into()));
        }
    }
}

impl UndoLog for Changes {
    #[inline(always)]
    fn record(&mut self, change: Change) {
        self.list.push(change);
        self.toggle(change);
    }
}

/// A position that the scratch state can be rewound to.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    pub status: Status,
    changes: u32,
}

impl ScratchState {
    pub fn load(&mut self, state: &State) {
        self.state.clone_from(state);
        self.log.list.clear();
        self.log.eaten = 0;
    }

    #[inline(always)]
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { status: self.state.status, changes: self.log.list.len() as u32 }
    }

    #[inline(always)]
    pub fn move_pacman(&mut self, maze: &Maze, direction: Direction) {
        self.state.move_pacman(maze, direction, &mut self.log);
    }

    #[inline(always)]
    pub fn move_ghost(&mut self, maze: &Maze, index: usize, direction: Direction) {
        self.state.move_ghost(maze, index, direction, &mut self.log);
    }

    /// A hash that tells apart the positions reached from the loaded one, apart from Pac-Man's
    /// heading and the steps. `extra` is hashed with it.
    #[inline(always)]
    pub fn hash(&self, extra: [u8; 2]) -> u64 {
        let status = &self.state.status;
        let [x, y] = status.pacman.halves();
        let hash = u64::from(u32::from_le_bytes([x, y, extra[0], extra[1]]));
        let hash = scramble(hash | u64::from(status.score.cast_unsigned()) << 32);
        self.state
            .ghosts
            .iter()
            .fold(hash ^ self.log.eaten, |hash, ghost| scramble(hash) ^ u64::from(ghost.code()))
    }

    /// Takes back every move since `checkpoint`.
    #[inline(always)]
    pub fn rewind(&mut self, checkpoint: &Checkpoint) {
        self.state.status = checkpoint.status;
        while self.log.list.len() > checkpoint.changes as usize
            && let Some(change) = self.log.list.pop()
        {
            self.state.revert(change);
            self.log.toggle(change);
        }
    }
}
