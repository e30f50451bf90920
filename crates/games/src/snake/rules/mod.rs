//! The rules: the board, a game in play, and how it ends.

mod board;
mod body;
pub(super) mod endings;
mod hunger;
pub(super) mod square_set;
mod state;

pub(super) use self::board::MAX_SIDE;
pub use self::board::{Snake, Square};
pub use self::state::State;
