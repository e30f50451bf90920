//! Checking a written value against its parameter, and expanding sweeps.

use std::ops::RangeInclusive;

use arena_core::model::{Kind, Value};
use arena_core::text::names;

use crate::spec::MAX_CELLS;
use crate::spec::error::{Checked, SpecError};
use crate::spec::node::{Data, Entry, Keys, Node};

/// Ranges are counted in whole units of at most this many decimals, so that 0.1 is exact.
const MAX_DECIMALS: usize = 12;

/// All the values that a key takes: one, a list or a range.
pub fn sweep(key: &str, kind: &Kind, node: &Node) -> Checked<Vec<Value>> {
    if matches!(kind, Kind::List) {
        let texts: Checked<_> = node.items().iter().map(|item| text(key, item)).collect();
        return Ok(vec![Value::List(texts?)]);
    }

    let mut values = Vec::new();
    for item in node.items() {
        let is_range =
            |entries: &[Entry]| entries.iter().any(|entry| names::fold(&entry.key) == "from");
        match &item.data {
            Data::Array(_) if matches!(kind, Kind::Table) => return Err(nested(key, item)),
            Data::Table(entries) if matches!(kind, Kind::Table) && !is_range(entries) => {
                return Err(nested(key, item));
            }
            Data::Table(entries) => {
                for value in range(key, item, entries)? {
                    values
                        .push(kind.convert(key, &value).map_err(|cause| item.place.error(cause))?);
                }
            }
            _ => values.push(single(key, kind, item)?),
        }

        if values.len() > MAX_CELLS {
            return Err(node.place.error(too_many(key)));
        }
    }

    if values.is_empty() {
        return Err(node.place.error(format!("`{key}` is an empty list; give at least one value")));
    }

    Ok(values)
}

/// The value of a key that cannot be swept.
pub fn single(key: &str, kind: &Kind, node: &Node) -> Checked<Value> {
    match &node.data {
        Data::Scalar(value) => kind.convert(key, value).map_err(|cause| node.place.error(cause)),
        _ => Err(node
            .place
            .error(format!("`{key}` takes a single value here, not a list or a table"))),
    }
}

pub fn text(key: &str, node: &Node) -> Checked<String> {
    Ok(single(key, &Kind::Text, node)?.to_string())
}

pub fn count(key: &str, allowed: RangeInclusive<i64>, node: &Node) -> Checked<u64> {
    match single(key, &Kind::Int(allowed), node)? {
        Value::Int(value) => Ok(value.unsigned_abs()),
        _ => unreachable!("a whole number converts to one"),
    }
}

pub fn number(key: &str, allowed: RangeInclusive<f64>, node: &Node) -> Checked<f64> {
    Ok(single(key, &Kind::Float(allowed), node)?.as_number().unwrap_or_default())
}

fn nested(key: &str, node: &Node) -> SpecError {
    node.place.error(format!(
        "`{key}` takes numbers, texts or flags; pass anything nested as a text, such as \"[1, 2]\""
    ))
}

fn too_many(key: &str) -> String {
    format!("`{key}` sweeps over more values than the limit of {MAX_CELLS}; sweep fewer")
}

fn range(key: &str, node: &Node, entries: &[Entry]) -> Checked<Vec<Value>> {
    let keys = Keys::check(entries, &["from", "to", "step"], &format!("the range of `{key}`"))?;
    let bound = |name| keys.get(name).map(|node| number(name, -1e15..=1e15, node)).transpose();
    let (Some(from), Some(to)) = (bound("from")?, bound("to")?) else {
        return Err(node.place.error(format!("the range of `{key}` needs both `from` and `to`")));
    };
    let step = bound("step")?.unwrap_or(1.0);
    if step <= 0.0 {
        return Err(node.place.error(format!("the `step` of `{key}` must be above 0")));
    }
    if to < from {
        return Err(node
            .place
            .error(format!("the range of `{key}` is empty; swap `from` and `to`")));
    }

    let decimals =
        |number: f64| number.to_string().split_once('.').map_or(0, |(_, tail)| tail.len());
    let decimals = decimals(from).max(decimals(to)).max(decimals(step));
    if decimals > MAX_DECIMALS {
        return Err(node.place.error(format!("a range has at most {MAX_DECIMALS} decimals")));
    }

    let scale = 10_u64.pow(decimals as u32) as f64;
    let [from, to, step] = [from, to, step].map(|number| (number * scale).round() as i128);
    let last = (to - from) / step;
    if last >= MAX_CELLS as i128 {
        return Err(node.place.error(too_many(key)));
    }

    let value = |units: i128| match decimals {
        0 => Value::Int(units as i64),
        _ => Value::Float(units as f64 / scale),
    };
    Ok((0..=last).map(|index| value(from + index * step)).collect())
}
