//! Chooses the cheapest route to the food that ends with the body on a mergeable cover.

use std::mem::swap;

use arena_core::model::Context;

use super::Time;
use super::cover::Cover;
use super::distances::SafeDistances;
use super::heuristics::{AfterMeal, Heuristics};
use super::matching::Matcher;
use super::merge::Merger;
use super::routes::{Query, RouteSearch};
use crate::snake::{Snake, Square, State};

/// Until the snake covers this share of the board, plain distances are as good as safe ones.
const SHORT_SNAKE: f64 = 0.2;

/// The mean distance to the free squares is seldom below this × the square root of their number.
const LEAST_DISTANCE: f64 = 0.64;

/// In the [`is_odd_ending`], routes also differ in which square they leave uncovered.
const ROUTES_PER_SQUARE_IN_ODD_ENDING: u16 = 4;

/// How many squares are free, at most, in the [`is_odd_ending`].
const ODD_ENDING: usize = 21;

/// What [`Planner::candidates`] allows: a longer detour, and a tail that is off the cover.
const CANDIDATES_EXTRA_DETOUR: Time = 6;
const CANDIDATES_LOOSE_TAIL: Time = 7;

/// A route to the food, and what is known of the position after it.
#[derive(Clone)]
pub(super) struct Plan {
    /// Last move first.
    pub route: Vec<Square>,
    pub cover: Cover,
    /// By square, the estimated moves to food there; 0 if unknown.
    distances: Vec<Time>,
    /// The route's length, plus the moves that the position after it is expected to cost.
    pub cost: f64,
}

impl Plan {
    /// What is known before the first move.
    pub fn new(game: &Snake) -> Self {
        let distances = vec![0; game.slots()];
        Self { route: Vec::new(), cover: Cover::new(game), distances, cost: 0.0 }
    }
}

/// What the measures of a position cost, in moves. They were tuned on games of 10×10.
struct Weights {
    /// Of the mean distance to the next food. A crowded board stays bad for a few more meals.
    distance: f64,
    /// Of the free region's perimeter. Pockets cost a lap each, and take longer to reopen later.
    perimeter: f64,
    is_short: bool,
}

impl Weights {
    /// For the position after the next meal.
    fn new(game: &Snake, state: &State) -> Self {
        let share = (state.length() + 1) as f64 / game.area() as f64;
        let across = (game.width() + game.height() - 2) as f64;
        let perimeter = share * share.sqrt() * across / 17.0;
        Self { distance: 2.0 * share, perimeter, is_short: share < SHORT_SNAKE }
    }
}

/// The cost of a route that the search has found.
#[derive(Clone, Copy)]
struct Estimate {
    /// The route's index among the arrivals.
    arrival: usize,
    /// The cost of its length and of the perimeter that it leaves.
    known: f64,
    /// That, plus a low estimate for the distance to the next food.
    bound: f64,
    has_plain_distance: bool,
}

pub(super) struct Planner {
    matcher: Matcher,
    merger: Merger,
    search: RouteSearch,
    heuristics: Heuristics,
    safe_distances: SafeDistances,
    estimates: Vec<Estimate>,
}

impl Planner {
    pub fn new(game: &Snake, budget: usize) -> Self {
        Self {
            matcher: Matcher::new(game),
            merger: Merger::new(game),
            search: RouteSearch::new(game, budget),
            heuristics: Heuristics::new(game),
            safe_distances: SafeDistances::new(game),
            estimates: Vec::new(),
        }
    }

    /// Replaces the plan that led to `state` by the next. At least two squares must be free.
    ///
    /// The route ends on the food and on a mergeable cover. From such a cover there always is one;
    /// from another position it may be empty. Nothing but the arguments decides it.
    pub fn plan(&mut self, game: &Snake, state: &State, plan: &mut Plan, context: &mut Context) {
        plan.route.clear();
        let horizon = self.matcher.fit_body(game, &mut plan.cover, state);

        let weights = Weights::new(game, state);
        let usual = longest_detour(game, state.length());
        for detour in [usual, 2 * usual + 8, game.area() as Time] {
            let query = query(game, state, plan, horizon, detour);
            self.search.run(&query, &mut self.matcher, context);
            self.estimate_costs(game, state, &weights);
            self.take_cheapest(game, state, &weights, plan);
            if !plan.route.is_empty() {
                return;
            }
        }

        let Self { matcher, merger, .. } = self;
        plan.distances.fill(0);
        if horizon == 1 && merger.make_mergeable(game, matcher, &mut plan.cover, state.head()) {
            merger.walk(game, &mut plan.cover, state.head(), state.food(), &mut plan.route);
            plan.cost = (plan.route.len() + game.area()) as f64;
        }
    }

    /// The routes of a wider search, cheapest first. They are not known to be safe.
    pub fn candidates(
        &mut self,
        game: &Snake,
        state: &State,
        last: &Plan,
        context: &mut Context,
    ) -> Vec<Plan> {
        let mut last = last.clone();
        let horizon = self.matcher.fit_body(game, &mut last.cover, state);
        let detour = longest_detour(game, state.length()) + CANDIDATES_EXTRA_DETOUR;
        let query = query(game, state, &last, horizon, detour);
        let query = Query { loose_tail: CANDIDATES_LOOSE_TAIL, ..query };
        self.search.run(&query, &mut self.matcher, context);
        let weights = Weights::new(game, state);
        self.estimate_costs(game, state, &weights);

        let mut plans = Vec::new();
        for estimate in &self.estimates {
            let route = &self.search.arrivals.routes()[estimate.arrival];
            let meal = after_meal(game, state, &route.cover);
            let distance =
                self.safe_distances.mean_distance(&meal, f64::INFINITY, &mut self.matcher);
            plans.push(Plan {
                route: self.search.squares(route.trail).collect(),
                cover: route.cover.clone(),
                distances: self.safe_distances.distances.clone(),
                cost: estimate.known + weights.distance * distance,
            });
        }

        plans.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        plans
    }

    /// Gives each arrival a first estimate.
    fn estimate_costs(&mut self, game: &Snake, state: &State, weights: &Weights) {
        let free = game.area() - state.length() - 1;
        let least = weights.distance * LEAST_DISTANCE * (free as f64).sqrt();

        self.estimates.clear();
        for (arrival, route) in self.search.arrivals.routes().iter().enumerate() {
            let meal = after_meal(game, state, &route.cover);
            let perimeter = self.heuristics.mean_perimeter(&meal);
            let known = f64::from(meal.elapsed + 1) + weights.perimeter * perimeter;
            let bound = known + least;
            self.estimates.push(Estimate { arrival, known, bound, has_plain_distance: false });
        }
    }

    /// Takes the cheapest arrival with a mergeable cover. Plain distances are slow and safe ones
    /// slower, so each is found only for the route with the lowest bound.
    fn take_cheapest(&mut self, game: &Snake, state: &State, weights: &Weights, plan: &mut Plan) {
        let Self { matcher, safe_distances, .. } = self;

        plan.cost = f64::INFINITY;

        while let Some(estimate) = pop_lowest(&mut self.estimates)
            && estimate.bound < plan.cost
        {
            let route = &mut self.search.arrivals.routes_mut()[estimate.arrival];
            let meal = after_meal(game, state, &route.cover);
            let limit = (plan.cost - estimate.known) / weights.distance;
            let cost_at = |distance| estimate.known + weights.distance * distance;
            if !estimate.has_plain_distance {
                let bound = cost_at(self.heuristics.mean_distance(&meal, limit));
                self.estimates.push(Estimate { bound, has_plain_distance: true, ..estimate });
                continue;
            }

            // The last food needs no cover, so its plain distance is the true one.
            let cost = if weights.is_short || meal.free() == 1 {
                safe_distances.distances.fill(0);
                estimate.bound
            } else {
                cost_at(safe_distances.mean_distance(&meal, limit, matcher))
            };
            if cost >= plan.cost {
                continue;
            }

            route.cover.advance(meal.elapsed);
            if self.merger.make_mergeable(game, matcher, &mut route.cover, state.food()) {
                let trail = route.trail;
                plan.cost = cost;
                swap(&mut plan.cover, &mut route.cover);
                swap(&mut plan.distances, &mut safe_distances.distances);
                plan.route.clear();
                plan.route.extend(self.search.squares(trail));
            }
        }
    }
}

/// Whether the last squares of an odd board are being filled. One square then lies on no cycle, and
/// much depends on where it is left.
pub(super) fn is_odd_ending(game: &Snake, state: &State) -> bool {
    game.is_odd() && game.area() - state.length() <= ODD_ENDING
}

fn query<'a>(
    game: &'a Snake,
    state: &State,
    last: &'a Plan,
    horizon: Time,
    detour: Time,
) -> Query<'a> {
    let head = state.head();
    let food = state.food();
    let least = horizon.max(game.distance(head, food) as Time);
    let quickest = last.distances[food.index()].max(least);
    let is_odd_ending = is_odd_ending(game, state);
    Query {
        game,
        cover: &last.cover,
        head,
        length: state.length() as Time,
        food,
        horizon,
        quickest,
        deadline: quickest + detour,
        routes_per_square: if is_odd_ending { ROUTES_PER_SQUARE_IN_ODD_ENDING } else { 1 },
        loose_tail: 0,
    }
}

fn after_meal<'a>(game: &'a Snake, before: &State, cover: &'a Cover) -> AfterMeal<'a> {
    let head = before.food();
    let length = before.length() as Time + 1;
    AfterMeal { game, cover, head, length, elapsed: cover[head].opens_at - length }
}

fn pop_lowest(estimates: &mut Vec<Estimate>) -> Option<Estimate> {
    let by_bound = |&a: &usize, &b: &usize| estimates[a].bound.total_cmp(&estimates[b].bound);
    let lowest = (0..estimates.len()).min_by(by_bound)?;
    Some(estimates.swap_remove(lowest))
}

/// How much longer than the quickest route one may be. Detours pay only once the board is crowded.
fn longest_detour(game: &Snake, length: usize) -> Time {
    let crowding = length * length / (3 * game.area());
    let there_and_back = 5 * game.area().isqrt() / 2;
    (2 + crowding.min(there_and_back)) as Time
}
