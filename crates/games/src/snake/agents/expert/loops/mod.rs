//! The planner that may go anywhere, provided that it eats only with its body on a sound cover.
//!
//! [`tour`] says what that is, and why it wins. Of the routes that [`search`] finds, the planner
//! takes the cheapest: short, but also leaving the board tidy and the next food close.

mod cover;
mod mender;
mod outlook;
mod search;
#[cfg(test)]
mod tests;
mod timetable;
mod tour;

use std::mem::swap;

use arena_core::model::Context;

use self::cover::{Cover, Pool};
use self::mender::Mender;
use self::outlook::{Meal, Outlook};
use self::search::{Route, Search, Trip};
use self::timetable::Timetable;
use self::tour::Tour;
use super::{Planner, Time};
use crate::snake::{Snake, Square, State};

/// What a move to the next food costs, in moves now. It is above 1, as a board that is awkward for
/// the next food stays so for a few more.
const NEXT_FOOD_WEIGHT: f64 = 1.2;

/// A unit of border costs one move when the square of the share of the board covered, times the moves
/// from corner to corner, is this much: the later a mess is made, the more it costs.
const BORDER_SCALE: f64 = 16.0;

/// A route to the food, and what it costs in moves.
struct Offer {
    /// Its place among the arrivals.
    number: usize,
    /// All but the way to the next food.
    cost: f64,
    /// The plain mean distance to the next food.
    distance: f64,
}

impl Offer {
    fn total(&self, distance: f64) -> f64 {
        self.cost + NEXT_FOOD_WEIGHT * distance
    }
}

pub(super) struct LoopPlanner {
    /// It holds the snake as it will be at the end of the last route.
    cover: Cover,
    empty_board: Cover,
    /// By square, the moves that the outlook expects food there to take; 0 if it has no idea.
    distances: Vec<Time>,
    /// The snake's length when a plan was last asked for, and how often one has been at that length.
    asked: (usize, u32),
    pool: Pool,
    mender: Mender,
    search: Search,
    arrivals: Vec<Route>,
    offers: Vec<Offer>,
    timetable: Timetable,
    outlook: Outlook,
    tour: Tour,
}

impl Planner for LoopPlanner {
    fn reset(&mut self) {
        self.cover.copy_from(&self.empty_board);
        self.distances.fill(0);
        self.asked = (0, 0);
    }

    /// The route ends on the food and on a sound cover. From such a cover there always is one.
    fn plan(
        &mut self,
        game: &Snake,
        state: &State,
        route: &mut Vec<Square>,
        context: &mut Context,
    ) {
        // A position from elsewhere may be lost, so it is searched ever more rarely.
        let times = if self.asked.0 == state.length() { self.asked.1 + 1 } else { 1 };
        self.asked = (state.length(), times);
        if !times.is_power_of_two() {
            return;
        }

        let head = state.head();
        let food = state.food();
        let length = state.length() as Time;
        let horizon = self.mender.lay(game, &mut self.pool, &mut self.cover, state);
        let least = horizon.max(game.distance(head, food) as Time);
        let quickest = self.distances[food.index()].max(least);

        let usual = longest_detour(game, state.length());
        for detour in [usual, 2 * usual + 8, game.area() as Time] {
            let cover = &self.cover;
            let deadline = quickest + detour;
            let trip = Trip { game, cover, head, length, food, horizon, quickest, deadline };
            self.search.run(&trip, &mut self.mender, &mut self.pool, &mut self.arrivals, context);
            self.list_offers(game, food, length + 1);
            self.take_best_offer(game, food, length + 1, route);
            self.arrivals.drain(..).for_each(|route| self.pool.give(route.cover));
            if !route.is_empty() {
                return;
            }
        }

        self.distances.fill(0);
        let Self { cover, mender, pool, tour, .. } = self;
        if horizon == 1 && tour.make_sound(game, mender, pool, cover, head) {
            tour.walk(game, cover, [head, food], route);
        }
    }
}

impl LoopPlanner {
    pub fn new(game: &Snake, budget: usize) -> Self {
        Self {
            cover: Cover::new(game),
            empty_board: Cover::new(game),
            distances: vec![0; game.slots()],
            asked: (0, 0),
            pool: Pool::default(),
            mender: Mender::new(game),
            search: Search::new(game, budget),
            arrivals: Vec::new(),
            offers: Vec::new(),
            timetable: Timetable::new(game),
            outlook: Outlook::new(game),
            tour: Tour::new(game),
        }
    }

    /// Prices the arrivals by the quick measures, cheapest first.
    fn list_offers(&mut self, game: &Snake, head: Square, length: Time) {
        let free = game.area() as u32 - u32::from(length);
        let share = f64::from(length) / game.area() as f64;
        let across = (game.width() + game.height() - 2) as f64;
        let border_cost = share * share * across / BORDER_SCALE;
        self.offers.clear();

        for (number, route) in self.arrivals.iter_mut().enumerate() {
            route.cover.advance(route.moves - 1);
            self.timetable.set(&route.cover);
            let cost =
                f64::from(route.moves) + border_cost * self.timetable.border(game, length + 1);
            let total_distance = self.timetable.total_distance(game, head, free);
            let distance = f64::from(total_distance) / f64::from(free);
            self.offers.push(Offer { number, cost, distance });
        }

        self.offers.sort_by(|a, b| a.total(a.distance).total_cmp(&b.total(b.distance)));
    }

    /// The outlook is dear, so it is asked only about offers that may still be the best.
    fn take_best_offer(
        &mut self,
        game: &Snake,
        head: Square,
        length: Time,
        route: &mut Vec<Square>,
    ) {
        let Self { mender, pool, outlook, .. } = self;
        let free = game.area() - usize::from(length);
        let mut lowest = f64::INFINITY;

        for offer in &self.offers {
            if offer.total(offer.distance) >= lowest {
                break;
            }

            // The last food needs no cover, so its plain distance is the true one.
            let Route { cover, node, .. } = &mut self.arrivals[offer.number];
            let mut distance = offer.distance;
            if free > 1 {
                let limit = (lowest - offer.cost) / NEXT_FOOD_WEIGHT * free as f64;
                let meal = Meal { game, cover, head, length };
                let total_distance = outlook.total_distance(&meal, limit as u32, mender, pool);
                distance = f64::from(total_distance) / free as f64;
            }

            let cost = offer.total(distance);
            if cost < lowest && self.tour.make_sound(game, mender, pool, cover, head) {
                lowest = cost;
                swap(&mut self.cover, cover);
                swap(&mut self.distances, &mut outlook.distances);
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
