//! From a TOML spec to a [`Plan`]: a checked list of cells, ready to play.
//!
//! Each folder uses only those above it in this list:
//!
//! - `plan`: the result, which is saved with a run.
//! - `syntax`: TOML and flags as values that know where they were written.
//! - `grid`: the set-ups and agents, with their keys checked and their sweeps listed.
//! - `sections`: `[measures]`, `[stop]`, `[[marks]]`, `[[published]]` and `[headings]`.
//! - `planner`: reads the files that a spec names, and makes a cell of each combination.
//! - `tune`: `[tune]`, and the plans of its candidates.

mod grid;
mod plan;
mod planner;
mod schema;
mod sections;
mod syntax;
mod tune;

pub use arena_core::model::Scoring;
pub(crate) use grid::DEFAULT_SEED;
pub use plan::{
    AgentConfig, Cell, CellChoice, DeclaredMeasure, FORFEIT_KINDS, Figure, FigureSource,
    ForfeitKind, GradingRule, HeadedColumns, Measure, MeasurePlace, MoveCost, Plan, Prominence,
    Published, Repetition, ReportedNames, ScoreMultiplier, ShownKeys, Sprt, Stop,
};
pub(crate) use plan::{Chosen, ColumnNames, SAMPLE_SIZE, params_identity};
pub(crate) use planner::training_settings;
pub use planner::{AdHocCell, SpecOptions, plan_all, replan, resolve_agent};
pub use schema::schema;
pub use syntax::{Override, SpecFile};
pub use tune::{Dealer, Draw, RangeEnd, TunedKey, Tuning};
