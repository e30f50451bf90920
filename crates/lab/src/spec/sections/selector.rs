//! `where`: picking one cell by the values that the spec writes for it.

use std::path::Path;

use arena_core::model::{Kind, Params, Team, Value};
use arena_core::text::names;
use itertools::Itertools;

use crate::spec::grid::{AgentGrid, Grid};
use crate::spec::syntax::{Keys, Node, SpecResult, value};
use crate::table::{prefixed, team_noun};

/// One combination as the spec writes it, before any value is computed.
#[derive(PartialEq)]
pub(super) struct WrittenCell(Vec<Field>);

#[derive(PartialEq)]
struct Field {
    column: String,
    value: Value,
}

/// One combination of an agent. Its `type` is among the parameters.
struct WrittenAgent {
    label: Value,
    params: Params,
}

/// Every combination of a grid, in the order in which the planner makes them.
pub(super) struct WrittenCells {
    cells: Vec<WrittenCell>,
    /// All their columns, sorted.
    columns: Vec<String>,
}

impl WrittenCells {
    pub fn of(grid: &Grid) -> Self {
        let agents = written_agents(&grid.agents);
        let opponents = written_agents(&grid.opponents);
        let mut cells = Vec::new();
        for setup in grid.setups.iter().flat_map(|setup| setup.combinations(Path::new(""))) {
            for pairing in grid.pairings(&agents, &opponents) {
                let mut cell = WrittenCell(Vec::new());
                cell.add_label(Team::Agent, pairing.agent);
                cell.add_params(Team::Agent, &setup);
                cell.add_params(Team::Agent, &pairing.agent.params);
                if let Some(opponent) = pairing.opponent {
                    cell.add_label(Team::Opponent, opponent);
                    cell.add_params(Team::Opponent, &opponent.params);
                }
                cells.push(cell);
            }
        }
        let columns = cells.iter().flat_map(|cell| &cell.0).map(|field| &field.column);
        let columns = columns.unique().sorted().cloned().collect();
        Self { cells, columns }
    }

    pub fn position(&self, wanted: &WrittenCell) -> Option<usize> {
        self.cells.iter().position(|cell| cell == wanted)
    }

    /// The one combination that `filter`, the `where` of `table`, matches.
    pub fn select(&self, filter: Option<&Node>, table: &Node) -> SpecResult<&WrittenCell> {
        let entries = filter.map(|node| node.table("published.where")).transpose()?;
        let columns: Vec<_> = self.columns.iter().map(String::as_str).collect();
        let keys = Keys::check(entries.unwrap_or_default(), &columns, "`where`")?;

        let mut matching: Vec<_> = self.cells.iter().collect();
        for column in columns.iter().copied() {
            let Some(node) = keys.get(column) else { continue };
            let wanted = value::single(column, &Kind::Table, node)?;
            matching = narrow(&matching, column, &wanted);
            if matching.is_empty() {
                return Err(node.place.error(format!(
                    "`where` matches no cell with {column} = {wanted}; `arena check` lists the \
                     cells once this table is removed"
                )));
            }
        }
        if matching.iter().all_equal() {
            return Ok(matching[0]);
        }

        let differs = |field: &&Field| matching.iter().any(|cell| !cell.0.contains(field));
        let example = matching.iter().find_map(|cell| cell.0.iter().find(differs));
        Err(filter.unwrap_or(table).place.error(format!(
            "`where` must match exactly one cell, but matches {}; add `{}` to it",
            matching.len(),
            example.map_or("agent", |field| &field.column)
        )))
    }
}

impl WrittenCell {
    fn add_label(&mut self, team: Team, agent: &WrittenAgent) {
        self.0.push(Field { column: team_noun(team).to_owned(), value: agent.label.clone() });
    }

    fn add_params(&mut self, team: Team, params: &Params) {
        for (key, value) in &params.values {
            self.0.push(Field { column: prefixed(team, key), value: value.clone() });
        }
    }

    fn has(&self, column: &str, wanted: &Value) -> bool {
        self.0.iter().any(|field| field.column == column && is_equivalent(&field.value, wanted))
    }
}

fn written_agents(grids: &[AgentGrid]) -> Vec<WrittenAgent> {
    let mut agents = Vec::new();
    for grid in grids {
        for params in grid.params.combinations(Path::new("")) {
            let mut params = params.with("type", &*grid.info.name);
            params.values.extend(grid.label_values());
            agents.push(WrittenAgent { label: grid.label().into(), params });
        }
    }
    agents
}

/// The cells with this value in `column`. An agent is named by its label or else by its type.
fn narrow<'a>(cells: &[&'a WrittenCell], column: &str, wanted: &Value) -> Vec<&'a WrittenCell> {
    let found: Vec<_> = cells.iter().copied().filter(|cell| cell.has(column, wanted)).collect();
    match Team::BOTH.into_iter().find(|&team| team_noun(team) == column) {
        Some(team) if found.is_empty() => narrow(cells, &prefixed(team, "type"), wanted),
        _ => found,
    }
}

/// Whether two values are the same number, or spell the same name.
fn is_equivalent(a: &Value, b: &Value) -> bool {
    let a = a.to_string();
    let b = b.to_string();
    if let (Ok(a), Ok(b)) = (a.parse::<f64>(), b.parse::<f64>()) {
        return a == b;
    }
    names::fold(&a).trim_end_matches("agent") == names::fold(&b).trim_end_matches("agent")
}
