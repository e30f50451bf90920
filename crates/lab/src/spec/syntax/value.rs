//! Reading one value as the type that its key declares.

use std::ops::RangeInclusive;

use arena_core::model::{Kind, Value};

use super::{Data, Node, SpecResult};

/// The numbers that a key without a range of its own may take.
pub(crate) const ANY_NUMBER: RangeInclusive<f64> = -1e15..=1e15;

/// The value of a key that cannot be swept.
pub(crate) fn single(key: &str, kind: &Kind, node: &Node) -> SpecResult<Value> {
    let Data::Scalar(value) = &node.data else {
        let message = format!("`{key}` takes a single value here, not a list or a table");
        return Err(node.place.error(message));
    };
    kind.convert(key, value).map_err(|error| node.place.error(error))
}

pub(crate) fn text(key: &str, node: &Node) -> SpecResult<String> {
    Ok(single(key, &Kind::Text, node)?.to_string())
}

pub(crate) fn flag(key: &str, node: &Node) -> SpecResult<bool> {
    Ok(single(key, &Kind::Flag, node)? == Value::Bool(true))
}

/// A whole number. `allowed` holds no negative ones.
pub(crate) fn count(key: &str, allowed: RangeInclusive<i64>, node: &Node) -> SpecResult<u64> {
    match single(key, &Kind::Int(allowed), node)? {
        Value::Int(value) => Ok(value.unsigned_abs()),
        _ => unreachable!("a whole number converts to one"),
    }
}

pub(crate) fn number(key: &str, allowed: RangeInclusive<f64>, node: &Node) -> SpecResult<f64> {
    Ok(single(key, &Kind::Float(allowed), node)?.as_number().unwrap_or_default())
}
