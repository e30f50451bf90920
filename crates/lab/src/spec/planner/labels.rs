//! Checking that each of the agents' `labels` gets a column of its own.

use arena_core::text::names;
use itertools::Itertools;

use crate::spec::grid::Grid;
use crate::spec::plan::{Cell, OWN_COLUMNS, Plan};
use crate::spec::syntax::SpecResult;
use crate::table::Column;

/// Fails on a label whose name, in any spelling, is that of another column.
pub(super) fn check(plan: &Plan, grid: &Grid) -> SpecResult<()> {
    let agents = || grid.agents.iter().chain(&grid.opponents);
    let labels = agents().flat_map(|agent| &agent.labels).unique_by(|label| &label.key);
    let labels = labels.collect_vec();
    if labels.is_empty() {
        return Ok(());
    }

    let figures = plan.possible_figure_columns();
    let of_opponent = plan.label_schema().into_iter().filter(Column::is_of_opponent).collect_vec();
    let mut columns = OWN_COLUMNS.to_vec();
    columns.extend(figures.iter().chain(&of_opponent).map(|column| &*column.name));
    columns.extend(plan.shown.setup.iter().map(String::as_str));
    columns.extend(agents().flat_map(|agent| agent.params.shown_keys()).unique());

    for label in labels {
        let key = &*label.key;
        let clash = if let Some(column) = names::find(key, columns.iter().copied()) {
            format!("the column `{column}`")
        } else if let Some(owner) = owner_of_parameter(plan, key) {
            format!("the parameter `{key}` of {owner}")
        } else {
            columns.push(key);
            continue;
        };
        return Err(label
            .place
            .error(format!("the label `{key}` clashes with {clash}; rename it")));
    }
    Ok(())
}

/// An agent that has both a label and a parameter with this key.
fn owner_of_parameter<'a>(plan: &'a Plan, key: &str) -> Option<&'a str> {
    let mut agents = plan.cells.iter().flat_map(Cell::agents);
    let owner =
        agents.find(|agent| agent.labels.contains_key(key) && agent.params.used(key).is_some())?;
    Some(&owner.label)
}
