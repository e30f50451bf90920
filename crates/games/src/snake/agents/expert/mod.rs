//! `expert`: eats only where it can prove that it will still win, and searches for the routes that
//! make the whole game short.

mod loops;
mod streets;
#[cfg(test)]
mod tests;

use arena_core::model::{Agent, AgentType, Context, Fault, Param, Seat};

use self::loops::LoopPlanner;
use self::streets::StreetPlanner;
use super::greedy::Greedy;
use crate::snake::{Snake, Square, State};

const DEFAULT_BUDGET: usize = 16;

/// The largest area for [`loops`]. Each of its partial routes carries a copy of the board, which on
/// a larger one takes many times as long as [`streets`] do.
const MAX_AREA_FOR_LOOPS: usize = 1000;

/// A number of moves from now.
type Time = u16;

const NEVER: Time = Time::MAX;

/// Stands for a missing square. It is a wall.
const NOWHERE: Square = Square(0);

pub(super) fn kind() -> AgentType<Snake> {
    let help = "Eats only where it can prove that it will still win, and searches for routes that \
                leave the next food close. It wins every game";
    let budget = "The width of its beam search, in nodes (partial routes)";
    AgentType::new("expert", help, |game, params| Expert::new(game, params.int("budget") as usize))
        .params([Param::int("budget", 1..=1000, budget).default(DEFAULT_BUDGET as i64)])
        .counters(&["nodes"])
        .keeps_moves()
        .revision(2)
}

/// A way of reaching the food that cannot lose a game which it has played from the start.
trait Planner: Send {
    /// Forgets the previous game.
    fn reset(&mut self) {}

    /// Writes a route, last move first, while two or more squares are free. In a position from
    /// elsewhere it may find none.
    fn plan(&mut self, game: &Snake, state: &State, route: &mut Vec<Square>, context: &mut Context);
}

struct Expert {
    planner: Box<dyn Planner>,
    /// The moves planned, last first.
    route: Vec<Square>,
    /// Plays a position from elsewhere, for as long as the planner finds no route.
    stand_in: Greedy,
}

impl Expert {
    fn new(game: &Snake, budget: usize) -> Self {
        if game.area() <= MAX_AREA_FOR_LOOPS {
            Self::with_planner(game, Box::new(LoopPlanner::new(game, budget)))
        } else {
            Self::with_planner(game, Box::new(StreetPlanner::new(game, budget)))
        }
    }

    fn with_planner(game: &Snake, planner: Box<dyn Planner>) -> Self {
        let route = Vec::with_capacity(game.area());
        Self { planner, route, stand_in: Greedy::new(game, game.area()) }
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
        self.route.pop().map(Ok).unwrap_or_else(|| {
            self.stand_in.start(game, 0, context)?;
            self.stand_in.choose(game, state, context)
        })
    }
}

/// Both planners tile the board with blocks of 2×2, and along an odd side the first are 3 wide.
/// This is the first and last coordinate of the block that holds `at`, along a side.
fn block(at: usize, side: usize) -> (usize, usize) {
    let odd = side % 2;
    if at < 2 + odd {
        return (0, 1 + odd);
    }
    let first = at - (at + odd) % 2;
    (first, first + 1)
}
