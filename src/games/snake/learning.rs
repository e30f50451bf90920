//! What `qlearning` sees of Snake.

use super::terms::can_reach;
use super::{Snake, Square, State};
use crate::learn::{Defaults, Key, Learnable};

/// Each simple feature is divided by this, as Pac-Man's are, so that one learning rate suits both.
const FEATURE_SCALE: f64 = 10.0;

impl Learnable for Snake {
    const DEFAULTS: Defaults = Defaults { features: "table", discount: 0.8, death_price: 1.0 };

    const SIMPLE: &[&str] = &["bias", "eats", "closer", "cut_off"];

    fn simple_features(
        &self,
        state: &State,
        moves: &[Square],
        after: &mut State,
        features: &mut Vec<f64>,
    ) {
        let food = state.food();
        for &to in moves {
            after.foresee(self, state, to);
            let is_closer = self.distance(to, food) < self.distance(state.head(), food);
            let is_cut_off = !can_reach(self, after, after.tail());
            let truths = [true, to == food, is_closer, is_cut_off];
            features.extend(truths.map(|truth| f64::from(truth) / FEATURE_SCALE));
        }
    }

    /// The state of the tutorials: which ways are open, the heading, and on which sides the food is.
    #[inline]
    fn table_key(&self, state: &State, key: &mut Key) {
        let heading = state.body().nth(1).map_or(0, |neck| 1 + self.way(neck, state.head()));
        let (head, food) = (self.coordinates(state.head()), self.coordinates(state.food()));
        key.push(self.open_directions(state).into(), 4);
        key.push(heading as u64, 4);
        for lies_there in [food.0 > head.0, food.0 < head.0, food.1 > head.1, food.1 < head.1] {
            key.push(lies_there.into(), 1);
        }
    }

    #[inline]
    fn table_column(&self, state: &State, to: Square) -> usize {
        self.way(state.head(), to)
    }

    fn table_scope(&self) -> String {
        "any board".to_owned()
    }
}

impl Snake {
    /// Right, left, down or up, as 0 to 3.
    #[inline]
    fn way(&self, from: Square, to: Square) -> usize {
        2 * usize::from(from.0.abs_diff(to.0) == 1) + usize::from(to < from)
    }
}
