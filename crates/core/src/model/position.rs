//! Positions and moves as JSON: the parts that every game writes alike.

use crate::text::names;

/// Any JSON value.
pub type Json = serde_json::Value;

/// One line of input to `arena analyze`.
pub type Position = serde_json::Map<String, Json>;

/// The value of a key, in any letter case. A null counts as missing.
pub fn field<'a>(position: &'a Position, key: &str) -> Option<&'a Json> {
    let found = position.iter().find(|(typed, _)| names::is_same(typed, key));
    found.map(|(_, value)| value).filter(|value| !value.is_null())
}

/// `[x, y]` in whole numbers, also as other programs write them: `7.0` or `"7"`.
pub fn pair(json: &Json) -> Option<(i64, i64)> {
    let whole = |json: &Json| {
        let number = json.as_f64().or_else(|| json.as_str()?.trim().parse().ok())?;
        (number.fract() == 0.0).then_some(number as i64)
    };
    match json.as_array()?.as_slice() {
        [x, y] => whole(x).zip(whole(y)),
        _ => None,
    }
}

/// Equality under which 3.0 is 3, as many languages have one type of number.
pub fn is_same(a: &Json, b: &Json) -> bool {
    match (a, b) {
        (Json::Number(a), Json::Number(b)) if a.is_f64() || b.is_f64() => a.as_f64() == b.as_f64(),
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        _ => a == b,
    }
}

/// A value for people to read: a string goes without its quotes.
pub(crate) fn unquoted(json: &Json) -> String {
    json.as_str().map_or_else(|| json.to_string(), str::to_owned)
}

/// A number for `arena analyze`. JSON has no infinity, so that is written as text.
pub fn number_json(value: f64) -> Json {
    if value.is_finite() { value.into() } else { value.to_string().into() }
}

/// As [`number_json`], but a whole number goes without decimals.
pub fn shortest_json(value: f64) -> Json {
    let whole = value as i64;
    if whole as f64 == value { whole.into() } else { number_json(value) }
}
