//! `expert`: a beam search for routes to the food, restricted to those that provably keep a win.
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

use arena_core::model::{Agent, AgentType, Context, Fault, Param, Seat};

use self::lookahead::Lookahead;
use self::planner::{Plan, Planner};
use super::greedy::Greedy;
use crate::snake::{Snake, Square, State};

const DEFAULT_BUDGET: usize = 6;

/// A number of moves from now.
type Time = u16;

const NEVER: Time = Time::MAX;

/// A sentinel for a missing square. It is a wall on every board.
const NO_SQUARE: Square = Square(0);

pub(super) fn agent_type() -> AgentType<Snake> {
    let help = "Eats only where it can prove that it will still win, and searches for routes that \
                leave the next food close. It wins every game";
    let budget = "The width of its beam search, in nodes (partial routes)";
    AgentType::new("expert", help, |game, params| Expert::new(game, params.int("budget") as usize))
        .params([Param::int("budget", 1..=1000, budget).default(DEFAULT_BUDGET as i64)])
        .counters(&["nodes"])
        .keeps_moves()
        .revision(3)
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

struct Expert {
    planner: Planner,
    lookahead: Lookahead,
    /// Its route holds the moves that are still to be made.
    plan: Plan,
    attempts: Attempts,
    /// Plays while there is no route: in a position from elsewhere, or once the game is abandoned.
    fallback: Greedy,
}

impl Expert {
    fn new(game: &Snake, budget: usize) -> Self {
        Self {
            planner: Planner::new(game, budget),
            lookahead: Lookahead::new(budget),
            plan: Plan::new(game),
            attempts: Attempts::default(),
            fallback: Greedy::new(game, game.area()),
        }
    }

    fn plan_route(&mut self, game: &Snake, state: &State, context: &mut Context) {
        match self.lookahead.choose(&mut self.planner, game, state, &self.plan, context) {
            Some(chosen) => self.plan = chosen,
            None => self.planner.plan(game, state, &mut self.plan, context),
        }
    }
}

impl Agent<Snake> for Expert {
    fn start(&mut self, game: &Snake, _: Seat, _: &mut Context) -> Result<(), Fault> {
        self.plan = Plan::new(game);
        self.attempts = Attempts::default();
        Ok(())
    }

    fn choose(
        &mut self,
        game: &Snake,
        state: &State,
        context: &mut Context,
    ) -> Result<Square, Fault> {
        if state.length() + 1 == game.area() {
            return Ok(towards_last_food(game, state));
        }

        // A position without a route may be lost, so retries back off exponentially.
        if self.plan.route.is_empty() && self.attempts.add(state.length()).is_power_of_two() {
            self.plan_route(game, state, context);
        }
        if let Some(next) = self.plan.route.pop() {
            return Ok(next);
        }
        self.fallback.start(game, 0, context)?;
        self.fallback.choose(game, state, context)
    }
}

/// With one square free, the snake can only follow its tail until it passes the food.
fn towards_last_food(game: &Snake, state: &State) -> Square {
    if game.are_adjacent(state.head(), state.food()) { state.food() } else { state.tail() }
}
