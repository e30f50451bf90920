//! Walking distances in a maze.

use std::sync::OnceLock;

use super::Maze;
use super::grid::{Cells, Direction, Directions, Point};

/// The distance to a cell that no walk reaches.
pub(crate) const UNREACHABLE: u32 = u16::MAX as u32;

/// The distances between all cells. Those from a cell are found when they are first asked for, so
/// a large maze costs only what is used of it.
pub(crate) struct Distances {
    walks: Vec<OnceLock<Box<[u16]>>>,
    outwards: Vec<OnceLock<Box<[Reached]>>>,
    dead_ends: OnceLock<Box<[u16]>>,
}

/// An entry in the list of all cells by their distance from one.
#[derive(Clone, Copy)]
struct Reached {
    cell: Point,
    /// The first moves of the shortest walks to it.
    ways: Directions,
    /// Whether it is one step farther than the entry before.
    is_farther: bool,
}

impl Distances {
    pub fn new(maze: &Maze) -> Self {
        Self {
            walks: vec![OnceLock::new(); maze.area()],
            outwards: vec![OnceLock::new(); maze.area()],
            dead_ends: OnceLock::new(),
        }
    }

    #[inline]
    pub fn from<'a>(&'a self, maze: &'a Maze, cell: Point) -> Walks<'a> {
        let steps = self.walks[maze.index(cell)].get_or_init(|| flood(maze, cell));
        Walks { maze, origin: cell, steps }
    }

    /// For each of [`Direction::ALL`], the distance to the nearest of `cells` after that move from
    /// `origin`, if any is in reach. A move takes every cell one step nearer or one step farther,
    /// so one look outwards serves all five.
    #[inline]
    pub fn nearest_after_each_move(
        &self,
        maze: &Maze,
        origin: Point,
        cells: &Cells,
    ) -> Option<[u32; 5]> {
        let outwards =
            self.outwards[maze.index(origin)].get_or_init(|| list_outwards(maze, origin));
        let mut rest = outwards.iter();
        let mut steps = 0;
        let first = rest.find(|reached| {
            steps += u32::from(reached.is_farther);
            cells.contains(reached.cell)
        })?;

        // The moves towards the nearest cells, and towards those one step beyond.
        let mut towards = [first.ways, Directions::default()];
        let mut beyond = 0;
        for reached in rest {
            beyond += usize::from(reached.is_farther);
            let Some(ways) = towards.get_mut(beyond) else { break };
            *ways = if cells.contains(reached.cell) { ways.union(reached.ways) } else { *ways };
        }

        let no_farther = towards[0].union(towards[1]).with(Direction::Stop);
        let gain = |way| u32::from(towards[0].contains(way)) + u32::from(no_farther.contains(way));
        Some(Direction::ALL.map(|way| steps + 1 - gain(way)))
    }

    /// How many steps lead from a cell out of its dead end, or 0 if it lies in none.
    #[inline]
    pub fn dead_end_depth(&self, maze: &Maze, cell: Point) -> u16 {
        self.dead_ends.get_or_init(|| dead_end_depths(maze))[maze.index(cell)]
    }
}

/// Measures distances from one cell, through walls or round them.
#[derive(Clone, Copy)]
pub(crate) enum Ruler<'a> {
    Manhattan(Point),
    Maze(Walks<'a>),
}

impl Ruler<'_> {
    /// The distance to what no walk reaches.
    pub const OUT_OF_REACH: f64 = UNREACHABLE as f64;

    #[inline]
    pub fn halves_to(self, point: Point) -> u32 {
        match self {
            Self::Manhattan(origin) => origin.halves_to(point),
            Self::Maze(walks) => walks.halves_to(point),
        }
    }

    #[inline]
    pub fn to(self, point: Point) -> f64 {
        f64::from(self.halves_to(point)) / 2.0
    }

    #[inline]
    pub fn nearest(self, cells: &Cells) -> Option<f64> {
        let nearest = match self {
            Self::Manhattan(origin) => cells.nearest(origin),
            Self::Maze(walks) => walks.nearest(cells),
        };
        nearest.map(f64::from)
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

fn list_outwards(maze: &Maze, origin: Point) -> Box<[Reached]> {
    let steps = flood(maze, origin);
    let steps_to = |cell| steps[maze.index(cell)];
    let mut cells: Vec<_> = all_cells(maze).filter(|&cell| steps_to(cell) != u16::MAX).collect();
    cells.sort_by_key(|&cell| steps_to(cell));

    let mut ways = vec![Directions::default(); maze.area()];
    maze.exits(origin).for_each(|way| ways[maze.index(origin.step(way))] = Directions::only(way));
    let mut last = 0;
    let reach = |cell| {
        let own = ways[maze.index(cell)];
        let here = steps_to(cell);
        let neighbours = maze.exits(cell).map(|way| cell.step(way));
        for next in neighbours.filter(|&next| steps_to(next) > here) {
            ways[maze.index(next)] = ways[maze.index(next)].union(own);
        }
        Reached { cell, ways: own, is_farther: here > std::mem::replace(&mut last, here) }
    };
    cells.into_iter().map(reach).collect()
}

fn all_cells(maze: &Maze) -> impl Iterator<Item = Point> {
    (0..maze.height).flat_map(|y| (0..maze.width).map(move |x| Point::cell(x, y)))
}

/// Walls up cells with one way out until none is left, and then counts back in from the mouths.
fn dead_end_depths(maze: &Maze) -> Box<[u16]> {
    let mut is_closed = vec![false; maze.area()];
    let mut closed = Vec::new();
    for mut cell in all_cells(maze) {
        while !is_closed[maze.index(cell)] {
            let neighbours = maze.exits(cell).map(|way| cell.step(way));
            let mut open = neighbours.filter(|&next| !is_closed[maze.index(next)]);
            let (Some(way_out), None) = (open.next(), open.next()) else { break };
            is_closed[maze.index(cell)] = true;
            closed.push((cell, way_out));
            cell = way_out;
        }
    }

    let mut depths = vec![0; maze.area()];
    for (cell, way_out) in closed.into_iter().rev() {
        depths[maze.index(cell)] = depths[maze.index(way_out)] + 1;
    }
    depths.into()
}
