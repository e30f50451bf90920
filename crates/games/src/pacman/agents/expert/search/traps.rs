//! Detects traps beyond the search's depth: whether Pac-Man can keep running, whatever the ghosts
//! do.
//!
//! A breadth-first search gives each ghost's earliest arrival on each square. A depth-first search
//! then looks for a path that avoids those arrivals.

use std::collections::VecDeque;

use arrayvec::ArrayVec;

use crate::pacman::Pacman;
use crate::pacman::agents::expert::tables::HARMLESS_TIMER;
use crate::pacman::maze::Maze;
use crate::pacman::maze::grid::{Direction, Point};
use crate::pacman::rules::{Ghost, State};

/// The most ghosts that are taken into account.
const MAX_THREATS: usize = 8;
/// Pac-Man is not trapped if he is sure to live for this many steps.
const SAFE_STEPS: u8 = 12;
/// An arrival time well beyond [`SAFE_STEPS`].
const NEVER: u8 = 100;
/// Arrival times are forgotten when they pass this size, as they can in a very large maze.
const MAX_ARRIVAL_BYTES: usize = 32 << 20;

pub(super) struct TrapDetector {
    /// By a ghost's square and heading, once needed: the first step at which it can be on each
    /// square.
    arrivals: Vec<Option<Box<[u8]>>>,
    arrival_bytes: usize,
    /// By square.
    visits: Vec<Visits>,
    searches: u64,
}

/// The steps at which one search has visited a square, a bit for each.
#[derive(Clone, Copy, Default)]
struct Visits {
    search_id: u64,
    steps: u32,
}

impl TrapDetector {
    pub fn new(maze: &Maze) -> Self {
        Self {
            arrivals: vec![None; maze.area() * Direction::ALL.len()],
            arrival_bytes: 0,
            visits: vec![Visits::default(); maze.area()],
            searches: 0,
        }
    }

    /// Whether the ghosts can cut off every path of [`SAFE_STEPS`] that meets no capsule.
    pub fn is_trapped(&mut self, game: &Pacman, state: &State) -> bool {
        let maze = &game.maze;
        let pacman = state.status.pacman;
        if self.arrival_bytes > MAX_ARRIVAL_BYTES {
            self.arrivals.fill(None);
            self.arrival_bytes = 0;
        }

        let mut threats = ArrayVec::<_, MAX_THREATS>::new();
        for ghost in &state.ghosts {
            if is_threat(game, pacman, *ghost) && !threats.is_full() {
                let ghost = Ghost { at: ghost.at.snapped(), timer: 0, ..*ghost };
                let index = ghost_index(maze, ghost);
                if self.arrivals[index].is_none() {
                    self.arrivals[index] = Some(earliest_arrivals(maze, ghost));
                    self.arrival_bytes += maze.area();
                }
                threats.push(index);
            }
        }

        if threats.is_empty() {
            return false;
        }

        self.searches += 1;
        let threats = threats.iter().filter_map(|&index| self.arrivals[index].as_deref()).collect();
        let mut search =
            EscapeSearch { maze, state, threats, visits: &mut self.visits, id: self.searches };
        !search.escapes(pacman, Direction::Stop, 1)
    }
}

/// Whether a ghost could catch Pac-Man within [`SAFE_STEPS`].
#[inline]
pub fn is_threat(game: &Pacman, pacman: Point, ghost: Ghost) -> bool {
    ghost.timer < HARMLESS_TIMER
        && game.distances_from(pacman).to(ghost.at) <= 2 * u32::from(SAFE_STEPS)
}

/// Numbers the pairs of a square and a heading.
fn ghost_index(maze: &Maze, ghost: Ghost) -> usize {
    maze.index(ghost.at) * Direction::ALL.len() + ghost.heading as usize
}

fn earliest_arrivals(maze: &Maze, ghost: Ghost) -> Box<[u8]> {
    let mut times = vec![NEVER; maze.area()];
    let mut seen = vec![false; maze.area() * Direction::ALL.len()];
    let mut queue = VecDeque::from([(ghost, 0)]);
    while let Some((ghost, time)) = queue.pop_front()
        && time <= SAFE_STEPS
    {
        let first = &mut times[maze.index(ghost.at)];
        *first = time.min(*first);
        for heading in ghost.moves(maze) {
            let next = Ghost { at: ghost.at.step(heading), heading, timer: 0 };
            if !std::mem::replace(&mut seen[ghost_index(maze, next)], true) {
                queue.push_back((next, time + 1));
            }
        }
    }

    times.into()
}

/// One search for a way out.
struct EscapeSearch<'a> {
    maze: &'a Maze,
    state: &'a State,
    threats: ArrayVec<&'a [u8], MAX_THREATS>,
    visits: &'a mut [Visits],
    id: u64,
}

impl EscapeSearch<'_> {
    /// Whether Pac-Man, having entered `square` with `heading`, survives from step number `step`
    /// on. He turns back only in a dead end.
    fn escapes(&mut self, square: Point, heading: Direction, step: u8) -> bool {
        self.maze.exits(square).avoiding(heading.reverse()).any(|direction| {
            let next = square.step(direction);
            let index = self.maze.index(next);
            // He meets a ghost that got there a step ago, or that gets there just after him.
            // One that passed earlier has gone, as ghosts cannot stop.
            let is_cut_off = self.threats.iter().any(|times| step.wrapping_sub(times[index]) <= 1);
            if self.state.capsules.contains(next) {
                return true;
            }
            if is_cut_off {
                return false;
            }
            step == SAFE_STEPS
                || self.is_first_visit(index, step) && self.escapes(next, direction, step + 1)
        })
    }

    fn is_first_visit(&mut self, index: usize, step: u8) -> bool {
        let visits = &mut self.visits[index];
        let steps = if visits.search_id == self.id { visits.steps } else { 0 };
        *visits = Visits { search_id: self.id, steps: steps | 1 << step };
        steps >> step & 1 == 0
    }
}
