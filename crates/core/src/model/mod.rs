//! What every game and agent is built from: the traits, parameters, records and randomness.

mod agent;
mod agent_type;
pub mod cpu;
mod encoding;
mod error;
mod frame;
mod game;
pub mod maths;
pub mod move_codes;
mod outcome;
mod params;
pub mod play;
pub mod position;
mod rng;
mod term;

pub use agent::{Agent, Context, Fault, FaultKind, MAX_COUNTERS, OwnedContext, STACK_BYTES};
pub use agent_type::{AgentInfo, AgentType, Maker, Preparation, Preset};
pub use encoding::{Encoding, Layer, spread_bits};
pub use error::Error;
pub use frame::{
    Arrow, Controls, Frame, Gesture, Ink, KeyEntry, Legend, Picture, Pile, Shape, Tile,
};
pub use game::{Analysis, Contest, Facts, Game, Json, Position, Seat};
pub use outcome::{Ending, Forfeit, Outcome, Record, Side};
pub use params::declaration::{Kind, Param, Value};
pub use params::lookup::Lookup;
pub use params::{Attachment, Params, Part, Problem, digest};
pub use rng::{Rng, RngMark};
pub use term::{Measure, Scene, Term, TermInfo, number_json, terms_json};
