//! What every game and agent is built from: the traits, parameters, records and randomness.

mod agent;
mod agent_type;
pub(crate) mod cpu;
mod encoding;
mod error;
mod frame;
mod game;
#[doc(hidden)]
pub mod maths;
#[doc(hidden)]
pub mod move_codes;
mod order;
mod outcome;
mod params;
#[doc(hidden)]
pub mod play;
mod rng;
mod term;
#[doc(hidden)]
pub mod text;

pub use agent::{Agent, Context, Fault, FaultKind, MAX_COUNTERS, OwnedContext, STACK_BYTES};
#[doc(hidden)]
pub use agent_type::{AgentInfo, Maker};
pub use agent_type::{AgentType, Preparation};
#[doc(hidden)]
pub use encoding::spread_bits;
pub use encoding::{Encoding, Layer};
pub use error::Error;
#[doc(hidden)]
pub use frame::KeyEntry;
pub use frame::{Arrow, Controls, Frame, Gesture, Ink, Legend, Picture, Pile, Shape, Tile};
pub use game::{Analysis, Contest, Facts, Game, Json, Position, Seat};
#[doc(hidden)]
pub use order::Order;
pub use outcome::{Ending, Outcome, Side};
#[doc(hidden)]
pub use outcome::{Forfeit, Record};
#[doc(hidden)]
pub use params::declaration::Kind;
pub use params::declaration::{Param, Value};
pub use params::lookup::Lookup;
pub use params::{Attachment, Params, Problem};
#[doc(hidden)]
pub use params::{Part, digest};
pub use rng::Rng;
#[doc(hidden)]
pub use rng::RngMark;
#[doc(hidden)]
pub use term::{Measure, TermInfo, number_json, terms_json};
pub use term::{Scene, Term};
