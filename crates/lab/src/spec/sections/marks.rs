//! `[[marks]]`: the points that `arena grade` gives for an agent's figures.

use super::figure;
use crate::spec::plan::{GradingRule, Plan};
use crate::spec::syntax::{Keys, Node, SpecResult};
use crate::table::{Better, Column};

const KEYS: [&str; 4] = ["figure", "at_least", "at_most", "required"];

/// The rules of the `tables`, which may name any figure of `plan`.
pub(crate) fn read(tables: &[Node], plan: &Plan) -> SpecResult<Vec<GradingRule>> {
    if tables.is_empty() {
        return Ok(Vec::new());
    }
    let columns = numeric_columns(plan);
    tables.iter().map(|table| read_rule(table, &columns)).collect()
}

fn read_rule(table: &Node, columns: &[Column]) -> SpecResult<GradingRule> {
    let keys = Keys::check(table.table("[marks]")?, &KEYS, "[[marks]]")?;
    let Some(name) = keys.get("figure") else {
        let message = format!("this mark needs a `figure`, such as \"{}\"", columns[0].name);
        return Err(table.place.error(message));
    };
    let column = figure::find(name, columns, figure::no_such_figure)?;
    let read_value = |key, node| figure::read_value(column, key, node);
    let required = keys.get("required").map(|node| read_value("required", node)).transpose()?;

    let at_most = match (keys.get("at_least"), keys.get("at_most")) {
        (Some(_), None) => false,
        (None, Some(_)) => true,
        // `required` alone points the way that is better for the agent.
        (None, None) => column.better == Some(Better::Lower) && !column.is_of_opponent(),
        (Some(_), Some(node)) => {
            let message = "a mark takes `at_least` or `at_most`; for both, write two [[marks]]";
            return Err(node.place.error(message));
        }
    };
    let key = if at_most { "at_most" } else { "at_least" };
    let thresholds = keys.items(key).iter().map(|node| read_value(key, node));
    let thresholds: Vec<_> = thresholds.collect::<SpecResult<_>>()?;
    if thresholds.is_empty() && required.is_none() {
        let message = "this mark gives nothing; add `at_least`, `at_most` or `required`";
        return Err(table.place.error(message));
    }
    Ok(GradingRule { figure: column.name.clone(), at_most, thresholds, required })
}

/// The summary's figures, the number of games, and the bounds of the intervals.
fn numeric_columns(plan: &Plan) -> Vec<Column> {
    let figures = plan.figures();
    let mut columns: Vec<_> = figures.iter().map(|figure| figure.column.clone()).collect();
    columns.push(Column::number("runs"));
    columns.extend(figures.iter().filter_map(|figure| figure.column.bounds()).flatten());
    columns
}
