//! Walking distances in a maze.

use std::sync::OnceLock;

use super::Maze;
use super::grid::{Cells, Point};

/// The distance to a cell that no walk reaches.
pub(crate) const UNREACHABLE: u32 = u16::MAX as u32;

/// The distances between all cells. Those from a cell are found when they are first asked for, so
/// a large maze costs only what is used of it.
pub(crate) struct Distances(Vec<OnceLock<Box<[u16]>>>);

impl Distances {
    pub fn new(maze: &Maze) -> Self {
        Self(vec![OnceLock::new(); maze.area()])
    }

    #[inline]
    pub fn from<'a>(&'a self, maze: &'a Maze, cell: Point) -> Walks<'a> {
        let steps = self.0[maze.index(cell)].get_or_init(|| flood(maze, cell));
        Walks { maze, origin: cell, steps }
    }
}

/// The shortest walks from one cell.
#[derive(Clone, Copy)]
pub(crate) struct Walks<'a> {
    maze: &'a Maze,
    origin: Point,
    steps: &'a [u16],
}

impl Walks<'_> {
    /// The distance to a cell.
    #[inline]
    pub fn to(self, cell: Point) -> u32 {
        self.steps[self.maze.index(cell)].into()
    }

    /// The distance to a point that may lie between cells, in half cells.
    #[inline]
    pub fn halves_to(self, point: Point) -> u32 {
        // The distances of neighbouring cells differ by exactly 1.
        self.to(point) + self.to(point.snapped())
    }

    /// The distance to the nearest cell of a set.
    #[inline]
    pub fn nearest(self, cells: &Cells) -> Option<u32> {
        let in_row = |y| cells.row(y).map(|cell| self.to(cell)).fold(UNREACHABLE, u32::min);
        cells.least_by_row(self.origin, in_row)
    }
}

fn flood(maze: &Maze, origin: Point) -> Box<[u16]> {
    let mut steps = vec![u16::MAX; maze.area()];
    steps[maze.index(origin)] = 0;
    let mut queue = std::collections::VecDeque::from([origin]);
    while let Some(cell) = queue.pop_front() {
        for next in maze.exits(cell).map(|way| cell.step(way)) {
            if steps[maze.index(next)] == u16::MAX {
                steps[maze.index(next)] = steps[maze.index(cell)] + 1;
                queue.push_back(next);
            }
        }
    }

    steps.into()
}
