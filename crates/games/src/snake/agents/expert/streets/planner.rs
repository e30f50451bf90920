//! Chooses the route to the food: short, but also leaving the next food close.

use arena_core::model::Context;

use super::Streets;
use super::beam::{Beam, LAP, Trip};
use super::timetable::Timetable;
use crate::snake::agents::expert::{Planner, Time};
use crate::snake::square_set::SquareSet;
use crate::snake::{Snake, Square, State};

/// What a move to the next food costs, in moves now. It is above 1, as a board that is awkward for
/// the next food stays so for a few more.
const NEXT_FOOD_WEIGHT: f64 = 1.5;

/// A pair of free neighbours is worth one move when the share of the board covered, times width
/// plus height, is this much: the longer a mess lasts, the more it costs.
const TIDINESS_SCALE: f64 = 64.0;

/// The longest detour that is considered, as a divisor of the number of cells.
const DETOUR_DIVISOR: usize = 3;

pub struct StreetPlanner {
    streets: Streets,
    now: Timetable,
    /// The snake at the end of a route under test.
    after: Timetable,
    beam: Beam,
    candidate: Vec<Square>,
    unwalked: SquareSet,
}

impl StreetPlanner {
    pub fn new(game: &Snake, beam_width: usize) -> Self {
        Self {
            streets: Streets::new(game),
            now: Timetable::new(game),
            after: Timetable::new(game),
            beam: Beam::new(game, beam_width),
            candidate: Vec::with_capacity(game.area()),
            unwalked: game.floor.clone(),
        }
    }

    /// With the head on the fork and the tail on a twin, the body is a closed loop. This route
    /// goes round it once and then eats. It takes in the free cells at each junction that has any,
    /// so the tail is past the twins when the head returns.
    fn widen_loop(&mut self, game: &Snake, state: &State, route: &mut Vec<Square>) {
        self.unwalked.copy_from(&game.floor);
        self.unwalked.remove(state.food());
        let mut cell = state.head();
        loop {
            let exits =
                self.streets.exits(cell).into_iter().filter(|&exit| self.unwalked.contains(exit));
            let Some(exit) = exits.min_by_key(|&exit| self.now.opens(exit)) else { break };
            self.unwalked.remove(exit);
            route.push(exit);
            cell = exit;
        }

        route.push(state.food());
        route.reverse();
    }
}

impl Planner for StreetPlanner {
    /// The route keeps the invariant of [`Streets::carry`]. It ends on the food, or else on the
    /// fork, from where the next one does.
    fn plan(
        &mut self,
        game: &Snake,
        state: &State,
        route: &mut Vec<Square>,
        context: &mut Context,
    ) {
        let streets = &self.streets;
        if !streets.carry(state) {
            return;
        }

        self.now.set(state.body().rev());
        self.now.quickest_route(streets, state.food(), route);
        let timetable = &self.now;
        let length = state.length();
        let food = state.food();
        let trip = Trip { game, streets, timetable, length, food };
        let mut lowest = cost(&trip, state, route, &mut self.after);

        let mut quickest = route.len() as Time;
        let mut bound = quickest;
        while bound > LAP && self.beam.could_arrive(&trip, bound - LAP) && !context.cancelled() {
            bound -= LAP;
        }
        // Deadlines lie close together just after the bound and just after the quickest route
        // found, and ever further apart from there.
        let mut deadline = bound;
        let longest_detour = (game.area() / DETOUR_DIVISOR) as Time;
        while deadline <= quickest + longest_detour && !context.cancelled() {
            for number in 0..self.beam.search(&trip, deadline, context.cancel_flag()) {
                quickest = quickest.min(deadline);
                self.candidate.clear();
                self.candidate.extend(self.beam.route(number));
                let cost = cost(&trip, state, &self.candidate, &mut self.after);
                if cost < lowest {
                    lowest = cost;
                    route.clone_from(&self.candidate);
                }
            }
            context.count(0, self.beam.nodes() as u64);
            let gap = |since: Time| LAP + (deadline - since) / (4 * LAP) * LAP;
            deadline = if deadline < quickest {
                quickest.min(deadline + gap(bound))
            } else {
                deadline + gap(quickest)
            };
        }

        // The food is on one twin, and on every route found the tail would be on the other.
        if lowest == f64::INFINITY {
            route.remove(0);
            if route.is_empty() {
                self.widen_loop(game, state, route);
            }
        }
    }
}

/// The moves that a route takes and is expected to cause later; infinite if it is fatal.
fn cost(trip: &Trip, state: &State, route: &[Square], after: &mut Timetable) -> f64 {
    let &Trip { game, streets, length, food, .. } = trip;
    let moves = route.len();
    let free = game.area() - length - 1;
    let body = || state.body().rev().chain(route.iter().rev().copied()).skip(moves - 1);
    if body().next().is_some_and(|tail| streets.are_twins(food, tail)) {
        return f64::INFINITY;
    }

    after.set(body());
    let next_food = f64::from(after.total_distance(streets)) / free as f64;
    let lasting = (length * (game.width() + game.height())) as f64 / game.area() as f64;
    let tidiness = f64::from(after.free_pairs(game)) * lasting / TIDINESS_SCALE;
    moves as f64 + NEXT_FOOD_WEIGHT * next_food - tidiness
}
