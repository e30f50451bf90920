//! The board, and what wins on it.

mod board;
pub(super) mod playout;
mod point;
pub(super) mod renju;
mod stones;

pub use board::{Board, Rule};
pub(super) use board::{Sequence, Status};
pub(super) use point::{Direction, INDICES, LINES, MAX_POINTS, places_within, set_bits};
pub use point::{MAX_SIZE, MIN_SIZE, Point};
pub use stones::Colour;
pub(super) use stones::{Line, Stones};
