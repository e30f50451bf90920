//! What `arena train` shows of a learned policy.

use arena_core::model::{Statistic, TrainingSummary};
use arena_core::text::words;

use super::{Features, Learner, QFunction};

impl Learner {
    /// The weights by name, or the size of a table.
    pub(super) fn summary(&self) -> TrainingSummary {
        let episodes = words::counted(self.episodes, "episode");
        let moves = words::counted(self.moves, "move");
        let title = format!("Learned from {episodes}, with {moves}");

        let mut columns = vec!["feature", "weight"];
        let mut rows = Vec::new();
        if let QFunction::Table(table) = &self.policy.values {
            columns = vec!["episodes", "moves", "positions"];
            let counts = [self.episodes, self.moves, table.positions() as u64];
            rows.push(counts.map(Statistic::Count).to_vec());
        } else if let Features::Formulas(_) = self.policy.features {
            columns.push("formula");
        }

        for (name, weight) in self.policy.weights() {
            let mut row = vec![Statistic::Label(name.to_owned()), Statistic::Weight(weight)];
            if let Some(formula) = self.policy.features.formula(name) {
                row.push(Statistic::Label(formula.to_string()));
            }
            rows.push(row);
        }
        TrainingSummary { title, columns, rows, notes: Vec::new() }
    }
}
