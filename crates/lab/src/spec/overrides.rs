//! Changes to a spec from the command line, such as `--set agent.depth=[2,3]`.

use arena_core::model::Error;
use arena_core::text::names;

use super::error::Place;
use super::node::{Entry, Node};

/// The part of a spec that an override changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    Top,
    Setup,
    Agent,
    Opponent,
    Stop,
}

/// One key and its new value.
#[derive(Clone, Debug)]
pub struct Override {
    pub(super) scope: Scope,
    pub(super) entry: Entry,
    /// `KEY=VALUE`, as typed.
    pub(super) text: String,
}

impl Override {
    /// Reads `KEY=VALUE` as given to `--set`.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::from_flag(&format!("--set {text}"), text)
    }

    /// Reads `KEY=VALUE` on behalf of `flag`, which errors will name.
    pub fn from_flag(flag: &str, text: &str) -> Result<Self, Error> {
        let place = Place::Flag(flag.into());
        let Some((path, value)) = text.split_once('=') else {
            let message = "write KEY=VALUE, such as setup.size=12 or agent.depth=[2,3]";
            return Err(place.error(message).without_file());
        };

        let (table, key) = path.split_once('.').unwrap_or(("", path));
        let scope = match &*names::fold(table) {
            "" if names::find(key, ["runs", "seed", "name"]).is_some() => Scope::Top,
            "setup" => Scope::Setup,
            "agent" | "agents" => Scope::Agent,
            "opponent" | "opponents" => Scope::Opponent,
            "stop" => Scope::Stop,
            _ => {
                let message = format!(
                    "say where `{key}` belongs: setup.{key}, agent.{key}, opponent.{key} or stop.{key}"
                );
                return Err(place.error(message).without_file());
            }
        };

        let node = Node::from_flag(value, &place);
        let entry = Entry { key: key.trim().to_owned(), place, node };
        Ok(Self { scope, entry, text: text.to_owned() })
    }

    /// Which of these keys of the set-up it changes.
    pub fn setup_key<'a>(&self, keys: impl Iterator<Item = &'a str>) -> Option<&'a str> {
        names::find(&self.entry.key, keys).filter(|_| self.scope == Scope::Setup)
    }
}

/// Puts `entry` in place of the entry with its key, or at the end.
pub(super) fn apply(entries: &mut Vec<Entry>, entry: &Entry) {
    match entries.iter_mut().find(|old| names::fold(&old.key) == names::fold(&entry.key)) {
        Some(old) => *old = entry.clone(),
        None => entries.push(entry.clone()),
    }
}

/// The entries of the overrides in one scope.
pub(super) fn in_scope(overrides: &[Override], scope: Scope) -> impl Iterator<Item = &Entry> {
    overrides.iter().filter(move |change| change.scope == scope).map(|change| &change.entry)
}
