//! Snake as arrays. The actions are right, left, down and up.

use arena_core::model::{Encoding, Ending, Game, InputError, Layer, Position, Rng, Seat};

use super::endings::{LOOPED, STARVED};
use super::{Snake, Square, State, position};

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
        let place = |cell| {
            let (x, y) = self.coordinates(cell);
            y * self.width() + x
        };

        observation[place(state.head())] = 1;
        observation[2 * area + place(state.food())] = u8::from(state.length() < area);
        for (from_tail, cell) in state.body().rev().enumerate() {
            observation[area + place(cell)] = 1;
            observation[3 * area + place(cell)] = u8::try_from(from_tail + 1).unwrap_or(u8::MAX);
        }
    }

    fn action_count(&self) -> usize {
        4
    }

    #[inline]
    fn action(&self, state: &State, to: Square) -> usize {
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
        let count = |key: &str| match view.get(key) {
            None => Ok(0),
            Some(json) => (json.as_u64().and_then(|count| u32::try_from(count).ok()))
                .filter(|&count| count < u32::MAX)
                .ok_or_else(|| format!("`{key}` must be a whole number of moves")),
        };

        let mut state = position::analyze(self, view)?.state?;
        state.resume(self, count("steps")?, count("hungry_steps")?);
        Ok(state)
    }

    fn beyond_view(&self, state: &State) -> Position {
        let hungry_steps = state.steps() - state.hunger.last_meal(self);
        let counts = [("steps", state.steps()), ("hungry_steps", hungry_steps)];
        counts.into_iter().map(|(key, count)| (key.to_owned(), count.into())).collect()
    }

    fn identify(&self, state: &State, bytes: &mut Vec<u8>) {
        bytes.push(state.ending.is_some().into());
        bytes.extend(state.body().chain([state.food()]).flat_map(|cell| cell.0.to_le_bytes()));
    }

    fn chances(&self, state: &State, to: Square) -> Option<Vec<(f64, State)>> {
        let mut next = state.clone();
        self.play(&mut next, to, &mut Rng::from_seed(0));
        let free = self.area() - next.length();
        if to != state.food() || free == 0 {
            return Some(vec![(1.0, next)]);
        }

        let cells = (0..self.width()).flat_map(|x| (0..self.height()).map(move |y| self.at(x, y)));
        let served = cells.filter(|&cell| next.is_open(cell) && cell != next.tail()).map(|food| {
            let mut served = next.clone();
            served.serve(food);
            (1.0 / free as f64, served)
        });
        Some(served.collect())
    }
}
