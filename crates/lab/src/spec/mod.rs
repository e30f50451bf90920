//! From a TOML spec to a checked plan: a list of cells, ready to play.
//!
//! The steps are `node` (syntax), `checked` (keys, types and sweeps) and `planner` (files, computed
//! values and the grid of cells).

mod checked;
mod dealing;
mod error;
mod figures;
mod labels;
mod marks;
mod node;
mod overrides;
mod plan;
mod planner;
mod published;
mod renew;
mod schema;
mod single;
mod stop;
mod tune;

pub use arena_core::model::Scoring;
pub use dealing::{Cycle, RoleShares};
pub use figures::{Figure, FigureSource, Measure, MoveCost, Prominence};
pub use marks::Mark;
pub use overrides::Override;
pub use plan::{Cell, Entrant, Plan, figure_names};
pub use planner::{Options, Source, plan_all};
pub use published::Published;
pub use renew::renew;
pub use schema::schema;
pub use single::{Single, lone_agent};
pub use stop::{Sprt, Stop};
pub use tune::{TUNED, TunedKey, Tuning};

/// The largest spec file.
const MAX_SPEC_BYTES: u64 = 1 << 20;
/// The most cells in one spec.
const MAX_CELLS: usize = 10_000;
/// The most games in one cell.
const MAX_RUNS: i64 = 1_000_000_000;

pub use self::{
    Cycle as Repetition, Entrant as AgentConfig, Mark as GradingRule, Options as PlanOptions,
    RoleShares as ScoreMultiplier, Single as AdHocCell, Source as SpecFile, TUNED as TUNED_LABEL,
    lone_agent as resolve_agent, renew::renew as replan,
};

impl Cell {
    /// The agent, then the opponent if there is one.
    pub fn agents(&self) -> impl Iterator<Item = &Entrant> {
        self.entrants()
    }

    /// How its deals repeat.
    pub fn repetition(&self) -> Option<Cycle> {
        self.cycle()
    }

    /// How a seat's score becomes its role's.
    pub fn score_multiplier(&self) -> RoleShares {
        self.role_shares()
    }
}
