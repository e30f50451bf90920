//! A table whose keys come from a fixed list.

use std::ops::RangeInclusive;

use arena_core::text::names;

use super::{Entry, Node, SpecResult, value};

/// A table's values under the proper names of their keys.
pub(crate) struct Keys<'a>(Vec<(&'a str, &'a Node)>);

impl<'a> Keys<'a> {
    /// Fails on a key that is not `valid` in any spelling, or that is there twice. `owner` names
    /// the table in errors.
    pub fn check(entries: &'a [Entry], valid: &[&'a str], owner: &str) -> SpecResult<Self> {
        let mut keys = Self(Vec::new());
        for Entry { key, place, node } in entries {
            let Some(name) = names::find(key, valid.iter().copied()) else {
                let advice = names::advice(key, valid);
                return Err(place.error(format!("{owner} has no key `{key}`; {advice}")));
            };
            if keys.has(name) {
                return Err(place.error(format!("`{name}` is set twice; remove one")));
            }
            keys.0.push((name, node));
        }
        Ok(keys)
    }

    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.0.iter().find(|(name, _)| *name == key).map(|(_, node)| *node)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// The items of a list, a single value, or nothing if the key is not set.
    pub fn items(&self, key: &str) -> &'a [Node] {
        self.get(key).map_or(&[], Node::items)
    }

    pub fn text(&self, key: &str) -> SpecResult<Option<String>> {
        self.get(key).map(|node| value::text(key, node)).transpose()
    }

    pub fn count(&self, key: &str, allowed: RangeInclusive<i64>) -> SpecResult<Option<u64>> {
        self.get(key).map(|node| value::count(key, allowed, node)).transpose()
    }

    pub fn number(&self, key: &str, allowed: RangeInclusive<f64>) -> SpecResult<Option<f64>> {
        self.get(key).map(|node| value::number(key, allowed, node)).transpose()
    }
}
