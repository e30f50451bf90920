//! Shortest-path distances in a maze, by breadth-first search.

use std::sync::OnceLock;

use super::Maze;
use super::grid::{Direction, Directions, Point, SquareSet};

/// The distance to a square that no walk reaches.
pub(crate) const UNREACHABLE: u32 = u16::MAX as u32;

/// The distances between all squares. Those from a square are found when they are first asked for,
/// so a large maze costs only what is used of it.
pub(crate) struct Distances {
    /// By origin and square.
    maps: Vec<OnceLock<Box<[u16]>>>,
    /// By origin.
    by_distance: Vec<OnceLock<Box<[Reached]>>>,
    dead_ends: OnceLock<Box<[u16]>>,
}

/// An entry in the list of all squares by their distance from one.
#[derive(Clone, Copy)]
struct Reached {
    square: Point,
    /// The first moves of the shortest walks to it.
    directions: Directions,
    /// Whether it is one step farther than the entry before.
    is_farther: bool,
}

impl Distances {
    pub fn new(maze: &Maze) -> Self {
        Self {
            maps: vec![OnceLock::new(); maze.area()],
            by_distance: vec![OnceLock::new(); maze.area()],
            dead_ends: OnceLock::new(),
        }
    }

    #[inline]
    pub fn from<'a>(&'a self, maze: &'a Maze, square: Point) -> DistanceMap<'a> {
        let steps = self.maps[maze.index(square)].get_or_init(|| breadth_first(maze, square));
        DistanceMap { maze, origin: square, steps }
    }

    /// For each of [`Direction::ALL`], the distance to the nearest of `squares` after that move
    /// from `origin`, if any is in reach. A move takes every square one step nearer or one step
    /// farther, so one look outwards serves all five.
    #[inline]
    pub fn nearest_after_each_move(
        &self,
        maze: &Maze,
        origin: Point,
        squares: &SquareSet,
    ) -> Option<[u32; 5]> {
        let by_distance =
            self.by_distance[maze.index(origin)].get_or_init(|| squares_by_distance(maze, origin));
        let mut rest = by_distance.iter();
        let mut steps = 0;
        let first = loop {
            let reached = rest.next()?;
            steps += u32::from(reached.is_farther);
            if squares.contains(reached.square) {
                break reached;
            }
        };

        // The moves towards the nearest squares, and towards those one step beyond.
        let mut towards = [first.directions, Directions::default()];
        let mut beyond = 0;
        for reached in rest {
            beyond += usize::from(reached.is_farther);
            let Some(directions) = towards.get_mut(beyond) else { break };
            // Writing in both cases lets this compile without a branch.
            let is_member = squares.contains(reached.square);
            *directions =
                if is_member { directions.union(reached.directions) } else { *directions };
        }

        let no_farther = towards[0].union(towards[1]).with(Direction::Stop);
        let gain = |direction| {
            u32::from(towards[0].contains(direction)) + u32::from(no_farther.contains(direction))
        };
        Some(Direction::ALL.map(|direction| steps + 1 - gain(direction)))
    }

    /// How many steps lead from a square out of its dead end, or 0 if it lies in none.
    #[inline]
    pub fn dead_end_depth(&self, maze: &Maze, square: Point) -> u16 {
        self.dead_ends.get_or_init(|| dead_end_depths(maze))[maze.index(square)]
    }
}

/// Measures distances from one square, ignoring walls or going round them.
#[derive(Clone, Copy)]
pub(crate) enum Metric<'a> {
    Manhattan(Point),
    Maze(DistanceMap<'a>),
}

impl Metric<'_> {
    /// The distance to what no walk reaches.
    pub const OUT_OF_REACH: f64 = UNREACHABLE as f64;

    #[inline]
    pub fn halves_to(self, point: Point) -> u32 {
        match self {
            Self::Manhattan(origin) => origin.halves_to(point),
            Self::Maze(distances) => distances.halves_to(point),
        }
    }

    #[inline]
    pub fn to(self, point: Point) -> f64 {
        f64::from(self.halves_to(point)) / 2.0
    }

    #[inline]
    pub fn nearest(self, squares: &SquareSet) -> Option<f64> {
        let nearest = match self {
            Self::Manhattan(origin) => squares.nearest(origin),
            Self::Maze(distances) => distances.nearest(squares),
        };
        nearest.map(f64::from)
    }
}

/// The distances from one square to all others.
#[derive(Clone, Copy)]
pub(crate) struct DistanceMap<'a> {
    maze: &'a Maze,
    origin: Point,
    steps: &'a [u16],
}

impl DistanceMap<'_> {
    /// The distance to a square.
    #[inline]
    pub fn to(self, square: Point) -> u32 {
        self.steps[self.maze.index(square)].into()
    }

    /// The distance to a point that may lie between squares, in half squares.
    #[inline]
    pub fn halves_to(self, point: Point) -> u32 {
        // The distances of neighbouring squares differ by exactly 1.
        self.to(point) + self.to(point.snapped())
    }

    /// The distance to the nearest square of a set.
    #[inline]
    pub fn nearest(self, squares: &SquareSet) -> Option<u32> {
        let in_row = |y| squares.row(y).map(|square| self.to(square)).fold(UNREACHABLE, u32::min);
        squares.least_by_row(self.origin, in_row)
    }
}

fn breadth_first(maze: &Maze, origin: Point) -> Box<[u16]> {
    let mut steps = vec![u16::MAX; maze.area()];
    steps[maze.index(origin)] = 0;
    let mut queue = std::collections::VecDeque::from([origin]);
    while let Some(square) = queue.pop_front() {
        for next in maze.neighbours(square) {
            if steps[maze.index(next)] == u16::MAX {
                steps[maze.index(next)] = steps[maze.index(square)] + 1;
                queue.push_back(next);
            }
        }
    }

    steps.into()
}

fn squares_by_distance(maze: &Maze, origin: Point) -> Box<[Reached]> {
    let steps = breadth_first(maze, origin);
    let steps_to = |square| steps[maze.index(square)];
    let mut squares: Vec<_> =
        maze.squares().filter(|&square| steps_to(square) != u16::MAX).collect();
    squares.sort_by_key(|&square| steps_to(square));

    let mut first_moves = vec![Directions::default(); maze.area()];
    for direction in maze.exits(origin) {
        first_moves[maze.index(origin.step(direction))] = Directions::only(direction);
    }

    let mut list = Vec::with_capacity(squares.len());
    let mut last_steps = 0;
    for square in squares {
        let directions = first_moves[maze.index(square)];
        let steps = steps_to(square);
        for next in maze.neighbours(square).filter(|&next| steps_to(next) > steps) {
            first_moves[maze.index(next)] = first_moves[maze.index(next)].union(directions);
        }
        list.push(Reached { square, directions, is_farther: steps > last_steps });
        last_steps = steps;
    }
    list.into()
}

/// Walls up squares with one exit until none is left, and then counts back in from the entrances.
fn dead_end_depths(maze: &Maze) -> Box<[u16]> {
    let mut is_closed = vec![false; maze.area()];
    let mut closed = Vec::new();
    for mut square in maze.squares() {
        while !is_closed[maze.index(square)] {
            let mut open = maze.neighbours(square).filter(|&next| !is_closed[maze.index(next)]);
            let Some(exit) = open.next() else { break };
            if open.next().is_some() {
                break;
            }
            is_closed[maze.index(square)] = true;
            closed.push((square, exit));
            square = exit;
        }
    }

    let mut depths = vec![0; maze.area()];
    for (square, exit) in closed.into_iter().rev() {
        depths[maze.index(square)] = depths[maze.index(exit)] + 1;
    }
    depths.into()
}
