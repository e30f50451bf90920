//! `expert`: a beam search for routes to the food, restricted to those that provably keep a win.
//!
//! Each of two planners keeps an invariant under which the snake can reach any later food:
//!
//! - [`cycles`] keeps the body on a cycle cover that can be merged into a Hamiltonian cycle.
//! - [`streets`], for large boards, keeps it on a fixed network of one-way streets.
//!
//! Both choose the route with the least cost: its length, plus an estimate of the moves that the
//! resulting position will cost later.

mod candidate;
mod cycles;
mod streets;
#[cfg(test)]
mod tests;

use arena_core::model::{Agent, AgentType, Context, Fault, Param, Seat};

use self::cycles::CyclePlanner;
use self::streets::StreetPlanner;
use super::greedy::Greedy;
use crate::snake::{Snake, Square, State};

const DEFAULT_BUDGET: usize = 16;

/// The largest area for [`cycles`]. Each of its partial routes carries a copy of the board, so on
/// larger boards it is many times slower than [`streets`].
const MAX_AREA_FOR_CYCLES: usize = 1000;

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
        .revision(2)
}

/// Plans routes to the food. A planner cannot lose a game that it has played from the start.
trait Planner: Send {
    /// Forgets the previous game.
    fn reset(&mut self) {}

    /// Writes a route, last move first. At least two squares must be free. The route may stay empty
    /// in a position that the planner's own play did not lead to.
    fn plan(&mut self, game: &Snake, state: &State, route: &mut Vec<Square>, context: &mut Context);
}

struct Expert {
    planner: Box<dyn Planner>,
    /// The moves planned, last first.
    route: Vec<Square>,
    /// Plays while the planner finds no route.
    fallback: Greedy,
}

impl Expert {
    fn new(game: &Snake, budget: usize) -> Self {
        if game.area() <= MAX_AREA_FOR_CYCLES {
            Self::with_planner(game, Box::new(CyclePlanner::new(game, budget)))
        } else {
            Self::with_planner(game, Box::new(StreetPlanner::new(game, budget)))
        }
    }

    fn with_planner(game: &Snake, planner: Box<dyn Planner>) -> Self {
        let route = Vec::with_capacity(game.area());
        Self { planner, route, fallback: Greedy::new(game, game.area()) }
    }
}

impl Agent<Snake> for Expert {
    fn start(&mut self, _: &Snake, _: Seat, _: &mut Context) -> Result<(), Fault> {
        self.planner.reset();
        self.route.clear();
        Ok(())
    }

    fn choose(
        &mut self,
        game: &Snake,
        state: &State,
        context: &mut Context,
    ) -> Result<Square, Fault> {
        // With one square free, the snake can only follow its tail until it passes the food.
        if state.length() + 1 == game.area() {
            let wins = game.are_adjacent(state.head(), state.food());
            return Ok(if wins { state.food() } else { state.tail() });
        }

        if self.route.is_empty() {
            self.planner.plan(game, state, &mut self.route, context);
        }
        if let Some(next) = self.route.pop() {
            return Ok(next);
        }
        self.fallback.start(game, 0, context)?;
        self.fallback.choose(game, state, context)
    }
}

/// Both planners tile the board with 2×2 blocks; along an odd side the first blocks are 3 wide.
/// Returns the first and last coordinate of the block that holds `coordinate`.
fn block_span(coordinate: usize, side: usize) -> (usize, usize) {
    let odd = side % 2;
    if coordinate < 2 + odd {
        return (0, 1 + odd);
    }
    let first = coordinate - (coordinate + odd) % 2;
    (first, first + 1)
}
