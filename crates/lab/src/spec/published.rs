//! `[[published]]`: someone's figures for one cell, to be checked against this run.

use std::path::Path;

use arena_core::model::{Kind, Params, Value};
use arena_core::text::names;
use serde::{Deserialize, Serialize};

use super::checked::{CheckedAgent, CheckedSpec, value};
use super::error::Checked;
use super::node::{Keys, Node};
use super::{MAX_RUNS, Plan};

/// Each is looked for among all the cells.
const MAX_TABLES: usize = 1000;

/// Published figures for one cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Published {
    pub cell: usize,
    /// How many games they rest on. Without it they count as exact.
    pub runs: Option<u64>,
    pub source: Option<String>,
    /// Column names and values.
    pub figures: Vec<(String, f64)>,
}

/// A combination as the spec words it: each column's name and value, before anything is resolved.
type Wording = Vec<(String, Value)>;

/// Adds the comparisons whose cells are still played as written. `positions` gives the cell of
/// each combination of `changed`.
pub(super) fn add(
    plan: &mut Plan,
    tables: &Node,
    as_written: &CheckedSpec,
    changed: &CheckedSpec,
    positions: &[usize],
) -> Checked<()> {
    if let Some(extra) = tables.items().get(MAX_TABLES) {
        let message = format!("there are more [[published]] tables than the limit of {MAX_TABLES}");
        return Err(extra.place.error(message));
    }

    let names = crate::spec::figure_names(&plan.scoring);
    let mut valid = vec!["where", "runs", "source"];
    valid.extend(names.iter().map(String::as_str));

    let before = wordings(as_written);
    let after = wordings(changed);
    let mut columns: Vec<&str> = before.iter().flatten().map(|(column, _)| &**column).collect();
    columns.sort();
    columns.dedup();

    let mut dropped = false;
    for table in tables.items() {
        let keys = Keys::check(table.table("[published]")?, &valid, "[[published]]")?;
        let wording = select(&before, &columns, keys.get("where"), table)?;
        let mut figures = Vec::new();
        for (name, node) in names.iter().filter_map(|name| Some((name, keys.get(name)?))) {
            let figure = value::number(name, -1e15..=1e15, node)?;
            if name.contains("_rate") && !(0.0..=1.0).contains(&figure) {
                return Err(node
                    .place
                    .error(format!("`{name}` is a fraction: write 0.84 for 84%")));
            }
            figures.push((name.clone(), figure));
        }

        if figures.is_empty() {
            return Err(table
                .place
                .error(format!("this has no figure; add one of: {}", names.join(", "))));
        }

        let runs =
            keys.get("runs").map(|node| value::count("runs", 1..=MAX_RUNS, node)).transpose()?;
        let source = keys.get("source").map(|node| value::text("source", node)).transpose()?;
        match after.iter().position(|other| other == wording).map(|index| positions[index]) {
            Some(cell) if plan.cells[cell].stand_in => {}
            Some(cell) => plan.published.push(Published { cell, runs, source, figures }),
            None => dropped = true,
        }
    }

    if dropped {
        plan.notes
            .push("published figures are not compared for the cells that --set changes".to_owned());
    }
    Ok(())
}

/// Every combination, in the order in which the planner makes them.
fn wordings(spec: &CheckedSpec) -> Vec<Wording> {
    let columns = |prefix: &str, params: &Params| -> Wording {
        params.values.iter().map(|(key, value)| (format!("{prefix}{key}"), value.clone())).collect()
    };
    let expand = |drafts: &[CheckedAgent]| {
        let mut agents = Vec::new();
        for spec in drafts {
            let combinations = spec.section.combinations(Path::new("")).into_iter();
            agents.extend(combinations.map(|params| {
                (spec.label().to_owned(), params.with("type", spec.info.name.as_str()))
            }));
        }
        agents
    };

    let agents = expand(&spec.agents);
    let opponents = expand(&spec.opponents);
    let mut all = Vec::new();
    for setup in spec.setups.iter().flat_map(|section| section.combinations(Path::new(""))) {
        for ((label, params), opponent) in spec.pairings(&agents, &opponents) {
            let mut wording = vec![("agent".to_owned(), Value::from(&**label))];
            wording.extend(columns("", &setup).into_iter().chain(columns("", params)));
            if let Some((label, params)) = opponent {
                wording.push(("opponent".to_owned(), Value::from(&**label)));
                wording.extend(columns("opponent_", params));
            }
            all.push(wording);
        }
    }

    all
}

/// The one combination that a `where` means.
fn select<'a>(
    all: &'a [Wording],
    valid: &[&str],
    filter: Option<&Node>,
    table: &Node,
) -> Checked<&'a Wording> {
    let keys = Keys::check(
        filter.map_or(Ok(&[][..]), |node| node.table("published.where"))?,
        valid,
        "`where`",
    )?;

    let mut matching: Vec<&Wording> = all.iter().collect();
    for (column, node) in valid.iter().filter_map(|column| Some((*column, keys.get(column)?))) {
        let wanted = value::single(column, &Kind::Table, node)?;
        let narrow = |column: &str| -> Vec<&Wording> {
            let has = |wording: &&Wording| {
                wording.iter().any(|(name, value)| name == column && alike(value, &wanted))
            };
            matching.iter().copied().filter(has).collect()
        };

        // An agent can be named by its label or, failing that, by its type.
        matching = match (narrow(column), column) {
            (found, "agent") if found.is_empty() => narrow("type"),
            (found, "opponent") if found.is_empty() => narrow("opponent_type"),
            (found, _) => found,
        };

        if matching.is_empty() {
            let message = format!(
                "`where` matches no cell with {column} = {wanted}; `arena check` lists the cells once this table is removed"
            );
            return Err(node.place.error(message));
        }
    }

    if matching.iter().all(|other| *other == matching[0]) {
        return Ok(matching[0]);
    }

    let differs = |entry: &&(String, Value)| matching.iter().any(|other| !other.contains(entry));
    let example = matching.iter().find_map(|wording| wording.iter().find(differs));
    Err(filter.unwrap_or(table).place.error(format!(
        "`where` must match exactly one cell, but matches {}; add `{}` to it",
        matching.len(),
        example.map_or("agent", |(column, _)| column)
    )))
}

fn alike(a: &Value, b: &Value) -> bool {
    let [a, b] = [a, b].map(Value::to_string);
    match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(a), Ok(b)) => a == b,
        _ => [&a, &b]
            .map(|name| names::fold(name).trim_end_matches("agent").to_owned())
            .windows(2)
            .all(|pair| pair[0] == pair[1]),
    }
}
