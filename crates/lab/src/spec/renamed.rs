//! Former names, until their last callers have moved.

pub use super::{
    AdHocCell as Single, AgentConfig as Entrant, GradingRule as Mark, PlanOptions as Options,
    Repetition as Cycle, ScoreMultiplier as RoleShares, SpecFile as Source, TUNED_LABEL as TUNED,
    replan as renew, resolve_agent as lone_agent,
};
use super::{Cell, Figure, Scoring};

/// Replaced by [`Figure::measured`].
pub fn figure_names(scoring: &Scoring) -> Vec<String> {
    Figure::measured(scoring).into_iter().map(|figure| figure.column.name).collect()
}

impl Cell {
    /// Renamed to [`Cell::agents`].
    pub fn entrants(&self) -> impl Iterator<Item = &Entrant> {
        self.agents()
    }

    /// Renamed to [`Cell::repetition`].
    pub fn cycle(&self) -> Option<Cycle> {
        self.repetition()
    }

    /// Renamed to [`Cell::score_multiplier`].
    pub fn role_shares(&self) -> RoleShares {
        self.score_multiplier()
    }
}
