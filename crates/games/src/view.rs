//! What the games' readers of views share.

use arena_core::model::Position;
use arena_core::text::{InputError, names, words};

/// Refuses a key that is not `known`, as ignoring it would give another position than was meant.
pub(crate) fn check_keys(view: &Position, known: &[&str]) -> Result<(), InputError> {
    let Some(key) = view.keys().find(|key| !known.contains(&key.as_str())) else { return Ok(()) };
    let advice = names::advice(key, known);
    Err(format!("a view of this game has no key {}; {advice}", words::excerpt(key)).into())
}
