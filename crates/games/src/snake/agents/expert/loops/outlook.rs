//! How far the next food will be, by routes that keep a cover.
//!
//! Plain distances mislead: a square two moves away may lie in a dead end, and cost a whole lap.

use std::mem::{swap, take};

use super::cover::{Cover, Pool};
use super::mender::Mender;
use crate::snake::agents::expert::{NOWHERE, Time};
use crate::snake::{Snake, Square};

/// The [`Mender::reach`]. A repair that is missed here only makes a distance too long.
const REACH: usize = 32;

/// With this few routes left, they may enter squares that others have visited, so that the search
/// can wait for the tail to open a way.
const THIN_FRONT: usize = 5;

/// How far the horizon lies past each move, as a route may need a cover only further on.
const LEEWAY: Time = 2;

/// A snake that has just eaten.
pub(super) struct Meal<'a> {
    pub game: &'a Snake,
    pub cover: &'a Cover,
    pub head: Square,
    pub length: Time,
}

pub(super) struct Outlook {
    /// By free square, the moves that it takes to get there; 0 if the last search did not.
    pub distances: Vec<Time>,
    /// By square, the last move at which a route ended there.
    visited: Vec<Time>,
    front: Vec<(Square, Cover)>,
    next_front: Vec<(Square, Cover)>,
}

impl Outlook {
    pub fn new(game: &Snake) -> Self {
        let times = vec![0; game.slots()];
        Self { distances: times.clone(), visited: times, front: Vec::new(), next_front: Vec::new() }
    }

    /// The sum of the distances to the free squares, by a breadth-first search. It stops early if
    /// that is sure to be above `limit`. A square that it never reaches adds half a lap.
    pub fn total_distance(
        &mut self,
        meal: &Meal,
        limit: u32,
        mender: &mut Mender,
        pool: &mut Pool,
    ) -> u32 {
        self.distances.fill(0);
        self.visited.fill(0);
        self.front.push((meal.head, pool.copy_of(meal.cover)));
        mender.reach = REACH;

        let area = meal.game.area() as Time;
        let mut unreached = u32::from(area - meal.length);
        let mut total = 0;
        for moves in 1..=area {
            total += unreached;
            if unreached == 0 || total > limit || self.front.is_empty() {
                break;
            }
            unreached -= self.spread(meal, moves, mender, pool);
            swap(&mut self.front, &mut self.next_front);
        }

        self.front.drain(..).for_each(|(_, cover)| pool.give(cover));
        total + unreached * u32::from(meal.length) / 2
    }

    /// Makes each route one move longer, and returns how many free squares that first reaches.
    fn spread(&mut self, meal: &Meal, moves: Time, mender: &mut Mender, pool: &mut Pool) -> u32 {
        let may_linger = self.front.len() <= THIN_FRONT;
        let horizon = moves + LEEWAY;
        let mut reached = 0;

        for (head, mut parent) in self.front.drain(..) {
            let mut open = [NOWHERE; 4];
            let mut count = 0;
            for square in meal.game.around(head) {
                let visited = self.visited[square.index()];
                let is_wanted = (visited == 0) | may_linger & (visited != moves);
                open[count % 4] = square;
                count += usize::from(is_wanted & (parent[square].opens <= moves));
            }

            for (number, &square) in open[..count].iter().enumerate() {
                let is_last = number + 1 == count;
                let mut cover = if is_last { take(&mut parent) } else { pool.copy_of(&parent) };
                let is_free = cover[square].opens == 0;
                if !mender.step(meal.game, &mut cover, [head, square], moves + meal.length, horizon)
                {
                    pool.give(cover);
                    continue;
                }

                let is_first = is_free & (self.visited[square.index()] == 0);
                self.distances[square.index()] |= moves * Time::from(is_first);
                reached += u32::from(is_first);
                self.visited[square.index()] = moves;
                self.next_front.push((square, cover));
            }
            pool.give(parent);
        }

        reached
    }
}
