//! What every game and agent is built from: the traits, parameters, records and randomness.

mod agent;
mod agent_type;
mod encoding;
mod error;
mod frame;
mod game;
pub(crate) mod maths;
pub(crate) mod move_codes;
mod outcome;
mod params;
pub(crate) mod play;
mod rng;
mod term;
pub(crate) mod text;

pub use agent::{Agent, Context, Fault, FaultKind, MAX_COUNTERS, OwnedContext};
pub(crate) use agent_type::{AgentInfo, Maker};
pub use agent_type::{AgentType, Preparation};
pub(crate) use encoding::spread_bits;
pub use encoding::{Encoding, Layer};
pub use error::Error;
pub(crate) use frame::KeyEntry;
pub use frame::{Arrow, Controls, Frame, Gesture, Ink, Legend, Picture, Pile, Shape, Tile};
pub use game::{Analysis, Contest, Facts, Game, Json, Position, Seat};
pub use outcome::{Ending, Outcome, Side};
pub(crate) use outcome::{Forfeit, Record};
pub(crate) use params::declaration::Kind;
pub use params::declaration::{Param, Value};
pub use params::lookup::Lookup;
pub use params::{Attachment, Params, Problem};
pub(crate) use params::{Part, digest};
pub use rng::Rng;
pub(crate) use rng::RngMark;
pub(crate) use term::{Measure, TermInfo, number_json, terms_json};
pub use term::{Scene, Term};
