//! Pac-Man under the rules of UC Berkeley's CS188 projects (<http://ai.berkeley.edu>).
//!
//! [`Pacman`] holds the maze, and [`State`] what moves or is eaten. (0, 0) is the bottom left cell.
//! [`Game::play`] plays a whole round. To look ahead, clone the state and move one at a time, with
//! [`Pacman::move_pacman`] and [`Pacman::move_ghost`].

mod access;
mod agents;
mod encoding;
mod ghosts;
mod learning;
pub mod maze;
mod notation;
mod picture;
mod read_view;
mod rules;
mod setup;
mod terms;
#[cfg(test)]
mod tests;
mod view_setup;

use arena_core::model::{
    Analysis, Controls, DealCycle, Defined, Definition, Drawable, Ending, Frame, Game, Gesture,
    InputError, Json, Legend, Notation, Outcome, Position, Rng, Scoring, Seat, Side, Term, Terms,
    Value,
};
use ghosts::GhostAgent;
use maze::Maze;
use maze::distances::{Distances, Ruler, Walks};
pub use maze::grid::{Direction, Directions, Point};
pub use rules::{Ghost, State};

const CAPPED: Ending = Ending(2);

/// A maze with its ghosts. Pac-Man holds the only seat, and the ghosts are chance.
pub struct Pacman {
    /// The maze's name, for messages.
    layout: String,
    /// With only the ghosts that play.
    maze: Maze,
    ghost_agent: GhostAgent,
    max_steps: u32,
    distances: Distances,
}

impl Pacman {
    /// Ends a game that has used up its steps.
    #[inline]
    fn cap(&self, state: &mut State) {
        if state.status.steps >= self.max_steps {
            state.status.ending.get_or_insert(CAPPED);
        }
    }

    #[inline]
    fn walks_from(&self, cell: Point) -> Walks<'_> {
        self.distances.from(&self.maze, cell)
    }

    #[inline]
    fn ruler(&self, cell: Point, by_maze: bool) -> Ruler<'_> {
        if by_maze { Ruler::Maze(self.walks_from(cell)) } else { Ruler::Manhattan(cell) }
    }
}

impl Defined for Pacman {
    fn definition() -> Definition<Self> {
        let summary = "Clear a maze of food among ghosts, under Berkeley's CS188 rules";
        let scoring = Scoring::solo(&["completed", "died", "capped"]);
        Definition::new("pacman", summary, scoring, setup::build)
            .setup(setup::params())
            .resolve(setup::resolve)
            .agents(agents::all())
            .with_drawing()
            .with_notation()
            .with_encoding()
            .with_terms()
            .deal_cycle(|game| game.maze.ghosts.is_empty().then_some(DealCycle::SINGLE))
            .forfeit(Self::forfeit)
    }
}

impl Pacman {
    fn forfeit(&self, state: &State, _loser: Side) -> Outcome {
        Outcome::solo(Ending::LOSS, state.status.score - rules::DEATH_COST, state.status.steps)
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
    fn is_legal(&self, state: &State, way: Direction) -> bool {
        state.pacman_moves(&self.maze).contains(way)
    }

    #[inline]
    fn random_move(&self, state: &State, rng: &mut Rng) -> Direction {
        state.pacman_moves(&self.maze).pick(rng)
    }

    #[inline]
    fn play(&self, state: &mut State, way: Direction, world: &mut Rng) {
        state.move_pacman(&self.maze, way, &mut ());
        for index in 0..state.ghosts.len() {
            if state.is_over() {
                return;
            }
            let way = self.ghost_agent.choose(
                &self.maze,
                state.ghosts[index],
                state.status.pacman,
                world,
            );
            state.move_ghost(&self.maze, index, way, &mut ());
        }

        self.cap(state);
    }

    fn outcome(&self, state: &State) -> Outcome {
        Outcome::solo(state.status.ending.unwrap_or(CAPPED), state.status.score, state.status.steps)
    }

    fn move_code(&self, way: Direction) -> u64 {
        way as u64
    }

    fn move_json(&self, way: Direction) -> Json {
        way.name().into()
    }

    #[inline]
    fn read_move(&self, _state: &State, json: &Json) -> Option<Direction> {
        read_view::direction(json)
    }

    fn view_json(&self, state: &State) -> Json {
        notation::view_json(&self.maze, state)
    }
}

impl Drawable for Pacman {
    const CONTROLS: Controls = Controls::Arrows;

    const LEGEND: Legend = picture::LEGEND;

    fn frame(&self, state: &State, _viewer: Option<Seat>) -> Frame {
        picture::frame(&self.maze, state)
    }

    fn place_of_move(&self, state: &State, _way: Direction) -> Option<usize> {
        picture::place(&self.maze, state)
    }

    fn read_gesture(&self, state: &State, gesture: Gesture) -> Result<Direction, InputError> {
        let way = notation::read_gesture(gesture)?;
        if self.is_legal(state, way) {
            Ok(way)
        } else {
            Err(format!("there is a wall to the {}", way.name()).into())
        }
    }
}

impl Notation for Pacman {
    const POSITION_KEYS: &[&str] = &["moves"];

    fn analyze(&self, position: &Position) -> Result<Analysis<State>, InputError> {
        if !view_setup::is_view(position) {
            return notation::analyze(&self.maze, position)
                .map_err(arena_core::model::InputError::from);
        }

        view_setup::check(self, position)?;
        let state = read_view::read(self, position)?;
        Ok(Analysis { answer: notation::answer(&self.maze, &state, 0), state: Ok(state) })
    }

    fn implied_setup(position: &Position) -> Vec<(&'static str, Value)> {
        view_setup::implied(position)
    }
}

impl Terms for Pacman {
    fn terms() -> Vec<Term<Self>> {
        terms::all()
    }

    #[inline]
    fn preview(&self, state: &State, way: Direction, after: &mut State) {
        after.clone_from(state);
        after.move_pacman(&self.maze, way, &mut ());
    }
}
