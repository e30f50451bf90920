//! The columns that the user may give a heading. They are known before any game is played.

use std::collections::BTreeSet;

use arena_core::model::Team;
use arena_core::text::names;

use super::{ColumnNames, Plan};
use crate::table::{Column, prefixed};

/// The columns that only tables for people have.
const READERS_COLUMNS: [&str; 6] =
    ["interval", "games", "figure", "published", "measured", "verdict"];

/// The names of the columns that some tables may have.
pub struct HeadedColumns {
    names: Vec<String>,
    /// Whether agents may report measures, whose names only the games tell.
    is_open: bool,
}

impl Plan {
    /// A parameter counts even if it has no column now, as `--set` or `[tune]` may give it one.
    pub fn headed_columns(&self) -> HeadedColumns {
        let mut names: BTreeSet<_> = ColumnNames::of(self).into_names().collect();
        names.extend(READERS_COLUMNS.map(str::to_owned));
        for cell in &self.cells {
            names.extend(cell.setup.values.keys().cloned());
            for (agent, team) in cell.agents().zip(Team::BOTH) {
                names.extend(agent.params.values.keys().map(|key| prefixed(team, key)));
            }
        }
        HeadedColumns { names: names.into_iter().collect(), is_open: self.is_outside() }
    }
}

impl HeadedColumns {
    /// Just these columns.
    pub fn of<'a>(columns: impl IntoIterator<Item = &'a Column>) -> Self {
        Self { names: Vec::new(), is_open: false }.with(columns)
    }

    /// With more columns.
    pub fn with<'a>(mut self, columns: impl IntoIterator<Item = &'a Column>) -> Self {
        self.names.extend(columns.into_iter().map(|column| column.name.clone()));
        self
    }

    /// Whether `typed` is one of them. What looks like a misspelt column is no measure.
    pub fn contains(&self, typed: &str) -> bool {
        let is_mean = typed.strip_prefix("opponent_").unwrap_or(typed).starts_with("avg_");
        let is_misspelt = || self.names.iter().any(|name| names::is_misspelling(typed, name));
        names::find(typed, self.names()).is_some() || self.is_open && is_mean && !is_misspelt()
    }

    /// Those that are known.
    pub fn names(&self) -> Vec<&str> {
        self.names.iter().map(String::as_str).collect()
    }
}
