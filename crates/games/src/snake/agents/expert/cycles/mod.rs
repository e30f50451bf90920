//! The planner that allows any route that ends with the body on a mergeable cycle cover.
//!
//! 1. [`matching`] fits the body into a [`cover`] of the board by disjoint cycles.
//! 2. [`beam`] searches for routes to the food, and repairs the cover along each.
//! 3. [`heuristics`] and [`distances`] estimate what the position after each route will cost.
//! 4. The snake takes the cheapest route whose cover can be [merged](merge) into a Hamiltonian
//!    cycle. If there is none, it walks along the cycle that its present cover merges into.

mod beam;
mod cover;
mod distances;
mod heuristics;
mod matching;
mod merge;
#[cfg(test)]
mod tests;

use std::mem::swap;

use arena_core::model::Context;

use self::beam::{BeamSearch, Query, Route};
use self::cover::{Cover, CoverPool};
use self::distances::{AfterMeal, SafeDistances};
use self::heuristics::Heuristics;
use self::matching::Matcher;
use self::merge::Merger;
use super::{Planner, Time};
use crate::snake::{Snake, Square, State};

/// The cost of a move to the next food, relative to a move now. It is above 1 because a position
/// that is bad for the next food stays bad for a few more.
const NEXT_FOOD_WEIGHT: f64 = 1.2;

/// A unit of the free region's perimeter costs (share of the board covered)² × (moves from corner
/// to corner) / this. Fragmenting the free squares costs more late in a game.
const PERIMETER_SCALE: f64 = 16.0;

/// The estimated cost of a route to the food, in moves.
struct RouteCost {
    /// The route's index among the arrivals.
    arrival: usize,
    /// The cost of its length and of the perimeter that it leaves.
    cost: f64,
    /// The mean distance to the next food, ignoring covers.
    distance: f64,
}

impl RouteCost {
    fn total(&self, distance: f64) -> f64 {
        self.cost + NEXT_FOOD_WEIGHT * distance
    }
}

/// Counts the plans asked for since the snake last grew.
#[derive(Default)]
struct Attempts {
    length: usize,
    count: u32,
}

impl Attempts {
    /// Adds an attempt at this length, and returns its number from 1.
    fn add(&mut self, length: usize) -> u32 {
        if self.length != length {
            *self = Self { length, count: 0 };
        }
        self.count += 1;
        self.count
    }
}

pub(super) struct CyclePlanner {
    /// The cover at the end of the last route.
    cover: Cover,
    empty_board: Cover,
    /// By square, the estimated moves to food there from the end of the last route; 0 if unknown.
    distances: Vec<Time>,
    attempts: Attempts,
    pool: CoverPool,
    matcher: Matcher,
    search: BeamSearch,
    arrivals: Vec<Route>,
    costs: Vec<RouteCost>,
    heuristics: Heuristics,
    safe_distances: SafeDistances,
    merger: Merger,
}

impl Planner for CyclePlanner {
    fn reset(&mut self) {
        self.cover.copy_from(&self.empty_board);
        self.distances.fill(0);
        self.attempts = Attempts::default();
    }

    /// The route ends on the food and on a mergeable cover. From such a cover there always is one.
    fn plan(
        &mut self,
        game: &Snake,
        state: &State,
        route: &mut Vec<Square>,
        context: &mut Context,
    ) {
        // A position without a route may be lost, so retries back off exponentially.
        if !self.attempts.add(state.length()).is_power_of_two() {
            return;
        }

        let head = state.head();
        let food = state.food();
        let length = state.length() as Time;
        let horizon = self.matcher.fit_body(game, &mut self.pool, &mut self.cover, state);
        let least = horizon.max(game.distance(head, food) as Time);
        let quickest = self.distances[food.index()].max(least);

        let usual = longest_detour(game, state.length());
        for detour in [usual, 2 * usual + 8, game.area() as Time] {
            let cover = &self.cover;
            let deadline = quickest + detour;
            let query = Query { game, cover, head, length, food, horizon, quickest, deadline };
            self.search.run(&query, &mut self.matcher, &mut self.pool, &mut self.arrivals, context);
            self.estimate_costs(game, food, length + 1);
            self.choose_route(game, food, length + 1, route);
            for arrival in self.arrivals.drain(..) {
                self.pool.recycle(arrival.cover);
            }
            if !route.is_empty() {
                return;
            }
        }

        self.distances.fill(0);
        let Self { cover, matcher, pool, merger, .. } = self;
        if horizon == 1 && merger.make_mergeable(game, matcher, pool, cover, head) {
            merger.walk(game, cover, head, food, route);
        }
    }
}

impl CyclePlanner {
    pub fn new(game: &Snake, budget: usize) -> Self {
        Self {
            cover: Cover::new(game),
            empty_board: Cover::new(game),
            distances: vec![0; game.slots()],
            attempts: Attempts::default(),
            pool: CoverPool::default(),
            matcher: Matcher::new(game),
            search: BeamSearch::new(game, budget),
            arrivals: Vec::new(),
            costs: Vec::new(),
            heuristics: Heuristics::new(game),
            safe_distances: SafeDistances::new(game),
            merger: Merger::new(game),
        }
    }

    /// Lists the costs of the arrivals by the cheap heuristics, cheapest first.
    fn estimate_costs(&mut self, game: &Snake, head: Square, length: Time) {
        let free = game.area() as u32 - u32::from(length);
        let share = f64::from(length) / game.area() as f64;
        let across = (game.width() + game.height() - 2) as f64;
        let perimeter_weight = share * share * across / PERIMETER_SCALE;
        self.costs.clear();

        for (arrival, route) in self.arrivals.iter_mut().enumerate() {
            route.cover.advance(route.moves - 1);
            self.heuristics.load(&route.cover);
            let perimeter = self.heuristics.mean_perimeter(game, length + 1);
            let cost = f64::from(route.moves) + perimeter_weight * perimeter;
            let total_distance = self.heuristics.total_distance(game, head, free);
            let distance = f64::from(total_distance) / f64::from(free);
            self.costs.push(RouteCost { arrival, cost, distance });
        }

        self.costs.sort_by(|a, b| a.total(a.distance).total_cmp(&b.total(b.distance)));
    }

    /// Takes the cheapest route with a mergeable cover. Safe distances are expensive, so they are
    /// found only for routes that may still be the best.
    fn choose_route(&mut self, game: &Snake, head: Square, length: Time, route: &mut Vec<Square>) {
        let Self { matcher, pool, safe_distances, .. } = self;
        let free = game.area() - usize::from(length);
        let mut lowest = f64::INFINITY;

        for candidate in &self.costs {
            if candidate.total(candidate.distance) >= lowest {
                break;
            }

            // The last food needs no cover, so its plain distance is the true one.
            let Route { cover, node, .. } = &mut self.arrivals[candidate.arrival];
            let mut distance = candidate.distance;
            if free > 1 {
                let limit = (lowest - candidate.cost) / NEXT_FOOD_WEIGHT * free as f64;
                let meal = AfterMeal { game, cover, head, length };
                let total_distance =
                    safe_distances.total_distance(&meal, limit as u32, matcher, pool);
                distance = f64::from(total_distance) / free as f64;
            }

            let cost = candidate.total(distance);
            if cost < lowest && self.merger.make_mergeable(game, matcher, pool, cover, head) {
                lowest = cost;
                swap(&mut self.cover, cover);
                swap(&mut self.distances, &mut safe_distances.distances);
                route.clear();
                route.extend(self.search.squares(*node));
            }
        }
    }
}

/// How much longer than the quickest route one may be. Detours pay only once the board is crowded.
fn longest_detour(game: &Snake, length: usize) -> Time {
    let crowding = 2 * length * length / (3 * game.area());
    let there_and_back = 2 * game.area().isqrt() + 4;
    (2 + crowding.min(there_and_back)) as Time
}
