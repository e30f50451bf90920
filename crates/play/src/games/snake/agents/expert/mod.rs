//! `expert`: keeps to one-way streets, on which it cannot lose, and searches them for the routes
//! that make the whole game short.

mod beam;
mod planner;
mod streets;
#[cfg(test)]
mod tests;
mod timetable;

use self::planner::Planner;
use self::streets::Streets;
use super::greedy::Greedy;
use crate::games::snake::{Snake, Square, State};
use crate::model::{Agent, AgentType, Context, Fault, Param, Seat};

const DEFAULT_BUDGET: usize = 16;

pub(super) fn kind() -> AgentType<Snake> {
    let help = "Keeps to one-way streets on which it cannot lose, and searches for routes that \
                leave the next food close. It wins every game";
    let budget = "The nodes (partial routes) that its beam search keeps at each move of a route";
    AgentType::new("expert", help, |game, params| Expert::new(game, params.int("budget") as usize))
        .params([Param::int("budget", 1..=1000, budget).default(DEFAULT_BUDGET as i64)])
        .counters(&["nodes"])
        .keeps_moves()
}

struct Expert {
    streets: Streets,
    planner: Planner,
    /// The moves planned, last first.
    route: Vec<Square>,
    /// Plays a position from elsewhere, for as long as the body is off the streets.
    stand_in: Greedy,
}

impl Expert {
    fn new(game: &Snake, budget: usize) -> Self {
        Self {
            streets: Streets::new(game),
            planner: Planner::new(game, budget),
            route: Vec::with_capacity(game.area()),
            stand_in: Greedy::new(game, game.area()),
        }
    }
}

impl Agent<Snake> for Expert {
    fn start(&mut self, _: &Snake, _: Seat, _: &mut Context) -> Result<(), Fault> {
        self.route.clear();
        Ok(())
    }

    fn choose(
        &mut self,
        game: &Snake,
        state: &State,
        context: &mut Context,
    ) -> Result<Square, Fault> {
        // The winning move may leave the streets. That saves most of a lap for the last twin.
        if state.length() + 1 == game.area() && game.are_adjacent(state.head(), state.food()) {
            self.route.clear();
            return Ok(state.food());
        }

        if self.route.is_empty() && self.streets.carry(state) {
            self.planner.plan(game, &self.streets, state, &mut self.route, context);
        }
        self.route.pop().map(Ok).unwrap_or_else(|| {
            self.stand_in.start(game, 0, context)?;
            self.stand_in.choose(game, state, context)
        })
    }
}
