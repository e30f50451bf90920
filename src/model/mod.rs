//! What every game and agent is built from: the traits, parameters, records and randomness.

mod agent;
mod agent_type;
mod error;
mod frame;
mod game;
pub(crate) mod input;
mod lookup;
pub(crate) mod maths;
pub(crate) mod names;
mod outcome;
mod param;
mod params;
pub(crate) mod play;
pub(crate) mod position;
mod rng;
pub(crate) mod words;

pub use agent::{Agent, Context, Fault, FaultKind, MAX_COUNTERS};
pub(crate) use agent_type::{AgentInfo, Maker};
pub use agent_type::{AgentType, Preparation};
pub use error::Error;
pub use frame::{Arrow, Controls, Frame, Gesture, Ink, Picture, Shape, Tile};
pub use game::{Analysis, Contest, Facts, Game, Json, Position, Seat};
pub use lookup::Lookup;
pub use outcome::{Ending, Outcome, Side};
pub(crate) use outcome::{Forfeit, Record};
pub(crate) use param::Kind;
pub use param::{Param, Value};
pub(crate) use params::digest;
pub use params::{Attachment, Params, Problem};
pub use rng::Rng;
