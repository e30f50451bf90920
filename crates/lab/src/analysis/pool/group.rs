//! The cells behind one row.

use arena_core::model::Team;

use crate::runner::{Failure, Status};
use crate::spec::{AgentConfig, Cell, Repetition};
use crate::stats::Tally;
use crate::store::Results;
use crate::table::Datum;

/// A cell's part in a row.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// The cell's number.
    pub cell: usize,
    /// In a round robin an agent is also the opponent of others, and those games count too.
    pub as_opponent: bool,
}

impl Member {
    /// A cell as its agent sees it.
    pub fn of_agent(cell: usize) -> Self {
        Self { cell, as_opponent: false }
    }

    /// The team in the cell that is `team` in the row, and the other way round.
    pub fn map_team(self, team: Team) -> Team {
        if self.as_opponent { team.other() } else { team }
    }

    pub(crate) fn cell(self, results: &Results) -> &Cell {
        &results.plan.cells[self.cell]
    }

    /// The agent of one of the row's teams.
    pub(crate) fn agent(self, results: &Results, team: Team) -> Option<&AgentConfig> {
        self.cell(results).agent_of(self.map_team(team))
    }

    pub(crate) fn tally(self, results: &Results) -> &Tally {
        &results.cells[self.cell].tally
    }

    pub(crate) fn games(self, results: &Results) -> u64 {
        self.tally(results).games
    }

    /// How its games come round again, if they do.
    pub(crate) fn cycle(self, results: &Results) -> Option<&Repetition> {
        self.tally(results).repeats.cycle()
    }

    /// Where the records of the cell keep a counter of one of the row's teams.
    pub(crate) fn counter_index(self, results: &Results, team: Team, name: &str) -> Option<usize> {
        let agent = self.agent(results, team)?;
        agent.counters.iter().position(|own| own == name)
    }

    /// The cell's failure, if it is the fault of one of the row's teams.
    pub(crate) fn failure_of(self, results: &Results, team: Team) -> Option<&Failure> {
        results.cells[self.cell].failure().filter(|failure| failure.blames(self.map_team(team)))
    }

    /// Whether the cell failed through an opponent that is not the row's agent itself.
    pub(crate) fn is_excused(self, results: &Results) -> bool {
        let cell = self.cell(results);
        self.failure_of(results, Team::Opponent).is_some()
            && cell.opponent.as_ref() != Some(&cell.agent)
    }
}

/// The cells behind a row.
#[derive(Clone, Debug, Default)]
pub struct Group {
    /// All of them.
    pub members: Vec<Member>,
    /// The members again, split by each sampled column in which they differ.
    pub splits: Vec<Split>,
}

/// Members by their value in one column.
#[derive(Clone, Debug)]
pub struct Split {
    /// The column's name.
    pub column: String,
    /// One for each value.
    pub parts: Vec<Part>,
}

/// The members that have one value.
#[derive(Clone, Debug)]
pub struct Part {
    /// The value.
    pub value: Datum,
    /// Those that have it.
    pub members: Vec<Member>,
}

impl Group {
    /// The group of a row that is not pooled.
    pub fn of_cell(cell: usize) -> Self {
        Self { members: vec![Member::of_agent(cell)], splits: Vec::new() }
    }

    /// The numbers of its cells.
    pub fn cells(&self) -> impl Iterator<Item = usize> {
        self.members.iter().map(|member| member.cell)
    }

    /// The worst of its cells, except those that failed through the other side.
    pub fn status(&self, results: &Results) -> Status {
        let counted = self.members.iter().filter(|member| !member.is_excused(results));
        counted.map(|member| results.cells[member.cell].status()).max().unwrap_or(Status::Failed)
    }

    /// Whether no game of any of its cells drew on chance.
    pub(crate) fn is_exact(&self, results: &Results) -> bool {
        self.members.iter().all(|member| member.tally(results).is_exact())
    }

    pub(crate) fn split(&self, column: &str) -> Option<&Split> {
        self.splits.iter().find(|split| split.column == column)
    }
}
