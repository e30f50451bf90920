//! The distances to the next food, counting only routes that keep a cycle cover.
//!
//! Plain distances mislead: a square two moves away may lie in a dead end, and cost a whole lap.

use std::mem::{swap, take};

use super::cover::{Cover, CoverPool};
use super::matching::Matcher;
use crate::snake::agents::expert::{NO_SQUARE, Time};
use crate::snake::{Snake, Square};

/// The [`Matcher::max_expansions`]. A repair that is missed here only makes a distance too long.
const MAX_EXPANSIONS: usize = 32;

/// With this few routes left, they may enter squares that others have visited, so that the search
/// can wait for the tail to open a way.
const SMALL_FRONTIER: usize = 5;

/// How far the horizon lies past each move, as a route may need its cover only further on.
const HORIZON_MARGIN: Time = 2;

/// A snake that has just eaten.
pub(super) struct AfterMeal<'a> {
    pub game: &'a Snake,
    pub cover: &'a Cover,
    pub head: Square,
    pub length: Time,
}

/// A breadth-first search in which each route carries its own cover.
pub(super) struct SafeDistances {
    /// By free square, the moves that it takes to get there; 0 if the last search did not.
    pub distances: Vec<Time>,
    /// By square, the last move at which a route ended there.
    visited: Vec<Time>,
    frontier: Vec<(Square, Cover)>,
    next_frontier: Vec<(Square, Cover)>,
}

impl SafeDistances {
    pub fn new(game: &Snake) -> Self {
        Self {
            distances: vec![0; game.slots()],
            visited: vec![0; game.slots()],
            frontier: Vec::new(),
            next_frontier: Vec::new(),
        }
    }

    /// The sum of the distances to the free squares. The search stops early once that is sure to
    /// exceed `limit`. An unreached square adds half the snake's length.
    pub fn total_distance(
        &mut self,
        meal: &AfterMeal,
        limit: u32,
        matcher: &mut Matcher,
        pool: &mut CoverPool,
    ) -> u32 {
        self.distances.fill(0);
        self.visited.fill(0);
        self.frontier.push((meal.head, pool.copy_of(meal.cover)));
        matcher.max_expansions = MAX_EXPANSIONS;

        let area = meal.game.area() as Time;
        let mut unreached = u32::from(area - meal.length);
        let mut total = 0;
        for moves in 1..=area {
            total += unreached;
            if unreached == 0 || total > limit || self.frontier.is_empty() {
                break;
            }
            unreached -= self.expand(meal, moves, matcher, pool);
            swap(&mut self.frontier, &mut self.next_frontier);
        }

        for (_, cover) in self.frontier.drain(..) {
            pool.recycle(cover);
        }
        total + unreached * u32::from(meal.length) / 2
    }

    /// Extends each route by one move. Returns how many free squares are reached for the first
    /// time.
    fn expand(
        &mut self,
        meal: &AfterMeal,
        moves: Time,
        matcher: &mut Matcher,
        pool: &mut CoverPool,
    ) -> u32 {
        let may_revisit = self.frontier.len() <= SMALL_FRONTIER;
        let horizon = moves + HORIZON_MARGIN;
        let mut reached = 0;

        for (head, mut parent) in self.frontier.drain(..) {
            // Which neighbours are open is hard to predict, so they are listed without branching.
            let mut open = [NO_SQUARE; 4];
            let mut count = 0;
            for square in meal.game.around(head) {
                let visited = self.visited[square.index()];
                let is_allowed = (visited == 0) | may_revisit & (visited != moves);
                open[count % 4] = square;
                count += usize::from(is_allowed & (parent[square].opens_at <= moves));
            }

            for (index, &square) in open[..count].iter().enumerate() {
                let is_last = index + 1 == count;
                let mut cover = if is_last { take(&mut parent) } else { pool.copy_of(&parent) };
                let is_free = cover[square].opens_at == 0;
                let opens_at = moves + meal.length;
                if !matcher.move_head(meal.game, &mut cover, head, square, opens_at, horizon) {
                    pool.recycle(cover);
                    continue;
                }

                let is_first = is_free & (self.visited[square.index()] == 0);
                self.distances[square.index()] |= moves * Time::from(is_first);
                reached += u32::from(is_first);
                self.visited[square.index()] = moves;
                self.next_frontier.push((square, cover));
            }
            pool.recycle(parent);
        }

        reached
    }
}
