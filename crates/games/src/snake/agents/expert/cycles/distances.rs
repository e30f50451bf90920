//! The distances to the next food, counting only routes that keep a cycle cover.
//!
//! Plain distances mislead: a square two moves away may lie in a dead end, and cost a whole lap.

use std::mem::swap;

use super::beam::{Beam, take_parent};
use super::heuristics::AfterMeal;
use super::matching::{Matcher, RepairLimits};
use super::{Step, Time};
use crate::snake::{Snake, Square};

/// The [`RepairLimits::max_expansions`]. A missed repair only makes a distance too long.
const MAX_EXPANSIONS: u16 = 4;

/// With this few routes left, they may enter squares that others have visited, so that the search
/// can wait for the tail to open a way. An odd board's uncovered square needs more patience.
const SMALL_BEAM: usize = 1;
const SMALL_BEAM_ON_ODD_BOARD: usize = 5;

/// A breadth-first search in which each route carries its own cover.
#[derive(Default)]
pub(super) struct SafeDistances {
    /// By free square, the moves that it takes to get there; 0 if the last search did not.
    pub distances: Vec<Time>,
    /// By square, the last move at which a route ended there.
    visited: Vec<Time>,
    small_beam: usize,
    beam: Beam,
    next_beam: Beam,
    steps: Vec<Step>,
}

impl SafeDistances {
    pub fn new(game: &Snake) -> Self {
        Self {
            distances: vec![0; game.slots()],
            visited: vec![0; game.slots()],
            small_beam: if game.is_odd() { SMALL_BEAM_ON_ODD_BOARD } else { SMALL_BEAM },
            ..Self::default()
        }
    }

    /// The mean distance to the free squares. The search stops early once that is sure to exceed
    /// `limit`. An unreached square adds half the snake's length.
    pub fn mean_distance(&mut self, meal: &AfterMeal, limit: f64, matcher: &mut Matcher) -> f64 {
        self.distances.fill(0);
        self.visited.fill(0);
        self.beam.start(meal.cover, meal.head);

        let limit = (limit * f64::from(meal.free())) as u32;
        let mut unreached = meal.free();
        let mut total = 0;
        for moves in 1..=meal.game.area() as Time {
            total += unreached;
            if unreached == 0 || total > limit || self.beam.routes().is_empty() {
                break;
            }
            unreached -= self.extend(meal, moves, matcher);
            swap(&mut self.beam, &mut self.next_beam);
        }

        f64::from(total + unreached * u32::from(meal.length) / 2) / f64::from(meal.free())
    }

    /// Extends each route by one move. Returns how many free squares are reached for the first
    /// time.
    #[inline(never)]
    fn extend(&mut self, meal: &AfterMeal, moves: Time, matcher: &mut Matcher) -> u32 {
        let &AfterMeal { game, cover, length, elapsed, .. } = meal;
        let now = elapsed + moves;
        let visited = &mut self.visited[..];
        let distances = &mut self.distances[..visited.len()];
        let may_revisit = self.beam.routes().len() <= self.small_beam;
        let is_allowed = |square: Square| (visited[square.index()] == 0) | may_revisit;
        let steps = self.beam.steps(game, now, &mut self.steps, is_allowed);
        let routes = self.beam.routes_mut();
        let opens_at = now + length;
        let limits = RepairLimits { horizon: now, max_expansions: MAX_EXPANSIONS };

        self.next_beam.clear();
        let mut reached = 0;
        for &step in &*steps {
            let square = step.square();
            let parent = take_parent(routes, step);
            let visited = &mut visited[square.index()];
            if *visited != moves
                && self
                    .next_beam
                    .try_push(game, matcher, parent, square, opens_at, limits)
                    .is_some()
            {
                let is_first = (cover[square].opens_at <= elapsed) & (*visited == 0);
                distances[square.index()] |= moves * Time::from(is_first);
                reached += u32::from(is_first);
                *visited = moves;
            }
        }
        reached
    }
}
