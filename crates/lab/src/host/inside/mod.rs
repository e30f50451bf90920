//! The host's end, which the Python package drives. It plays the rules and the built-in agents, and
//! notes all that happens.

mod cell;
mod game;

pub use cell::HostedCell;
pub use game::{GuestSeat, HostedGame};
