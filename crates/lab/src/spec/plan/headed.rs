//! The columns of a run that the user may give a heading.

use std::collections::BTreeSet;

use arena_core::model::Team;
use arena_core::text::names;

use super::{ColumnNames, Plan};
use crate::table::prefixed;

/// The columns that only tables for people have.
const READERS_COLUMNS: [&str; 6] =
    ["interval", "games", "figure", "published", "measured", "verdict"];

/// The names of the columns that any table of a run may have.
pub struct HeadedColumns {
    names: BTreeSet<String>,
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
        HeadedColumns { names, is_open: self.is_outside() }
    }
}

impl HeadedColumns {
    /// Whether `typed` is one of them. What looks like a misspelt column is no measure.
    pub fn contains(&self, typed: &str) -> bool {
        let is_mean = typed.strip_prefix("opponent_").unwrap_or(typed).starts_with("avg_");
        let is_misspelt = || self.names.iter().any(|name| names::is_misspelling(typed, name));
        names::find(typed, self.names()).is_some() || self.is_open && is_mean && !is_misspelt()
    }

    /// Those that are known, in the order of the alphabet.
    pub fn names(&self) -> Vec<&str> {
        self.names.iter().map(String::as_str).collect()
    }
}
