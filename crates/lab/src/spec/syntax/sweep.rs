//! Expanding a list or a range into the values that a key takes.

use arena_core::model::{Kind, Value};

use super::value::{self, ANY_NUMBER};
use super::{Data, Entry, Keys, Node, SpecError, SpecResult};
use crate::spec::plan::MAX_CELLS;

/// Ranges are counted in whole units of at most this many decimals, so that 0.1 is exact.
const MAX_DECIMALS: usize = 12;

/// All the values that a key takes: one, a list, a range, or a list that holds ranges.
pub(crate) fn expand(key: &str, kind: &Kind, node: &Node) -> SpecResult<Vec<Value>> {
    if matches!(kind, Kind::List) {
        let texts: SpecResult<_> = node.items().iter().map(|item| value::text(key, item)).collect();
        return Ok(vec![Value::List(texts?)]);
    }

    let mut values = Vec::new();
    for item in node.items() {
        let is_nested = !matches!(item.data, Data::Scalar(_)) && item.find("from").is_none();
        if is_nested && matches!(kind, Kind::Table | Kind::Any) {
            return Err(item.place.error(format!(
                "`{key}` takes numbers, texts or flags; pass anything nested as a text, such as \
                 \"[1, 2]\""
            )));
        }

        if let Data::Table(entries) = &item.data {
            for value in range(key, item, entries)? {
                values.push(kind.convert(key, &value).map_err(|error| item.place.error(error))?);
            }
        } else {
            values.push(value::single(key, kind, item)?);
        }
        if values.len() > MAX_CELLS {
            return Err(too_many_values(key, node));
        }
    }

    if values.is_empty() {
        return Err(node.place.error(format!("`{key}` is an empty list; give at least one value")));
    }
    Ok(values)
}

/// The numbers of `{ from, to, step }`, with both ends.
fn range(key: &str, node: &Node, entries: &[Entry]) -> SpecResult<Vec<Value>> {
    let owner = format!("the range of `{key}`");
    let keys = Keys::check(entries, &["from", "to", "step"], &owner)?;
    let from = keys.number("from", ANY_NUMBER)?;
    let to = keys.number("to", ANY_NUMBER)?;
    let Some((from, to)) = from.zip(to) else {
        return Err(node.place.error(format!("{owner} needs both `from` and `to`")));
    };
    let step = keys.number("step", ANY_NUMBER)?.unwrap_or(1.0);
    if step <= 0.0 {
        return Err(node.place.error(format!("the `step` of `{key}` must be above 0")));
    }
    if to < from {
        return Err(node.place.error(format!("{owner} is empty; swap `from` and `to`")));
    }

    let decimals = decimals(from).max(decimals(to)).max(decimals(step));
    if decimals > MAX_DECIMALS {
        return Err(node.place.error(format!("a range has at most {MAX_DECIMALS} decimals")));
    }
    let scale = 10_u64.pow(decimals as u32) as f64;
    let to_units = |number: f64| (number * scale).round() as i128;
    let from_units = |units: i128| match decimals {
        0 => Value::Int(units as i64),
        _ => Value::Float(units as f64 / scale),
    };

    let steps = (to_units(to) - to_units(from)) / to_units(step);
    if steps >= MAX_CELLS as i128 {
        return Err(too_many_values(key, node));
    }
    Ok((0..=steps).map(|index| from_units(to_units(from) + index * to_units(step))).collect())
}

fn decimals(number: f64) -> usize {
    number.to_string().split_once('.').map_or(0, |(_, fraction)| fraction.len())
}

fn too_many_values(key: &str, node: &Node) -> SpecError {
    node.place.error(format!(
        "`{key}` sweeps over more values than the limit of {MAX_CELLS}; sweep fewer"
    ))
}
