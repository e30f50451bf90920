//! What `qlearning` sees of Snake.

use arena_agents::learn::{Defaults, Learnable, PerMove, StateKey, columns};

use super::terms::can_reach;
use super::{Snake, Square, State};

/// The simple features are as small as Pac-Man's, so that one learning rate suits both.
const UNIT: f64 = 0.1;

impl Learnable for Snake {
    const NAME: &str = "snake";

    const DEFAULTS: Defaults =
        Defaults { features: "table", discount: 0.8, exploration: 0.05, death_price: Some(1.0) };

    const SIMPLE: &[&str] = &["bias", "eats", "closer", "cut_off"];

    #[inline]
    fn legal_columns(&self, state: &State) -> u8 {
        self.open_directions(state)
    }

    #[inline]
    fn move_in(&self, state: &State, column: usize) -> Square {
        self.around(state.head())[column]
    }

    fn simple_features(&self, state: &State, after: &mut State, rows: &mut [PerMove]) {
        let food = state.food();
        for column in columns(self.legal_columns(state)) {
            let to = self.move_in(state, column);
            after.preview(self, state, to);
            let is_closer = self.distance(to, food) < self.distance(state.head(), food);
            let is_cut_off = !can_reach(self, after, after.tail());
            for (row, holds) in rows.iter_mut().zip([true, to == food, is_closer, is_cut_off]) {
                row[column] = UNIT * f64::from(holds);
            }
        }
    }

    /// The state of the tutorials: which moves are open, the heading, and on which sides the food
    /// is.
    #[inline]
    fn table_key(&self, state: &State, key: &mut StateKey) {
        let neck = state.body().nth(1);
        let direction = neck.and_then(|neck| self.direction(neck, state.head()));
        let heading = direction.map_or(0, |direction| direction + 1);
        let head = self.coordinates(state.head());
        let food = self.coordinates(state.food());
        key.push(self.open_directions(state).into(), 4);
        key.push(heading as u64, 4);
        for lies_there in [food.0 > head.0, food.0 < head.0, food.1 > head.1, food.1 < head.1] {
            key.push(lies_there.into(), 1);
        }
    }

    fn table_scope(&self) -> String {
        "any board".to_owned()
    }
}
