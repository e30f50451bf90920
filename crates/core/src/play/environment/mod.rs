//! The loop of environments, in which a caller makes the moves of one side by their numbers.

mod group;
mod opponent;
mod progress;
mod single;
mod step;
mod table;

pub(crate) use group::EnvironmentGroup;
pub use progress::{Progress, Schedule};
pub use step::{Arrays, Autoreset, ReplacedGame, Step, StepRequest};
