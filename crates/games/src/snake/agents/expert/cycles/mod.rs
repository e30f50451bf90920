//! The strategy for all but large boards: any route will do that ends on a mergeable cycle cover.
//!
//! - A [`cover`] of the board by disjoint cycles holds the body, and [`matching`] repairs it as the
//!   snake moves. If its cycles [`merge`] into one, the snake can reach any later food.
//! - A [`beam`] of partial routes, each with a cover, finds [`routes`] to the food.
//! - The [`planner`] takes the route with the least cost: its length, plus what [`heuristics`] and
//!   [`distances`] expect the position after it to cost.
//! - That estimate misjudges the end of a game on an odd board, so there a [`lookahead`] decides.

mod beam;
mod cover;
mod distances;
mod heuristics;
mod lookahead;
mod matching;
mod merge;
mod planner;
mod routes;
#[cfg(test)]
mod tests;

use arena_core::model::Context;

use self::lookahead::Lookahead;
use self::planner::{Plan, Planner};
use super::{NEVER, NO_SQUARE, Step, Strategy, Time, block_span, towards_last_food};
use crate::snake::{Snake, Square, State};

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

pub(super) struct OnCycles {
    planner: Planner,
    lookahead: Lookahead,
    plan: Plan,
    attempts: Attempts,
}

impl OnCycles {
    pub fn new(game: &Snake, budget: usize) -> Self {
        Self {
            planner: Planner::new(game, budget),
            lookahead: Lookahead::new(budget),
            plan: Plan::new(game),
            attempts: Attempts::default(),
        }
    }
}

impl Strategy for OnCycles {
    fn reset(&mut self, game: &Snake) {
        self.plan = Plan::new(game);
        self.attempts = Attempts::default();
    }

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

        match self.lookahead.choose(&mut self.planner, game, state, &self.plan, context) {
            Some(chosen) => self.plan = chosen,
            None => self.planner.plan(game, state, &mut self.plan, context),
        }
        route.append(&mut self.plan.route);
    }
}
