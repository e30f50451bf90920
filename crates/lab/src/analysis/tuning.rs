//! What `arena tune` has to show: how its search went, and whether the winner beats the start.

use arena_core::model::Error;

use super::compare::{self, Selection};
use super::{RowOptions, arrange};
use crate::stats::{Estimate, FigureKind};
use crate::store::Results;

/// How a search went. Its figures are no result.
pub struct SearchRecord {
    /// The column that was tuned for.
    pub figure: String,
    /// 1 if more of it is better, and -1 if less is.
    pub direction: f64,
    pub games: u64,
    /// For each heat: the games played by the end of its round, and its candidates' mean figure.
    pub course: Vec<(u64, f64)>,
    /// For each tuned key, how much worse the figure is estimated to be at its worst values.
    pub stakes: Vec<(String, f64)>,
}

/// How much better the winner is than the start, on fresh games.
pub struct Gain {
    pub kind: FigureKind,
    pub estimate: Estimate,
}

impl SearchRecord {
    /// The columns that tell the start from the winner.
    pub fn label_columns(&self, results: &Results) -> Vec<String> {
        let shown = &results.plan.shown;
        let column = |(key, _): &(String, f64)| {
            if shown.setup.contains(key) { format!("agent_{key}") } else { key.clone() }
        };

        std::iter::once("agent".to_owned()).chain(self.stakes.iter().map(column)).collect()
    }

    /// The options that give the start one row, and the winner another.
    pub fn rows(&self, results: &Results) -> RowOptions {
        let by = if results.cells.len() > 2 { self.label_columns(results) } else { Vec::new() };
        RowOptions { by, ..RowOptions::default() }
    }

    /// Pairs the games of the start and of the winner by their deals.
    pub fn gain(&self, results: &Results) -> Result<Gain, Error> {
        let summaries = arrange::summaries(std::slice::from_ref(results), &self.rows(results))?;
        let pairs = Selection { cells: Vec::new(), baseline: Some(1) }.pairs(&summaries)?;
        let finding = compare::findings(&pairs, std::slice::from_ref(&self.figure))?.remove(0);

        // Adding zero turns -0 into 0.
        let turned = finding.difference.estimate.map(|gap| Some(gap * self.direction + 0.0));
        let estimate = if self.direction > 0.0 {
            turned
        } else {
            Estimate { lo: turned.hi, hi: turned.lo, ..turned }
        };
        Ok(Gain { kind: finding.kind, estimate })
    }
}

impl Gain {
    /// Whether the whole interval lies above 0.
    pub fn is_clear(&self) -> bool {
        self.estimate.lo.is_some_and(|lo| lo > 0.0)
    }

    pub fn verdict(&self) -> &'static str {
        if self.is_clear() { "gain" } else { "no gain" }
    }
}
