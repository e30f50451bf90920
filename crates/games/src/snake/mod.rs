//! Snake: eat until the body fills the board.
//!
//! The snake starts as one square in the middle. A move names the [`Square`] that the head enters.
//! On food the snake grows by one, and new food appears on a uniformly drawn free square. Without
//! food the tail moves on at the same time, which frees its square. Only moves that do not kill are
//! legal, and a snake without one has died.
//!
//! An agent is handed the rules, [`Snake`], and the game in play, [`State`]:
//!
//! ```
//! use arena::games::snake::{Snake, Square, State};
//! use arena::model::{Agent, Context, Fault};
//!
//! struct Beeline;
//!
//! impl Agent<Snake> for Beeline {
//!     fn choose(&mut self, game: &Snake, state: &State, _: &mut Context) -> Result<Square, Fault>
//!     {
//!         let moves = game.open_neighbours(state);
//!         let nearest = moves.min_by_key(|&square| game.distance(square, state.food()));
//!         Ok(nearest.expect("an agent is asked only while it has a move"))
//!     }
//! }
//! ```

mod agents;
mod drawing;
mod encoding;
mod notation;
mod rules;
mod setup;
mod survival;
mod terms;
#[cfg(test)]
mod tests;
mod training;

use arena_core::model::{Defined, Definition, Game, Json, Outcome, Rng, Scoring, Seat, position};
use arrayvec::ArrayVec;

use self::notation::View;
use self::rules::endings::{DIED, ENDINGS};
pub use self::rules::{Snake, Square, State};

/// Another name for [`Square`].
pub type Cell = Square;

impl Defined for Snake {
    fn definition() -> Definition<Self> {
        let summary = "Eat until the snake fills the board, in as few steps as possible";
        Definition::new("snake", summary, Scoring::solo(&ENDINGS), setup::build)
            .setup(setup::params())
            .resolve(setup::resolve)
            .agents(agents::all())
            .with_drawing()
            .with_notation()
            .with_encoding()
            .with_terms()
            .view_text(|game, state, _| View::new(game, state).to_text())
            .watch_for_loops(|game, state| state.watch_for_loops(game))
            .stalled_since(|game, state| state.stalled_since(game))
            .lost_by_dying(100)
            .can_survive(survival::can_survive)
    }
}

impl Game for Snake {
    type State = State;
    type View<'a> = &'a State;
    type Move = Square;

    fn seats(&self) -> usize {
        1
    }

    fn start(&self, _deal: u64, world: &mut Rng) -> State {
        let mut state = State::new(self, &[self.at(self.width() / 2, self.height() / 2)]);
        state.place_random_food(self, world);
        state
    }

    #[inline]
    fn turn(&self, state: &State) -> Option<Seat> {
        state.ending.is_none().then_some(0)
    }

    #[inline]
    fn view<'a>(&'a self, state: &'a State, _seat: Seat) -> &'a State {
        state
    }

    fn legal_moves(&self, state: &State, moves: &mut Vec<Square>) {
        moves.extend(self.open_neighbours(state));
    }

    #[inline]
    fn is_legal(&self, state: &State, to: Square) -> bool {
        self.are_adjacent(state.head(), to) && state.is_open(to)
    }

    #[inline]
    fn random_move(&self, state: &State, rng: &mut Rng) -> Square {
        rng.pick(&self.open_neighbours(state).collect::<ArrayVec<_, 4>>())
    }

    #[inline(always)]
    fn play(&self, state: &mut State, to: Square, world: &mut Rng) {
        state.advance(self, to, world);
    }

    fn outcome(&self, state: &State) -> Outcome {
        Outcome::solo(state.ending.unwrap_or(DIED), state.length() as i32, state.steps())
    }

    /// Two bits tell the four neighbours of any square apart: each diagonal's number is one above
    /// or one below the head's.
    #[inline]
    fn move_code(&self, to: Square) -> u64 {
        let (x, y) = self.coordinates(to);
        ((x + y) & 2 | (x.wrapping_sub(y) & 2) >> 1) as u64
    }

    fn move_json(&self, to: Square) -> Json {
        notation::square_json(self, to)
    }

    #[inline]
    fn read_move(&self, _state: &State, json: &Json) -> Option<Square> {
        let (x, y) = position::pair(json)?;
        self.cell(x.try_into().ok()?, y.try_into().ok()?)
    }

    fn view_json(&self, state: &State) -> Json {
        View::new(self, state).to_json()
    }
}
