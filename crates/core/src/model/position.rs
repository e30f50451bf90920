//! Reading the parts of a position that every game writes alike.

use crate::model::{Json, Position};
use crate::text::names;

/// The value of a key, in any letter case. A null counts as missing.
pub fn field<'a>(position: &'a Position, key: &str) -> Option<&'a Json> {
    let found = position.iter().find(|(typed, _)| names::fold(typed) == key);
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
