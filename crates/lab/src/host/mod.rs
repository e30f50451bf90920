//! Playing a cell inside the process that holds its Python agents: the *host*.
//!
//! A message for each move would cost more than most moves do. So the runner only asks for games,
//! and the host plays them with its own copy of the rules and of any built-in agent. It notes each
//! call of an agent and each move in shared memory, which costs next to nothing and outlives a
//! crash. From those notes the runner times the calls, and knows whom to blame and in what position.
//!
//! [`inside`] is what the Python package drives in the host, and [`HostedPlayers`] the runner's end.

mod connection;
pub mod inside;
mod job;
mod lanes;
mod messages;
mod players;
mod ring;

pub(crate) use connection::IdleHost;
pub(crate) use job::can_be_hosted;
pub use messages::{Pace, Stage, block_of};
pub(crate) use players::HostedPlayers;
