//! `expert`: a beam search for routes to the food, restricted to those that provably keep a win.
//!
//! Each of two strategies keeps an invariant under which the snake can reach any later food:
//!
//! - [`cycles`] keeps the body on a cycle cover that can be merged into a Hamiltonian cycle.
//! - [`streets`], for large boards, keeps it on a fixed network of one-way streets.

mod cycles;
mod step;
mod streets;
#[cfg(test)]
mod tests;

use arena_core::model::{Agent, AgentType, Context, Fault, Param, Seat};

use self::cycles::OnCycles;
use self::step::Step;
use self::streets::OnStreets;
use super::greedy::Greedy;
use crate::snake::{Snake, Square, State};

const DEFAULT_BUDGET: usize = 6;

/// The largest area for [`cycles`], which takes fewer steps than [`streets`]. Each of its partial
/// routes carries a copy of the board, so a game takes seconds at this size and hours at the largest.
const MAX_AREA_FOR_CYCLES: usize = 2000;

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
        .revision(4)
}

/// Plans routes to the food. It cannot lose a game that it has played from the start.
trait Strategy: Send {
    /// Forgets the previous game.
    fn reset(&mut self, _game: &Snake) {}

    /// Fills an empty route, last move first. At least two squares must be free. The route may stay
    /// empty in a position that its own play did not lead to.
    fn plan(&mut self, game: &Snake, state: &State, route: &mut Vec<Square>, context: &mut Context);
}

struct Expert {
    strategy: Box<dyn Strategy>,
    /// The moves that are still to be made, last first.
    route: Vec<Square>,
    /// Plays while there is no route: in a position from elsewhere, or once the game is abandoned.
    fallback: Greedy,
}

impl Expert {
    fn new(game: &Snake, budget: usize) -> Self {
        if game.area() <= MAX_AREA_FOR_CYCLES {
            Self::with_strategy(game, OnCycles::new(game, budget))
        } else {
            Self::with_strategy(game, OnStreets::new(game, budget))
        }
    }

    fn with_strategy(game: &Snake, strategy: impl Strategy + 'static) -> Self {
        let fallback = Greedy::new(game, game.area());
        Self { strategy: Box::new(strategy), route: Vec::new(), fallback }
    }
}

impl Agent<Snake> for Expert {
    fn start(&mut self, game: &Snake, _: Seat, _: &mut Context) -> Result<(), Fault> {
        self.strategy.reset(game);
        self.route.clear();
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

        if self.route.is_empty() {
            self.strategy.plan(game, state, &mut self.route, context);
        }
        if let Some(next) = self.route.pop() {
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

/// Both strategies tile the board with 2×2 blocks; along an odd side the first blocks are 3 wide.
/// Returns the first and last coordinate of the block that holds `coordinate`.
fn block_span(coordinate: usize, side: usize) -> (usize, usize) {
    let odd = side % 2;
    if coordinate < 2 + odd {
        return (0, 1 + odd);
    }
    let first = coordinate - (coordinate + odd) % 2;
    (first, first + 1)
}
