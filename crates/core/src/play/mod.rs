//! The loops that play games. They are compiled for each game, so no move costs a dynamic call
//! into the rules.

mod conditions;
mod cost;
mod environment;
mod measurer;
mod players;
mod rules;
mod seating;

pub use conditions::{Conditions, TrainingPhase};
pub use cost::Cost;
pub(crate) use environment::EnvironmentGroup;
pub use environment::{Arrays, Autoreset, Progress, ReplacedGame, Schedule, Step, StepRequest};
pub(crate) use measurer::{MeasureFn, Measurer};
pub(crate) use players::TypedPlayers;
pub use players::{AnyPlayers, Halt, SeatFault};
pub(crate) use rules::TypedRules;
pub use seating::{Lineup, Seating};
