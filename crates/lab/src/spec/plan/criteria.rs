//! What a plan's figures are held against: stopping rules, marks and published values.

use serde::{Deserialize, Serialize};

/// A rule for ending a cell early.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stop {
    /// Once the 95% interval of a figure is narrow enough.
    Width {
        /// The name of the figure.
        figure: String,
        /// The widest interval, from end to end.
        width: f64,
    },
    /// Once a sequential test has decided.
    Sprt(Sprt),
}

/// A sequential probability ratio test of two hypotheses about the agent's lead in Elo.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    /// The lead under the null hypothesis.
    pub elo0: f64,
    /// The lead under the alternative.
    pub elo1: f64,
    /// The chance of wrongly accepting `elo1`.
    pub alpha: f64,
    /// The chance of wrongly accepting `elo0`.
    pub beta: f64,
}

/// One `[[marks]]` table: the points for one figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GradingRule {
    /// A column of the summary.
    pub figure: String,
    /// Whether the thresholds are upper bounds.
    pub at_most: bool,
    /// Each is worth a point.
    pub thresholds: Vec<f64>,
    /// Short of this, the whole spec gives nothing.
    pub required: Option<f64>,
}

impl GradingRule {
    /// Whether `value` is at `threshold`, or on its good side.
    pub fn is_reached(&self, threshold: f64, value: f64) -> bool {
        if self.at_most { value <= threshold } else { value >= threshold }
    }
}

/// Published figures for one cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Published {
    /// The index of the cell.
    pub cell: usize,
    /// How many games they rest on. Without it they count as exact.
    pub runs: Option<u64>,
    /// Who published them.
    pub source: Option<String>,
    /// Column names and values.
    pub figures: Vec<(String, f64)>,
}
