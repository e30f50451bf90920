//! The order in which to eat: every capsule, and then the food. Capsules come first because the
//! last food ends the game. Some food may be set apart, to come before or after all else.

use arena_core::model::maths::scramble;
use arena_core::model::{Context, Fault};

use crate::pacman::Pacman;
use crate::pacman::maze::Maze;
use crate::pacman::maze::distances::UNREACHABLE;
use crate::pacman::maze::grid::Point;
use crate::pacman::rules::State;

/// Only so many of the next stops are reordered, which bounds the work in a large maze.
const WINDOW: usize = 120;
/// The longest run of stops that is moved elsewhere as a whole.
const LONGEST_RUN: usize = 3;
/// A corner of the border, which stands for both ends of the list.
const END: Point = Point::cell(0, 0);

/// A short walk over all that can be reached. A search takes stops out and puts them back, each in
/// constant time.
pub(super) struct Tour {
    raid: Vec<Point>,
    capsules: Vec<Point>,
    food: Vec<Point>,
    finale: Vec<Point>,
    /// Whether food has changed groups since the last update.
    is_regrouped: bool,
    /// By cell, the stops before and after it.
    links: Vec<[Point; 2]>,
    /// Steps from the first stop to the last.
    pub length: u32,
    pub capsules_left: u32,
    /// Tells apart the sets of stops that have been taken out.
    pub fingerprint: u64,
}

impl Tour {
    pub fn new(maze: &Maze) -> Self {
        let links = vec![[END; 2]; maze.area()];
        Self {
            raid: Vec::new(),
            capsules: Vec::new(),
            food: Vec::new(),
            finale: Vec::new(),
            is_regrouped: false,
            links,
            length: 0,
            capsules_left: 0,
            fingerprint: 0,
        }
    }

    /// Starts anew, going to the nearest stop each time.
    pub fn plan(&mut self, game: &Pacman, state: &State, context: &Context) -> Result<(), Fault> {
        self.raid.clear();
        self.finale.clear();
        self.is_regrouped = false;

        let mut here = state.status.pacman;
        for (stops, cells) in [(&mut self.capsules, &state.capsules), (&mut self.food, &state.food)]
        {
            stops.clear();
            stops
                .extend(cells.iter().filter(|&cell| game.walks_from(here).to(cell) != UNREACHABLE));
            for done in 0..stops.len() {
                if context.cancelled() {
                    return Err(Fault::cancelled());
                }
                let walks = game.walks_from(here);
                let nearest = (done..stops.len()).min_by_key(|&index| walks.to(stops[index]));
                stops.swap(done, nearest.unwrap_or(done));
                here = stops[done];
            }
        }

        Ok(())
    }

    /// Keeps some of the food for the end.
    pub fn set_finale(&mut self, finale: &[Point]) {
        self.finale.extend(self.food.extract_if(.., |cell| finale.contains(cell)));
    }

    /// Puts some of the food first, in place of what was.
    pub fn set_raid(&mut self, raid: &[Point]) {
        let kept = self.raid.len();
        self.food.splice(..0, self.raid.extract_if(.., |cell| !raid.contains(cell)));
        self.is_regrouped |= self.raid.len() != kept;

        let kept = self.raid.len();
        self.raid.extend(self.food.extract_if(.., |cell| raid.contains(cell)));
        self.is_regrouped |= self.raid.len() != kept;
    }

    pub fn first(&self) -> Option<Point> {
        Some(self.links[0][1]).filter(|&stop| stop != END)
    }

    /// Drops what has been eaten, and shortens the rest from where Pac-Man now stands.
    pub fn update(&mut self, game: &Pacman, state: &State) {
        let mut here = state.status.pacman;
        // Between thorough passes, only the stops next to him can have fallen out of order.
        let is_thorough =
            std::mem::take(&mut self.is_regrouped) || state.steps().is_multiple_of(16);
        let reach = if is_thorough { WINDOW } else { 2 };

        for stops in [&mut self.raid, &mut self.capsules, &mut self.food, &mut self.finale] {
            stops.retain(|&cell| state.food.contains(cell) || state.capsules.contains(cell));
            Path { game, start: here, stops }.shorten(reach);
            here = stops.last().copied().unwrap_or(here);
        }

        self.length = 0;
        self.capsules_left = self.capsules.len() as u32;
        self.fingerprint = 0;
        let mut last = END;
        for &stop in
            [&self.raid[..], &self.capsules, &self.food, &self.finale, &[END]].into_iter().flatten()
        {
            self.links[game.maze.index(last)][1] = stop;
            self.links[game.maze.index(stop)][0] = last;
            self.length += leg(game, last, stop);
            last = stop;
        }
    }

    /// Steps from a cell through every stop.
    #[inline]
    pub fn length_from(&self, game: &Pacman, cell: Point) -> u32 {
        leg(game, cell, self.links[0][1]) + self.length
    }

    #[inline]
    pub fn take_out(&mut self, game: &Pacman, stop: Point, is_capsule: bool) {
        let [before, after] = self.links[game.maze.index(stop)];
        self.links[game.maze.index(before)][1] = after;
        self.links[game.maze.index(after)][0] = before;
        self.length -= detour(game, before, stop, after);
        self.capsules_left -= u32::from(is_capsule);
        self.fingerprint ^= scramble(game.maze.index(stop) as u64);
    }

    /// Undoes the latest [`Tour::take_out`].
    #[inline]
    pub fn put_back(&mut self, game: &Pacman, stop: Point, is_capsule: bool) {
        let [before, after] = self.links[game.maze.index(stop)];
        self.links[game.maze.index(before)][1] = stop;
        self.links[game.maze.index(after)][0] = stop;
        self.length += detour(game, before, stop, after);
        self.capsules_left += u32::from(is_capsule);
        self.fingerprint ^= scramble(game.maze.index(stop) as u64);
    }
}

#[inline]
fn leg(game: &Pacman, from: Point, to: Point) -> u32 {
    if from == END || to == END { 0 } else { game.walks_from(from).to(to) }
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
    /// Reverses and moves runs that begin among the first `reach` stops, while that saves steps.
    fn shorten(&mut self, reach: usize) {
        let count = self.stops.len().min(WINDOW);
        let mut shorter = true;
        while std::mem::take(&mut shorter) {
            for first in 0..count.min(reach) {
                for last in first + 1..count {
                    shorter |= self.try_reversal(first, last) || self.try_swaps(first, last);
                }
            }
        }
    }

    /// The stops on either side of a run.
    fn around(&self, first: usize, last: usize) -> (Point, Point) {
        let before = if first == 0 { self.start } else { self.stops[first - 1] };
        (before, self.stops.get(last + 1).copied().unwrap_or(END))
    }

    fn try_reversal(&mut self, first: usize, last: usize) -> bool {
        let (before, after) = self.around(first, last);
        let (head, tail, leg) = (self.stops[first], self.stops[last], |a, b| leg(self.game, a, b));
        let saves = leg(before, tail) + leg(head, after) < leg(before, head) + leg(tail, after);
        if saves {
            self.stops[first..=last].reverse();
        }
        saves
    }

    /// Tries moving a short run from either end of the stretch to its other end.
    fn try_swaps(&mut self, first: usize, last: usize) -> bool {
        let (before, after) = self.around(first, last);
        let (head, tail, leg) = (self.stops[first], self.stops[last], |a, b| leg(self.game, a, b));
        let ends = leg(before, head) + leg(tail, after);
        let joint = leg(tail, head);
        let mut cuts =
            (1..=LONGEST_RUN.min(last - first)).flat_map(|run| [first + run, last + 1 - run]);
        let cut = cuts.find(|&cut| {
            let left = self.stops[cut - 1];
            let right = self.stops[cut];
            leg(before, right) + joint + leg(left, after) < ends + leg(left, right)
        });
        cut.inspect(|cut| self.stops[first..=last].rotate_left(cut - first)).is_some()
    }
}
