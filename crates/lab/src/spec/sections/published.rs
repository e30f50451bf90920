//! `[[published]]`: someone's figures for one cell, to be checked against this run.

use itertools::Itertools;

use super::figure;
use super::selector::WrittenCells;
use crate::spec::grid::Grid;
use crate::spec::plan::{Plan, Published, RUNS};
use crate::spec::syntax::{Keys, Node, SpecResult};
use crate::table::Column;

/// Each is looked for among all the cells.
const MAX_TABLES: usize = 1000;

/// Adds to `plan` the figures of the cells that are still played as written.
///
/// `written` is the spec without its overrides and `played` is with them. `cell_indices` gives the
/// plan's cell for each combination of `played`.
pub(crate) fn add(
    plan: &mut Plan,
    tables: &[Node],
    written: &Grid,
    played: &Grid,
    cell_indices: &[usize],
) -> SpecResult<()> {
    if let Some(extra) = tables.get(MAX_TABLES) {
        let message = format!("there are more [[published]] tables than the limit of {MAX_TABLES}");
        return Err(extra.place.error(message));
    }

    let columns = figure::measured_columns(plan);
    let mut valid = vec!["where", "runs", "source"];
    valid.extend(columns.iter().map(|column| &*column.name));
    let written = WrittenCells::of(written);
    let played = WrittenCells::of(played);

    let mut is_any_changed = false;
    for table in tables {
        let keys = Keys::check(table.table("[published]")?, &valid, "[[published]]")?;
        let selected = written.select(keys.get("where"), table)?;
        let figures = read_figures(&keys, &columns, table)?;
        let runs = keys.count("runs", RUNS)?;
        let source = keys.text("source")?;

        let Some(combination) = played.position(selected) else {
            is_any_changed = true;
            continue;
        };
        let cell = cell_indices[combination];
        if !plan.cells[cell].stand_in {
            plan.published.push(Published { cell, runs, source, figures });
        }
    }

    if is_any_changed {
        let note = "published figures are not compared for the cells that --set changes";
        plan.notes.push(note.to_owned());
    }
    Ok(())
}

fn read_figures(keys: &Keys, columns: &[Column], table: &Node) -> SpecResult<Vec<(String, f64)>> {
    let mut figures = Vec::new();
    for column in columns {
        if let Some(node) = keys.get(&column.name) {
            figures.push((column.name.clone(), figure::read_value(column, &column.name, node)?));
        }
    }

    if figures.is_empty() {
        let names = columns.iter().map(|column| &column.name).join(", ");
        return Err(table.place.error(format!("this has no figure; add one of: {names}")));
    }
    Ok(figures)
}
