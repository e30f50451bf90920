//! What every game and agent is built from: the traits, parameters, records and randomness.

mod agent;
mod capabilities;
pub mod cpu;
mod definition;
mod error;
mod facts;
mod frame;
mod game;
mod listener;
mod marks;
pub mod maths;
pub mod move_codes;
mod outcome;
mod params;
pub mod position;
mod record;
mod report;
mod rng;
pub mod rules_failure;

pub use agent::agent_type::{AgentFactory, AgentInfo, AgentType, Preset};
pub use agent::boxed::BoxedAgent;
pub use agent::context::{Context, OwnedContext};
pub use agent::fault::{Fault, FaultKind};
pub use agent::preparation::Preparation;
pub use agent::training::{CheckpointStore, Statistic, Trained, TrainingSummary};
pub use agent::{Agent, STACK_BYTES, SoloGame};
pub use capabilities::drawable::Drawable;
pub use capabilities::encoding::{Element, Encoding, Layer, Spaces, spread_bits};
pub use capabilities::measures::{FinalFormula, FormulaCompiler};
pub use capabilities::notation::{Analysis, Notation};
pub use capabilities::terms::{
    Extent, Phrase, Scene, Term, TermClosure, TermFunction, TermInfo, Terms,
};
pub(crate) use capabilities::{encoding::EncodingTable, terms::term_values};
pub use definition::{DealCycle, Defined, Definition, Survey};
pub use error::Error;
pub use facts::{Contest, Facts, ScoreSum, Scoring};
pub use frame::{
    Arrow, Controls, Frame, Gesture, Icon, Image, Ink, KeyEntry, Legend, Picture, Pile, Shape, Tile,
};
pub(crate) use game::list_legal_moves;
pub use game::{Game, Seat};
pub use listener::Listener;
pub use marks::{MarkKind, MoveMark, MoveWords, Origin, Place, ShownMove};
pub use outcome::{Ending, Outcome, Side};
pub use params::declaration::{Kind, Param, Value};
pub use params::lookup::Lookup;
pub use params::submission::Submission;
pub use params::{Attachment, Params, Part, Problem, digest};
pub use position::{Json, Position, number_json, shortest_json};
pub use record::{Forfeit, Measures, Record, Team};
pub use report::{MAX_MEASURES, MEASURE_DENOMINATOR, MeasureError, Report, check_measure_name};
pub(crate) use report::{json_to_units, to_units};
pub(crate) use rng::Purpose;
pub use rng::{Rng, RngMark};

pub use crate::text::InputError;
