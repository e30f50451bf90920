//! The order in which to eat, as a travelling-salesman path: built by nearest neighbour, and
//! improved by 2-opt and Or-opt.
//!
//! Capsules come before food, because the last food ends the game. Some food may be set apart, to
//! come before or after all else.

use arena_core::model::maths::scramble;
use arena_core::model::{Context, Fault};

use crate::pacman::Pacman;
use crate::pacman::maze::Maze;
use crate::pacman::maze::distances::UNREACHABLE;
use crate::pacman::maze::grid::Point;
use crate::pacman::rules::State;

/// Only so many of the next stops are reordered, which bounds the work in a large maze.
const WINDOW: usize = 120;
/// The steps between passes over the whole window.
const FULL_PASS_INTERVAL: u32 = 16;
/// The longest segment that Or-opt moves.
const MAX_SEGMENT: usize = 3;
/// The sentinel at both ends of the linked list: a corner of the border, whose index is 0.
const END: Point = Point::square(0, 0);

/// A stop's neighbours in the linked list.
#[derive(Clone, Copy)]
struct Link {
    previous: Point,
    next: Point,
}

/// A short path through all reachable food and capsules. It is also kept as a doubly linked list,
/// so that a search removes and restores stops in constant time.
pub struct Tour {
    first_food: Vec<Point>,
    capsules: Vec<Point>,
    food: Vec<Point>,
    last_food: Vec<Point>,
    /// Whether food has changed groups since the last update.
    is_regrouped: bool,
    /// By square.
    links: Vec<Link>,
    /// Steps from the first stop to the last.
    pub length: u32,
    pub capsules_left: u32,
    /// A Zobrist hash of the stops that have been removed.
    pub hash: u64,
}

impl Tour {
    pub fn new(maze: &Maze) -> Self {
        let links = vec![Link { previous: END, next: END }; maze.area()];
        Self {
            first_food: Vec::new(),
            capsules: Vec::new(),
            food: Vec::new(),
            last_food: Vec::new(),
            is_regrouped: false,
            links,
            length: 0,
            capsules_left: 0,
            hash: 0,
        }
    }

    /// Starts a new tour, going to the nearest stop each time.
    pub fn plan(&mut self, game: &Pacman, state: &State, context: &Context) -> Result<(), Fault> {
        self.first_food.clear();
        self.last_food.clear();
        self.is_regrouped = false;

        let mut here = state.status.pacman;
        for (stops, squares) in
            [(&mut self.capsules, &state.capsules), (&mut self.food, &state.food)]
        {
            stops.clear();
            let is_reachable =
                |&square: &Point| game.distances_from(here).to(square) != UNREACHABLE;
            stops.extend(squares.iter().filter(is_reachable));
            for done in 0..stops.len() {
                if context.cancelled() {
                    return Err(Fault::cancelled());
                }
                let distances = game.distances_from(here);
                let nearest = (done..stops.len()).min_by_key(|&index| distances.to(stops[index]));
                stops.swap(done, nearest.unwrap_or(done));
                here = stops[done];
            }
        }

        Ok(())
    }

    /// Keeps some of the food for the end.
    pub fn visit_last(&mut self, last_food: &[Point]) {
        self.last_food.extend(self.food.extract_if(.., |square| last_food.contains(square)));
    }

    /// Puts some of the food first, in place of the food that was first before.
    pub fn visit_first(&mut self, first_food: &[Point]) {
        let kept = self.first_food.len();
        self.food
            .splice(..0, self.first_food.extract_if(.., |square| !first_food.contains(square)));
        self.is_regrouped |= self.first_food.len() != kept;

        let kept = self.first_food.len();
        self.first_food.extend(self.food.extract_if(.., |square| first_food.contains(square)));
        self.is_regrouped |= self.first_food.len() != kept;
    }

    pub fn first(&self) -> Option<Point> {
        let first = self.links[0].next;
        (first != END).then_some(first)
    }

    /// Drops what has been eaten, and shortens the rest from where Pac-Man now stands.
    pub fn update(&mut self, game: &Pacman, state: &State) {
        let mut here = state.status.pacman;
        // Between full passes, only the stops next to him can have fallen out of order.
        let is_full_pass = self.is_regrouped || state.steps().is_multiple_of(FULL_PASS_INTERVAL);
        self.is_regrouped = false;
        let reach = if is_full_pass { WINDOW } else { 2 };

        for stops in [&mut self.first_food, &mut self.capsules, &mut self.food, &mut self.last_food]
        {
            stops.retain(|&square| state.has_edible(square));
            Path { game, start: here, stops }.shorten(reach);
            here = stops.last().copied().unwrap_or(here);
        }

        self.link_stops(game);
    }

    fn link_stops(&mut self, game: &Pacman) {
        self.length = 0;
        self.capsules_left = self.capsules.len() as u32;
        self.hash = 0;
        let mut last = END;
        let groups = [&self.first_food[..], &self.capsules, &self.food, &self.last_food, &[END]];
        for &stop in groups.into_iter().flatten() {
            self.links[game.maze.index(last)].next = stop;
            self.links[game.maze.index(stop)].previous = last;
            self.length += leg(game, last, stop);
            last = stop;
        }
    }

    /// Steps from a square through every stop.
    #[inline]
    pub fn length_from(&self, game: &Pacman, square: Point) -> u32 {
        leg(game, square, self.links[0].next) + self.length
    }

    #[inline]
    pub fn remove(&mut self, game: &Pacman, stop: Point, is_capsule: bool) {
        let Link { previous: before, next: after } = self.links[game.maze.index(stop)];
        self.links[game.maze.index(before)].next = after;
        self.links[game.maze.index(after)].previous = before;
        self.length -= detour(game, before, stop, after);
        self.capsules_left -= u32::from(is_capsule);
        self.hash ^= scramble(game.maze.index(stop) as u64);
    }

    /// Undoes the latest [`Tour::remove`].
    #[inline]
    pub fn restore(&mut self, game: &Pacman, stop: Point, is_capsule: bool) {
        let Link { previous: before, next: after } = self.links[game.maze.index(stop)];
        self.links[game.maze.index(before)].next = stop;
        self.links[game.maze.index(after)].previous = stop;
        self.length += detour(game, before, stop, after);
        self.capsules_left += u32::from(is_capsule);
        self.hash ^= scramble(game.maze.index(stop) as u64);
    }
}

#[inline]
fn leg(game: &Pacman, from: Point, to: Point) -> u32 {
    if from == END || to == END { 0 } else { game.distances_from(from).to(to) }
}

/// The steps that `stop` adds between two others.
#[inline]
fn detour(game: &Pacman, before: Point, stop: Point, after: Point) -> u32 {
    leg(game, before, stop) + leg(game, stop, after) - leg(game, before, after)
}

/// Stops in order, after a fixed start.
struct Path<'a> {
    game: &'a Pacman,
    start: Point,
    stops: &'a mut [Point],
}

impl Path<'_> {
    /// Reverses and moves segments that begin among the first `reach` stops, while that saves
    /// steps.
    fn shorten(&mut self, reach: usize) {
        let count = self.stops.len().min(WINDOW);
        let mut shorter = true;
        while shorter {
            shorter = false;
            for first in 0..count.min(reach) {
                for last in first + 1..count {
                    shorter |= self.try_two_opt(first, last) || self.try_or_opt(first, last);
                }
            }
        }
    }

    /// The stops on either side of a segment.
    fn around(&self, first: usize, last: usize) -> (Point, Point) {
        let before = if first == 0 { self.start } else { self.stops[first - 1] };
        (before, self.stops.get(last + 1).copied().unwrap_or(END))
    }

    /// Reverses a segment if that saves steps.
    fn try_two_opt(&mut self, first: usize, last: usize) -> bool {
        let (before, after) = self.around(first, last);
        let head = self.stops[first];
        let tail = self.stops[last];
        let leg = |from, to| leg(self.game, from, to);
        let saves = leg(before, tail) + leg(head, after) < leg(before, head) + leg(tail, after);
        if saves {
            self.stops[first..=last].reverse();
        }
        saves
    }

    /// Moves a few stops from one end of a segment to the other, if that saves steps.
    fn try_or_opt(&mut self, first: usize, last: usize) -> bool {
        let (before, after) = self.around(first, last);
        let head = self.stops[first];
        let tail = self.stops[last];
        let leg = |from, to| leg(self.game, from, to);
        let ends = leg(before, head) + leg(tail, after);
        let joint = leg(tail, head);
        let mut cuts = (1..=MAX_SEGMENT.min(last - first))
            .flat_map(|length| [first + length, last + 1 - length]);
        let cut = cuts.find(|&cut| {
            let left = self.stops[cut - 1];
            let right = self.stops[cut];
            leg(before, right) + joint + leg(left, after) < ends + leg(left, right)
        });
        let Some(cut) = cut else { return false };
        self.stops[first..=last].rotate_left(cut - first);
        true
    }
}
