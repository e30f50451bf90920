//! The columns that say what a cell is.

use arena_core::model::Team;

use super::{Cell, Plan};
use crate::table::{Column, team_noun};

impl Plan {
    /// The agent, and in a match the opponent.
    pub fn teams(&self) -> impl Iterator<Item = Team> + use<> {
        Team::BOTH.into_iter().take(if self.scoring.is_match() { 2 } else { 1 })
    }

    /// The names of the agent and of any opponent, then the parameters of the set-up, of the agent
    /// and of the opponent. [`Plan::labels`] has a cell's values in them.
    pub fn label_schema(&self) -> Vec<Column> {
        let shown = &self.shown;
        let mut columns: Vec<_> = self.teams().map(Column::name_of).collect();
        columns.extend(shown.setup.iter().map(Column::label));
        columns.extend(shown.agent.iter().map(|key| self.agent_column(key)));
        columns.extend(shown.opponent.iter().map(|key| Column::label(key).of_team(Team::Opponent)));
        columns
    }

    /// Whether a column holds one of the agents' `labels`.
    pub fn is_user_label(&self, column: &Column) -> bool {
        let mut agents = self.cells.iter().flat_map(Cell::agents);
        column.team.is_some() && agents.any(|agent| agent.labels.contains_key(column.key()))
    }

    /// The column of one of the agent's parameters. It takes a prefix if the set-up has that key too.
    pub fn agent_column(&self, key: &str) -> Column {
        let is_taken = self.shown.setup.iter().any(|other| other == key);
        let name =
            if is_taken { format!("{}_{key}", team_noun(Team::Agent)) } else { key.to_owned() };
        Column::label(name).of_team(Team::Agent)
    }
}
