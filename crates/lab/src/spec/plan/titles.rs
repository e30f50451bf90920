//! Telling cells apart: their values in the label columns, and their titles in prose.

use arena_core::model::Value;

use super::{Cell, Plan, ShownKeys};
use crate::table::{self, Datum, Title};

impl Plan {
    /// The names of the columns of [`Plan::label_schema`].
    pub fn label_columns(&self) -> Vec<String> {
        self.label_schema().into_iter().map(|column| column.name).collect()
    }

    /// A cell's values in the [`Plan::label_columns`].
    pub fn labels(&self, cell: &Cell) -> Vec<Datum> {
        let mut labels: Vec<_> =
            cell.agents().map(|agent| Some(Value::from(&*agent.label))).collect();
        let ShownKeys { setup, agent, opponent } = &self.shown;
        labels.extend(setup.iter().map(|key| cell.setup.used(key).cloned()));
        for (keys, config) in [agent, opponent].into_iter().zip(cell.agents()) {
            labels.extend(keys.iter().map(|key| config.shown_value(key).cloned()));
        }
        labels
    }

    /// For each of the [`Plan::label_columns`], whether two cells have different values in it.
    pub fn varying(&self) -> Vec<bool> {
        table::varying(&self.label_schema(), &self.label_rows())
    }

    /// Each cell by its agents' labels, and the values that tell it from other cells with those
    /// labels: `alphabeta vs pattern, depth=4`.
    pub fn titles(&self) -> Vec<String> {
        table::titles(&self.label_schema(), &self.label_rows())
            .iter()
            .map(Title::to_string)
            .collect()
    }

    /// A cell by its agents' labels and all the parameters that the spec sets.
    pub fn full_title(&self, cell: &Cell) -> String {
        let columns = self.label_schema();
        Title::new(&columns, &self.labels(cell), &vec![true; columns.len()]).to_string()
    }

    fn label_rows(&self) -> Vec<Vec<Datum>> {
        self.cells.iter().map(|cell| self.labels(cell)).collect()
    }
}
