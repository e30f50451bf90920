//! What `qlearning` sees of tic-tac-toe.

use arena_agents::learn::general::{GeneralLearnable, SimpleFeatures};
use arena_agents::learn::{Defaults, StateKey};

use super::{Board, TicTacToe};

pub(super) const DEFAULTS: Defaults =
    Defaults { features: "simple", discount: 0.9, exploration: 0.3, death_price: None };

const SIMPLE: &[(&str, &str)] = &[
    ("bias", "1"),
    ("wins", "won"),
    ("allows_win", "not won and their_threats"),
    ("fork", "not won and not their_threats and my_threats > 1"),
    ("threat", "not won and not their_threats and my_threats == 1"),
    ("centre", "not won and not their_threats and my_centre"),
    ("corners", "if(won or their_threats, 0, my_corners / 2)"),
];

impl GeneralLearnable for TicTacToe {
    fn name(&self) -> String {
        "tictactoe".to_owned()
    }

    fn simple_features(&self) -> SimpleFeatures<Self> {
        SimpleFeatures::in_tenths(SIMPLE)
    }

    fn table_key(&self, board: &Board, key: &mut StateKey) {
        for seat in 0..2 {
            key.push(board.marks(seat).bits().into(), 9);
        }
    }

    fn table_scope(&self) -> String {
        "the 3x3 board".to_owned()
    }
}
