//! Telling cells apart: their values in the label columns, and their titles in prose.

use std::collections::HashMap;

use arena_core::model::Value;
use itertools::{Itertools, izip};

use super::{Cell, Plan, ShownKeys};

impl Plan {
    /// The names of the columns of [`Plan::label_schema`].
    pub fn label_columns(&self) -> Vec<String> {
        self.label_schema().into_iter().map(|column| column.name).collect()
    }

    /// A cell's values in the [`Plan::label_columns`].
    pub fn labels(&self, cell: &Cell) -> Vec<Option<Value>> {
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
        self.varying_among(self.label_columns().len(), &self.cells)
    }

    /// Each cell by its agents' labels, and the values that tell it from other cells with those
    /// labels: `alphabeta vs pattern, depth=4`.
    pub fn titles(&self) -> Vec<String> {
        let columns = self.label_columns();
        let groups = self.cells.iter().into_group_map_by(|cell| cell.names());
        let varying: HashMap<_, _> = groups
            .into_iter()
            .map(|(names, cells)| (names, self.varying_among(columns.len(), cells)))
            .collect();
        self.cells.iter().map(|cell| self.title(cell, &columns, &varying[&cell.names()])).collect()
    }

    /// A cell by its agents' labels and all the parameters that the spec sets.
    pub fn full_title(&self, cell: &Cell) -> String {
        let columns = self.label_columns();
        self.title(cell, &columns, &vec![true; columns.len()])
    }

    fn varying_among<'a>(
        &self,
        columns: usize,
        cells: impl IntoIterator<Item = &'a Cell>,
    ) -> Vec<bool> {
        let mut first_values = vec![None; columns];
        let mut varying = vec![false; columns];
        for cell in cells {
            for (column, value) in self.labels(cell).into_iter().enumerate() {
                if first_values[column].is_none() {
                    first_values[column] = value;
                } else if value.is_some() && value != first_values[column] {
                    varying[column] = true;
                }
            }
        }
        varying
    }

    fn title(&self, cell: &Cell, columns: &[String], included: &[bool]) -> String {
        let names = cell.names();
        let mut title = names.join(" vs ");
        for (column, value, &is_included) in
            izip!(columns, self.labels(cell), included).skip(names.len())
        {
            if is_included && let Some(value) = value {
                title += &format!(", {column}={value}");
            }
        }
        title
    }
}
