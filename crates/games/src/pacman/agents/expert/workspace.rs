//! What the searches work in. It is kept from move to move, so that nothing is allocated.

use super::escape::Escapes;
use super::memo::Memo;
use super::tour::Tour;
use crate::pacman::agents::sandbox::Sandbox;
use crate::pacman::maze::Maze;

pub(super) struct Workspace {
    pub tour: Tour,
    pub sandbox: Sandbox,
    pub escapes: Escapes,
    pub memo: Memo,
}

impl Workspace {
    pub fn new(maze: &Maze, budget: u64) -> Self {
        let tour = Tour::new(maze);
        let escapes = Escapes::new(maze);
        Self { tour, sandbox: Sandbox::default(), escapes, memo: Memo::new(budget) }
    }
}
