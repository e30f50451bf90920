//! Former names, until their last callers have moved.

use super::Cell;
pub use super::{
    AgentConfig as Entrant, PlanOptions as Options, Repetition as Cycle,
    ScoreMultiplier as RoleShares, SpecFile as Source,
};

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
