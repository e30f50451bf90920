//! Pac-Man under the rules of UC Berkeley's CS188 projects (<http://ai.berkeley.edu>).
//!
//! [`Pacman`] holds the maze, and [`State`] what moves or is eaten. (0, 0) is the bottom left
//! square. [`Game::play`] plays a whole round. To look ahead, clone the state and move one at a
//! time, with [`Pacman::move_pacman`] and [`Pacman::move_ghost`].

mod agents;
mod drawing;
mod encoding;
pub mod maze;
mod notation;
mod rules;
mod setup;
mod terms;
#[cfg(test)]
mod tests;
mod training;

use arena_core::model::{DealCycle, Defined, Definition, Game, Json, Outcome, Rng, Scoring, Seat};

pub use self::maze::grid::{Direction, Directions, Point};
use self::rules::{CAPPED, ENDINGS};
pub use self::rules::{Ghost, Pacman, State};

impl Defined for Pacman {
    fn definition() -> Definition<Self> {
        let summary = "Clear a maze of food among ghosts, under Berkeley's CS188 rules";
        Definition::new("pacman", summary, Scoring::solo(&ENDINGS), setup::build)
            .setup(setup::params())
            .resolve(setup::resolve)
            .agents(agents::all())
            .with_drawing()
            .with_notation()
            .with_encoding()
            .with_terms()
            .deal_cycle(|game| game.maze.ghosts.is_empty().then_some(DealCycle::SINGLE))
            .lost_by_dying(20)
            .forfeit(|_, state, _| rules::forfeit(state))
    }
}

impl Game for Pacman {
    type State = State;
    type View<'a> = &'a State;
    type Move = Direction;

    fn seats(&self) -> usize {
        1
    }

    fn start(&self, _deal: u64, _world: &mut Rng) -> State {
        State::new(&self.maze)
    }

    #[inline]
    fn turn(&self, state: &State) -> Option<Seat> {
        (!state.is_over()).then_some(0)
    }

    #[inline]
    fn view<'a>(&'a self, state: &'a State, _seat: Seat) -> &'a State {
        state
    }

    fn legal_moves(&self, state: &State, moves: &mut Vec<Direction>) {
        moves.extend(state.pacman_moves(&self.maze));
    }

    #[inline]
    fn is_legal(&self, state: &State, direction: Direction) -> bool {
        state.pacman_moves(&self.maze).contains(direction)
    }

    #[inline]
    fn random_move(&self, state: &State, rng: &mut Rng) -> Direction {
        state.pacman_moves(&self.maze).pick(rng)
    }

    #[inline]
    fn play(&self, state: &mut State, direction: Direction, world: &mut Rng) {
        self.play_round(state, direction, world);
    }

    fn outcome(&self, state: &State) -> Outcome {
        Outcome::solo(state.status.ending.unwrap_or(CAPPED), state.status.score, state.status.steps)
    }

    fn move_code(&self, direction: Direction) -> u64 {
        direction as u64
    }

    fn move_json(&self, direction: Direction) -> Json {
        direction.name().into()
    }

    #[inline]
    fn read_move(&self, _state: &State, json: &Json) -> Option<Direction> {
        notation::view::read_direction(json)
    }

    fn view_json(&self, state: &State) -> Json {
        notation::view::write(&self.maze, state)
    }
}
