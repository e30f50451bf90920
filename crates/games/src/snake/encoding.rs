//! Snake as arrays. The actions are right, left, down and up.

use arena_core::model::{Encoding, Ending, Game, Layer, Position, Rng, Seat};
use arena_core::text::InputError;

use super::rules::endings::{LOOPED, STARVED};
use super::{Snake, Square, State, notation};
use crate::view::check_keys;

/// The layers of an observation.
const HEAD: usize = 0;
const BODY: usize = 1;
const FOOD: usize = 2;
const MOVES_TO_LEAVE: usize = 3;

/// The keys of a view, and those of [`Encoding::beyond_view`].
const KEYS: [&str; 6] = ["width", "height", "body", "food", "steps", "hungry_steps"];

impl Encoding for Snake {
    const CUT_SHORT: &'static [Ending] = &[LOOPED, STARVED];

    fn layers(&self) -> Vec<Layer> {
        let longest = u8::try_from(self.area()).unwrap_or(u8::MAX);
        let layers = [("head", 1), ("body", 1), ("food", 1), ("moves_to_leave", longest)];
        layers.map(|(name, highest)| Layer::new(name, highest)).into()
    }

    fn layer_shape(&self) -> Vec<usize> {
        vec![self.height(), self.width()]
    }

    #[inline]
    fn observe(&self, state: &State, _seat: Seat, observation: &mut [u8]) {
        let area = self.area();
        observation[HEAD * area + self.row_major_index(state.head())] = 1;
        observation[FOOD * area + self.row_major_index(state.food())] =
            u8::from(state.length() < area);
        for (from_tail, square) in state.body().rev().enumerate() {
            let index = self.row_major_index(square);
            observation[BODY * area + index] = 1;
            observation[MOVES_TO_LEAVE * area + index] =
                u8::try_from(from_tail + 1).unwrap_or(u8::MAX);
        }
    }

    fn action_count(&self) -> usize {
        4
    }

    #[inline]
    fn action(&self, state: &State, to: Square) -> usize {
        // The move is hard to predict, so this does not branch on it.
        let around = self.around(state.head());
        (1..4).map(|action| action * usize::from(around[action] == to)).sum()
    }

    #[inline]
    fn action_move(&self, state: &State, action: usize) -> Square {
        self.around(state.head())[action]
    }

    #[inline]
    fn mask(&self, state: &State, mask: &mut [u8]) {
        mask.copy_from_slice(&self.around(state.head()).map(|to| u8::from(state.is_open(to))));
    }

    fn read_view(&self, view: &Position) -> Result<State, InputError> {
        check_keys(view, &KEYS)?;
        for (key, side) in [("width", self.width()), ("height", self.height())] {
            if view.get(key).is_some_and(|json| json.as_f64() != Some(side as f64)) {
                return Err(format!("`{key}` must be the game's, which is {side}").into());
            }
        }

        let mut state = notation::read(self, view)?;
        state.resume(self, read_count(view, "steps")?, read_count(view, "hungry_steps")?);
        Ok(state)
    }

    fn beyond_view(&self, state: &State) -> Position {
        Position::from_iter([
            ("steps".to_owned(), state.steps().into()),
            ("hungry_steps".to_owned(), state.hungry_steps(self).into()),
        ])
    }

    fn identify(&self, state: &State, bytes: &mut Vec<u8>) {
        bytes.push(state.ending.is_some().into());
        bytes.extend(state.body().chain([state.food()]).flat_map(|square| square.0.to_le_bytes()));
    }

    fn chances(&self, state: &State, to: Square) -> Option<Vec<(f64, State)>> {
        let mut next = state.clone();
        self.play(&mut next, to, &mut Rng::from_seed(0));
        let free = self.area() - next.length();
        if to != state.food() || free == 0 {
            return Some(vec![(1.0, next)]);
        }

        let mut chances = Vec::with_capacity(free);
        for food in self.free_squares(&next) {
            let mut outcome = next.clone();
            outcome.place_food(food);
            chances.push((1.0 / free as f64, outcome));
        }
        Some(chances)
    }
}

/// A number of moves, which is 0 if it is missing.
fn read_count(view: &Position, key: &str) -> Result<u32, InputError> {
    let Some(json) = view.get(key) else { return Ok(0) };
    match json.as_u64() {
        Some(count) if count < u64::from(u32::MAX) => Ok(count as u32),
        _ => Err(format!("`{key}` must be a whole number of moves").into()),
    }
}
