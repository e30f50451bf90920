//! `[measures]`: numbers of the user's own, for each game.

use arena_agents::formula::one_line;
use arena_core::catalogue::{Catalogue, MeasureSource, Rules};
use arena_core::model::{Kind, MAX_MEASURES, Value, check_measure_name};
use itertools::Itertools;

use crate::spec::plan::{ColumnNames, DeclaredMeasure, Plan};
use crate::spec::syntax::{Data, Entry, Keys, Node, SpecResult, value};
use crate::table::Better;

const KEYS: [&str; 3] = ["formula", "function", "better"];

/// Gives `plan`, which has its cells, the measures of `table`. `rules` are those of any cell.
pub(crate) fn add(
    plan: &mut Plan,
    table: &Node,
    rules: &dyn Rules,
    catalogue: &Catalogue,
) -> SpecResult<()> {
    let entries = table.table("measures")?;
    if let Some(extra) = entries.get(MAX_MEASURES) {
        let message = format!("there are more measures than the limit of {MAX_MEASURES}");
        return Err(extra.place.error(message));
    }

    let mut columns = ColumnNames::of(plan);
    for entry in entries {
        let named = check_measure_name(&entry.key).and_then(|()| columns.add_measure(&entry.key));
        named.map_err(|message| entry.place.error(message))?;
        plan.measures.push(read(entry, rules, catalogue)?);
    }
    plan.assign_keys();
    Ok(())
}

fn read(entry: &Entry, rules: &dyn Rules, catalogue: &Catalogue) -> SpecResult<DeclaredMeasure> {
    let name = entry.key.clone();
    let Data::Table(entries) = &entry.node.data else {
        let source = Some(read_formula(&name, &entry.node, rules)?);
        return Ok(DeclaredMeasure { name, source, better: None });
    };

    let keys = Keys::check(entries, &KEYS, "a measure")?;
    let source = match (keys.get("formula"), keys.get("function")) {
        (Some(node), None) => Some(read_formula(&name, node, rules)?),
        (None, Some(node)) => Some(read_function(node, catalogue)?),
        (None, None) => None,
        (Some(_), Some(node)) => {
            return Err(node.place.error("a measure takes `formula` or `function`; remove one"));
        }
    };
    let better = keys.get("better").map(read_better).transpose()?;
    Ok(DeclaredMeasure { name, source, better })
}

fn read_formula(name: &str, node: &Node, rules: &dyn Rules) -> SpecResult<MeasureSource> {
    let text = value::text(name, node)?;
    rules.check_formula(name, &text).map_err(|problem| node.place.problem(problem))?;
    Ok(MeasureSource::Formula(one_line(&text)))
}

fn read_function(node: &Node, catalogue: &Catalogue) -> SpecResult<MeasureSource> {
    let function = catalogue.measure_function(&value::text("function", node)?);
    let refusal = "only a dict in Python can hold a function; write a `formula` here";
    function.cloned().map(MeasureSource::Function).ok_or_else(|| node.place.error(refusal))
}

fn read_better(node: &Node) -> SpecResult<Better> {
    let word = value::single("better", &Kind::Choice(vec!["higher".into(), "lower".into()]), node)?;
    Ok(if word == Value::from("lower") { Better::Lower } else { Better::Higher })
}

/// Declares each measure that only the `figure` of one of these tables names, as `avg_tokens` does
/// `tokens`, if there is a program to report it. What looks like a misspelt column stays an error.
pub(crate) fn expect_reported<'a>(plan: &mut Plan, figures: impl Iterator<Item = &'a Node>) {
    let figures = figures.filter_map(|node| value::text("figure", node).ok()).collect_vec();
    if figures.is_empty() || !plan.is_outside() {
        return;
    }

    let mut columns = ColumnNames::of(plan);
    let unknown = figures.iter().filter(|typed| !columns.has_similar(typed)).collect_vec();
    for name in unknown.into_iter().filter_map(|typed| measure_in(typed)) {
        if check_measure_name(name).and_then(|()| columns.add_measure(name)).is_ok() {
            let name = name.to_owned();
            plan.measures.push(DeclaredMeasure { name, source: None, better: None });
        }
    }
}

/// The `x` of `avg_x`, of its bounds, and of the opponent's.
fn measure_in(column: &str) -> Option<&str> {
    let name = column.strip_prefix("opponent_").unwrap_or(column).strip_prefix("avg_")?;
    Some(name.strip_suffix("_lo").or(name.strip_suffix("_hi")).unwrap_or(name))
}
