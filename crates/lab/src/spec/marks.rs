//! `[[marks]]`: the points that `arena grade` gives for an agent's figures.

use arena_core::text::names;
use serde::{Deserialize, Serialize};

use super::Plan;
use super::checked::value;
use super::error::Checked;
use super::node::{Keys, Node};

const KEYS: [&str; 4] = ["figure", "at_least", "at_most", "required"];
/// The columns that count an agent's forfeits.
const FAULTS: [&str; 3] = ["crashes", "timeouts", "illegal_moves"];

/// The points for one figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// A column of the summary.
    pub figure: String,
    /// Whether a threshold is reached from above.
    pub at_most: bool,
    /// Each is worth a point.
    pub thresholds: Vec<f64>,
    /// Short of this, the whole spec gives nothing.
    pub required: Option<f64>,
}

impl Mark {
    pub fn is_reached(&self, threshold: f64, value: f64) -> bool {
        if self.at_most { value <= threshold } else { value >= threshold }
    }

    /// Whether its figure counts forfeits, and so is 0 in a table that has no such column.
    pub fn counts_faults(&self) -> bool {
        FAULTS.contains(&self.figure.trim_start_matches("opponent_"))
    }

    pub(super) fn read_all(tables: Option<&Node>, plan: &Plan) -> Checked<Vec<Self>> {
        let columns = columns(plan);
        let columns: Vec<_> = columns.iter().map(String::as_str).collect();
        let tables = tables.map_or(&[][..], Node::items);
        tables.iter().map(|table| Self::read(table, &columns, plan)).collect()
    }

    fn read(table: &Node, columns: &[&str], plan: &Plan) -> Checked<Self> {
        let keys = Keys::check(table.table("[marks]")?, &KEYS, "[[marks]]")?;
        let Some(node) = keys.get("figure") else {
            let message = format!("this mark needs a `figure`, such as \"{}\"", columns[0]);
            return Err(table.place.error(message));
        };
        let typed = value::text("figure", node)?;
        let figure = names::find(&typed, columns.iter().copied()).ok_or_else(|| {
            let advice = names::advice(&typed, columns);
            node.place.error(format!("there is no figure `{typed}`; {advice}"))
        })?;

        let number = |key, node: &Node| {
            let number = value::number(key, -1e15..=1e15, node)?;
            if figure.contains("_rate") && !(0.0..=1.0).contains(&number) {
                let message = format!("`{figure}` is a fraction: write 0.84 for 84%");
                return Err(node.place.error(message));
            }
            Ok(number)
        };
        let required = keys.get("required").map(|node| number("required", node)).transpose()?;
        let (at_most, key, items) = match (keys.get("at_least"), keys.get("at_most")) {
            (Some(node), None) => (false, "at_least", node.items()),
            (None, Some(node)) => (true, "at_most", node.items()),
            (None, None) => (is_better_low(figure, plan), "", &[][..]),
            (Some(_), Some(node)) => {
                let message = "a mark takes `at_least` or `at_most`; for both, write two [[marks]]";
                return Err(node.place.error(message));
            }
        };

        let thresholds: Vec<_> =
            items.iter().map(|node| number(key, node)).collect::<Checked<_>>()?;
        if thresholds.is_empty() && required.is_none() {
            let message = "this mark gives nothing; add `at_least`, `at_most` or `required`";
            return Err(table.place.error(message));
        }
        Ok(Self { figure: figure.to_owned(), at_most, thresholds, required })
    }
}

/// The summary's columns that hold numbers.
fn columns(plan: &Plan) -> Vec<String> {
    let mut columns = crate::spec::figure_names(&plan.scoring);
    columns.extend(plan.scoring.is_match().then(|| "elo".to_owned()));
    let bounds = columns.iter().flat_map(|name| [format!("{name}_lo"), format!("{name}_hi")]);
    let bounds: Vec<_> = bounds.collect();

    if !plan.scoring.is_match() {
        columns.extend(plan.scoring.endings.iter().cloned());
    }
    let entrants = plan.cells.iter().flat_map(|cell| cell.entrants().zip(["", "opponent_"]));
    for (entrant, prefix) in entrants {
        let counters = entrant.counters.iter().map(|name| format!("{prefix}avg_{name}"));
        for name in counters.chain(FAULTS.map(|name| format!("{prefix}{name}"))) {
            if !columns.contains(&name) {
                columns.push(name);
            }
        }
    }

    [columns, vec!["runs".to_owned()], bounds].concat()
}

/// Which way `required` points when it stands alone.
fn is_better_low(figure: &str, plan: &Plan) -> bool {
    let is_work = figure.starts_with("avg_") && !figure.starts_with("avg_score");
    let is_bad_ending = plan.scoring.endings[1..].iter().any(|ending| ending == figure);
    is_work || is_bad_ending || FAULTS.contains(&figure) || figure.starts_with("loss_rate")
}
