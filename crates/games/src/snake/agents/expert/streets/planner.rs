//! Chooses the cheapest route along the streets, from a beam search for each of several deadlines.

use arena_core::model::Context;

use super::Streets;
use super::beam::{BeamSearch, DETOUR_STEP, Query};
use super::occupancy::Occupancy;
use crate::snake::agents::expert::{Strategy, Time};
use crate::snake::rules::square_set::SquareSet;
use crate::snake::{Snake, Square, State};

/// The cost of a move to the next food, relative to a move now. It is above 1 because a position
/// that is bad for the next food stays bad for a few more.
const NEXT_FOOD_WEIGHT: f64 = 1.5;

/// A pair of free neighbours is worth (share of the board covered) × (width + height) / this many
/// moves. Fragmentation costs more the longer it lasts.
const COMPACTNESS_SCALE: f64 = 64.0;

/// The longest detour that is considered, as a divisor of the number of squares.
const DETOUR_DIVISOR: usize = 3;

/// The partial routes that the beam keeps for each unit of the budget. They are cheap here.
const WIDTH_PER_BUDGET: usize = 3;

pub struct OnStreets {
    streets: Streets,
    now: Occupancy,
    /// The snake at the end of a route under test.
    after: Occupancy,
    beam: BeamSearch,
    candidate: Vec<Square>,
    unvisited: SquareSet,
}

impl OnStreets {
    pub fn new(game: &Snake, budget: usize) -> Self {
        Self {
            streets: Streets::new(game),
            now: Occupancy::new(game),
            after: Occupancy::new(game),
            beam: BeamSearch::new(game, WIDTH_PER_BUDGET * budget),
            candidate: Vec::with_capacity(game.area()),
            unvisited: game.floor.clone(),
        }
    }

    /// With the head on the fork and the tail on a twin, the body is a closed loop. This route
    /// goes round it once and then eats. It takes in the free squares at each junction that has
    /// any, so the tail is past the twins when the head returns.
    fn lap_before_eating(&mut self, game: &Snake, state: &State, route: &mut Vec<Square>) {
        self.unvisited.copy_from(&game.floor);
        self.unvisited.remove(state.food());
        let mut square = state.head();
        loop {
            let exits = self
                .streets
                .exits(square)
                .into_iter()
                .filter(|&exit| self.unvisited.contains(exit));
            let Some(exit) = exits.min_by_key(|&exit| self.now.opens_at(exit)) else { break };
            self.unvisited.remove(exit);
            route.push(exit);
            square = exit;
        }

        route.push(state.food());
        route.reverse();
    }
}

impl Strategy for OnStreets {
    /// The route keeps the invariant of [`Streets::invariant_holds`]. It ends on the food, or else
    /// on the fork, from where the next one does.
    fn plan(
        &mut self,
        game: &Snake,
        state: &State,
        route: &mut Vec<Square>,
        context: &mut Context,
    ) {
        let streets = &self.streets;
        if !streets.invariant_holds(state) {
            return;
        }

        self.now.load(state.body().rev());
        self.now.quickest_route(streets, state.food(), route);
        let occupancy = &self.now;
        let length = state.length();
        let food = state.food();
        let query = Query { game, streets, occupancy, length, food };
        let mut lowest = cost(&query, state, route, &mut self.after);

        let mut quickest = route.len() as Time;
        let mut bound = quickest;
        while bound > DETOUR_STEP
            && self.beam.could_arrive(&query, bound - DETOUR_STEP)
            && !context.cancelled()
        {
            bound -= DETOUR_STEP;
        }

        let mut deadline = bound;
        let longest_detour = (game.area() / DETOUR_DIVISOR) as Time;
        while deadline <= quickest + longest_detour && !context.cancelled() {
            for index in 0..self.beam.search(&query, deadline, context) {
                quickest = quickest.min(deadline);
                self.candidate.clear();
                self.candidate.extend(self.beam.route(index));
                let cost = cost(&query, state, &self.candidate, &mut self.after);
                if cost < lowest {
                    lowest = cost;
                    route.clone_from(&self.candidate);
                }
            }
            deadline = next_deadline(deadline, bound, quickest);
        }

        // The food is on one twin, and on every route found the tail would be on the other.
        if lowest == f64::INFINITY {
            route.remove(0);
            if route.is_empty() {
                self.lap_before_eating(game, state, route);
            }
        }
    }
}

/// Deadlines lie close together just after the lower `bound` and just after the `quickest` route
/// found, and ever further apart from there.
fn next_deadline(deadline: Time, bound: Time, quickest: Time) -> Time {
    let gap = |since: Time| DETOUR_STEP + (deadline - since) / (4 * DETOUR_STEP) * DETOUR_STEP;
    if deadline < quickest { quickest.min(deadline + gap(bound)) } else { deadline + gap(quickest) }
}

/// The moves that a route takes and is expected to cause later; infinite if it is fatal.
fn cost(query: &Query, state: &State, route: &[Square], after: &mut Occupancy) -> f64 {
    let &Query { game, streets, length, food, .. } = query;
    let moves = route.len();
    let free = game.area() - length - 1;
    let body = || state.body().rev().chain(route.iter().rev().copied()).skip(moves - 1);
    if body().next().is_some_and(|tail| streets.are_twins(food, tail)) {
        return f64::INFINITY;
    }

    after.load(body());
    let next_food = f64::from(after.total_distance(streets)) / free as f64;
    let duration = (length * (game.width() + game.height())) as f64 / game.area() as f64;
    let compactness = f64::from(after.free_pairs(game)) * duration / COMPACTNESS_SCALE;
    moves as f64 + NEXT_FOOD_WEIGHT * next_food - compactness
}
