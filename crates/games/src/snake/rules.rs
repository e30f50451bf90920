//! Snake as a [`Game`].

use arena_core::model::{
    Analysis, Controls, Defined, Definition, Drawable, Frame, Game, Gesture, InputError, Json,
    Legend, Lookup, Notation, Outcome, Param, Params, Position, Problem, Rng, Scoring, Seat, Term,
    Terms, Value,
};
use arrayvec::ArrayVec;

use super::board::MAX_SIDE;
use super::endings::{DIED, ENDINGS};
use super::{Snake, Square, State, agents, frame, position, terms};

const MAX_HUNGRY_STEPS: usize = 1_000_000_000;

impl Defined for Snake {
    fn definition() -> Definition<Self> {
        let summary = "Eat until the snake fills the board, in as few steps as possible";
        Definition::new("snake", summary, Scoring::solo(&ENDINGS), Self::new)
            .setup(Self::setup_params())
            .resolve(Self::resolve)
            .agents(agents::all())
            .with_drawing()
            .with_notation()
            .with_encoding()
            .with_terms()
            .view_text(|game, state, _| position::write(game, state))
            .watch_for_loops(|game, state| state.hunger.watch_for_loops(game))
    }
}

impl Snake {
    fn setup_params() -> Vec<Param> {
        let side = |name, help| Param::int(name, 2..=MAX_SIDE as i64, help);
        let patience = "A snake starves after this many steps without food";
        vec![
            side("size", "The side of a square board").default(10),
            side("width", "The number of columns").computed_default("size"),
            side("height", "The number of rows").computed_default("size"),
            Param::int("max_hungry_steps", 1..=MAX_HUNGRY_STEPS as i64, patience)
                .computed_default("cells²"),
        ]
    }

    fn resolve(setup: &mut Params, lookup: &mut Lookup) -> Result<(), Problem> {
        if ["size", "width", "height"].iter().all(|key| setup.is_given(key)) {
            lookup.note("`size` has no effect, as `width` and `height` are both set");
        }
        if setup.is_given("width") && setup.is_given("height") {
            setup.mark_unused("size");
        }

        let size = setup.int("size");
        setup.set_default("width", size);
        setup.set_default("height", size);

        let area = setup.int("width").saturating_mul(setup.int("height"));
        setup.set_default("max_hungry_steps", area.saturating_pow(2));
        Ok(())
    }

    fn new(setup: &Params) -> Result<Self, Problem> {
        let read = |key: &str, least: usize, most: usize| match setup.get(key) {
            Some(&Value::Int(value)) if (least as i64..=most as i64).contains(&value) => {
                Ok(value as usize)
            }
            _ => Err(Problem::new(key, format!("`{key}` must be from {least} to {most}"))),
        };
        let width = read("width", 2, MAX_SIDE)?;
        let height = read("height", 2, MAX_SIDE)?;
        Ok(Self::with_sides(width, height, read("max_hungry_steps", 1, MAX_HUNGRY_STEPS)? as u32))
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
        state.serve_at_random(self, world);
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

    /// Two bits tell the four neighbours of any cell apart: each diagonal's number is one above or
    /// one below the head's.
    #[inline]
    fn move_code(&self, to: Square) -> u64 {
        let (x, y) = self.coordinates(to);
        ((x + y) & 2 | (x.wrapping_sub(y) & 2) >> 1) as u64
    }

    fn move_json(&self, to: Square) -> Json {
        position::cell_json(self, to)
    }

    #[inline]
    fn read_move(&self, _state: &State, json: &Json) -> Option<Square> {
        let (x, y) = arena_core::model::position::pair(json)?;
        self.cell(x.try_into().ok()?, y.try_into().ok()?)
    }

    fn view_json(&self, state: &State) -> Json {
        position::json(self, state)
    }
}

impl Drawable for Snake {
    const CONTROLS: Controls = Controls::Arrows;

    const LEGEND: Legend = frame::LEGEND;

    fn frame(&self, state: &State, _viewer: Option<Seat>) -> Frame {
        frame::draw(self, state)
    }

    fn place_of_move(&self, _state: &State, square: Square) -> Option<usize> {
        Some(frame::place(self, square))
    }

    fn read_gesture(&self, state: &State, gesture: Gesture) -> Result<Square, InputError> {
        frame::read_gesture(self, state, gesture).map_err(arena_core::model::InputError::from)
    }
}

impl Notation for Snake {
    fn analyze(&self, position: &Position) -> Result<Analysis<State>, InputError> {
        position::analyze(self, position).map_err(arena_core::model::InputError::from)
    }
}

impl Terms for Snake {
    fn terms() -> Vec<Term<Self>> {
        terms::all()
    }

    #[inline]
    fn preview(&self, state: &State, to: Square, after: &mut State) {
        after.foresee(self, state, to);
    }
}
