//! A game in play, and the rules of Berkeley's engine for one move of Pac-Man or of a ghost.

use arena_core::model::Ending;

use super::Ghost;
use crate::pacman::maze::Maze;
use crate::pacman::maze::grid::{Direction, Directions, Point, SquareSet};

pub(crate) const FOOD_POINTS: i32 = 10;
pub(crate) const WIN_POINTS: i32 = 500;
pub(crate) const GHOST_POINTS: i32 = 200;
pub(crate) const DEATH_COST: i32 = 500;
/// For how many of its moves a capsule scares a ghost.
pub(crate) const SCARED_MOVES: u8 = 40;

/// One game in play.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct State {
    pub(crate) status: Status,
    pub(crate) ghosts: Vec<Ghost>,
    pub(crate) food: SquareSet,
    pub(crate) capsules: SquareSet,
}

/// The part of a state that is small enough to copy at every move of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Status {
    pub pacman: Point,
    /// His last move other than `Stop`.
    pub heading: Direction,
    pub ending: Option<Ending>,
    pub food_left: u16,
    pub score: i32,
    pub steps: u32,
}

/// A change to a state outside its [`Status`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum Change {
    Food(Point),
    Capsule(Point),
    /// A ghost's number, and the ghost as it was.
    Ghost(u8, Ghost),
}

/// Records every [`Change`], so that a search can undo moves. `()` records nothing.
pub(crate) trait UndoLog {
    fn record(&mut self, change: Change);
}

impl UndoLog for () {
    #[inline]
    fn record(&mut self, _: Change) {}
}

impl State {
    pub(crate) fn new(maze: &Maze) -> Self {
        let food_left = maze.food.size() as u16;
        Self {
            status: Status { pacman: maze.pacman, food_left, ..Status::default() },
            ghosts: maze.ghosts.iter().copied().map(Ghost::spawned).collect(),
            food: maze.food.clone(),
            capsules: maze.capsules.clone(),
        }
    }

    /// Whether the game has ended.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.status.ending.is_some()
    }

    /// Whether a square holds food or a capsule.
    #[inline]
    pub(crate) fn has_edible(&self, square: Point) -> bool {
        self.food.contains(square) || self.capsules.contains(square)
    }

    /// For how many more moves any ghost is scared.
    #[inline]
    pub(crate) fn scared_time(&self) -> u8 {
        self.ghosts.iter().map(|ghost| ghost.timer).max().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn pacman_moves(&self, maze: &Maze) -> Directions {
        maze.exits(self.status.pacman).with(Direction::Stop)
    }

    /// Makes a legal move of Pac-Man's.
    #[inline(always)]
    pub(crate) fn move_pacman(
        &mut self,
        maze: &Maze,
        direction: Direction,
        log: &mut impl UndoLog,
    ) {
        let status = &mut self.status;
        let square = status.pacman.step(direction);
        status.pacman = square;
        status.heading = if direction == Direction::Stop { status.heading } else { direction };
        status.score -= 1;
        status.steps += 1;
        if self.food.contains(square) {
            log.record(Change::Food(square));
            self.food.toggle(square);
            status.score += FOOD_POINTS;
            status.food_left -= 1;
            if status.food_left == 0 {
                status.score += WIN_POINTS;
                status.ending = Some(Ending::WIN);
            }
        } else if self.capsules.contains(square) {
            log.record(Change::Capsule(square));
            self.capsules.toggle(square);
            for (index, ghost) in self.ghosts.iter_mut().enumerate() {
                log.record(Change::Ghost(index as u8, *ghost));
                ghost.timer = SCARED_MOVES;
            }
        }

        for index in 0..self.ghosts.len() {
            self.resolve_collision(maze, index, log);
        }
    }

    /// Makes a legal move of one ghost's.
    #[inline(always)]
    pub(crate) fn move_ghost(
        &mut self,
        maze: &Maze,
        index: usize,
        direction: Direction,
        log: &mut impl UndoLog,
    ) {
        let ghost = self.ghosts[index];
        log.record(Change::Ghost(index as u8, ghost));
        let at = if ghost.timer == 1 {
            ghost.landing(direction).snapped()
        } else {
            ghost.landing(direction)
        };
        self.ghosts[index] = Ghost { at, heading: direction, timer: ghost.timer.saturating_sub(1) };
        self.resolve_collision(maze, index, log);
    }

    #[inline(always)]
    fn resolve_collision(&mut self, maze: &Maze, index: usize, log: &mut impl UndoLog) {
        let ghost = self.ghosts[index];
        if !ghost.touches(self.status.pacman) {
            return;
        }

        if ghost.is_scared() {
            log.record(Change::Ghost(index as u8, ghost));
            self.ghosts[index] = Ghost::spawned(maze.ghosts[index]);
            self.status.score += GHOST_POINTS;
        } else if self.status.ending != Some(Ending::WIN) {
            self.status.score -= DEATH_COST;
            self.status.ending = Some(Ending::LOSS);
        }
    }

    /// Takes back one change.
    #[inline(always)]
    pub(crate) fn revert(&mut self, change: Change) {
        match change {
            Change::Food(square) => self.food.toggle(square),
            Change::Capsule(square) => self.capsules.toggle(square),
            Change::Ghost(index, ghost) => self.ghosts[usize::from(index)] = ghost,
        }
    }
}

// The derived `clone_from` would allocate, and searches call it for every move or simulation.
impl Clone for State {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.status = source.status;
        self.ghosts.clone_from(&source.ghosts);
        self.food.copy_from(&source.food);
        self.capsules.copy_from(&source.capsules);
    }
}
