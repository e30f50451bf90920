//! Sees traps beyond the search's depth: can Pac-Man run on, whichever ways the ghosts take?

use std::collections::VecDeque;

use arrayvec::ArrayVec;

use crate::pacman::Pacman;
use crate::pacman::maze::Maze;
use crate::pacman::maze::grid::{Direction, Point};
use crate::pacman::rules::{Ghost, State};

/// The most ghosts that are taken into account.
const MAX_THREATS: usize = 8;
/// He is not trapped if he is sure to live for this many steps.
const SAFE_STEPS: u8 = 12;
/// A ghost that is scared for this many more moves is no threat.
pub(super) const HARMLESS_TIMER: u8 = 4;
/// An arrival time well beyond [`SAFE_STEPS`].
const NEVER: u8 = 100;
/// Arrival times are forgotten when they pass this size, as they can in a very large maze.
const MAX_ARRIVAL_BYTES: usize = 32 << 20;

pub(super) struct Escapes {
    /// By a ghost's cell and heading, once needed: the first step at which it can be on each cell.
    arrivals: Vec<Option<Box<[u8]>>>,
    arrival_bytes: usize,
    /// By cell, the last run to visit it and the steps at which it did.
    visits: Vec<(u64, u32)>,
    runs: u64,
}

impl Escapes {
    pub fn new(maze: &Maze) -> Self {
        Self {
            arrivals: vec![None; maze.area() * Direction::ALL.len()],
            arrival_bytes: 0,
            visits: vec![(0, 0); maze.area()],
            runs: 0,
        }
    }

    /// Whether the ghosts can cut off every run of [`SAFE_STEPS`] that meets no capsule.
    pub fn is_trapped(&mut self, game: &Pacman, state: &State) -> bool {
        let maze = &game.maze;
        let pacman = state.status.pacman;
        if self.arrival_bytes > MAX_ARRIVAL_BYTES {
            self.arrivals.fill(None);
            self.arrival_bytes = 0;
        }

        let mut poses = ArrayVec::<_, MAX_THREATS>::new();
        for ghost in &state.ghosts {
            if is_threat(game, pacman, *ghost) && !poses.is_full() {
                let ghost = Ghost { at: ghost.at.snapped(), timer: 0, ..*ghost };
                let pose = pose(maze, ghost);
                if self.arrivals[pose].is_none() {
                    self.arrivals[pose] = Some(arrivals(maze, ghost));
                    self.arrival_bytes += maze.area();
                }
                poses.push(pose);
            }
        }

        if poses.is_empty() {
            return false;
        }

        self.runs += 1;
        let threats = poses.iter().filter_map(|&pose| self.arrivals[pose].as_deref()).collect();
        let mut run = Run { maze, state, threats, visits: &mut self.visits, number: self.runs };
        !run.escapes(pacman, Direction::Stop, 1)
    }
}

/// Whether a ghost could catch him within [`SAFE_STEPS`].
#[inline]
pub(super) fn is_threat(game: &Pacman, pacman: Point, ghost: Ghost) -> bool {
    ghost.timer < HARMLESS_TIMER
        && game.walks_from(pacman).to(ghost.at) <= 2 * u32::from(SAFE_STEPS)
}

fn pose(maze: &Maze, ghost: Ghost) -> usize {
    maze.index(ghost.at) * Direction::ALL.len() + ghost.heading as usize
}

fn arrivals(maze: &Maze, ghost: Ghost) -> Box<[u8]> {
    let mut times = vec![NEVER; maze.area()];
    let mut seen = vec![false; maze.area() * Direction::ALL.len()];
    let mut queue = VecDeque::from([(ghost, 0)]);
    while let Some((ghost, time @ ..=SAFE_STEPS)) = queue.pop_front() {
        let first = &mut times[maze.index(ghost.at)];
        *first = time.min(*first);
        for heading in ghost.moves(maze) {
            let next = Ghost { at: ghost.at.step(heading), heading, timer: 0 };
            if !std::mem::replace(&mut seen[pose(maze, next)], true) {
                queue.push_back((next, time + 1));
            }
        }
    }

    times.into()
}

/// One search for a way out.
struct Run<'a> {
    maze: &'a Maze,
    state: &'a State,
    threats: ArrayVec<&'a [u8], MAX_THREATS>,
    visits: &'a mut [(u64, u32)],
    number: u64,
}

impl Run<'_> {
    /// Whether he gets away from `cell`, which he entered with `heading`, by his step number `step`
    /// and those after it. He never turns back but in a dead end.
    fn escapes(&mut self, cell: Point, heading: Direction, step: u8) -> bool {
        self.maze.exits(cell).avoiding(heading.reverse()).any(|way| {
            let next = cell.step(way);
            let index = self.maze.index(next);
            // He meets a ghost that got there a step ago, or that gets there just after him.
            // One that passed earlier has gone, as ghosts cannot stop.
            let is_cut_off = self.threats.iter().any(|times| step.wrapping_sub(times[index]) <= 1);
            self.state.capsules.contains(next)
                || !is_cut_off
                    && (step == SAFE_STEPS
                        || self.is_first_visit(index, step) && self.escapes(next, way, step + 1))
        })
    }

    fn is_first_visit(&mut self, index: usize, step: u8) -> bool {
        let (number, steps) = self.visits[index];
        let steps = if number == self.number { steps } else { 0 };
        self.visits[index] = (self.number, steps | 1 << step);
        steps >> step & 1 == 0
    }
}
