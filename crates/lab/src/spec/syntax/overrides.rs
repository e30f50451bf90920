//! Changes to a spec from the command line, such as `--set agent.depth=[2,3]`.

use arena_core::model::{Error, Value};
use arena_core::text::names;

use super::{Entry, Node, Place};

/// The part of a spec that an override changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Top,
    Setup,
    Agent,
    Opponent,
    Stop,
}

/// One key and its new value.
#[derive(Clone, Debug)]
pub struct Override {
    pub(crate) scope: Scope,
    pub(crate) entry: Entry,
    /// `KEY=VALUE`, as typed.
    pub(crate) text: String,
    /// The one type of agent whose parameter it changes, if not that of every type that has it.
    pub(crate) agent_type: Option<String>,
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
            return Err(place.error(message).into());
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
                return Err(place.error(message).into());
            }
        };

        let node = Node::from_flag(value, &place);
        let entry = Entry { key: key.trim().to_owned(), place, node };
        Ok(Self { scope, entry, text: text.to_owned(), agent_type: None })
    }

    /// A change that nobody typed, whose errors point at `place`.
    pub(crate) fn scalar(scope: Scope, key: &str, value: &Value, place: &Place) -> Self {
        let table = if scope == Scope::Agent { "agent." } else { "" };
        let entry = Entry::scalar(key, value.clone(), place);
        Self { scope, entry, text: format!("{table}{key}={value}"), agent_type: None }
    }

    /// Which of these keys of the set-up it changes.
    pub fn setup_key<'a>(&self, keys: impl Iterator<Item = &'a str>) -> Option<&'a str> {
        if self.scope == Scope::Setup { names::find(&self.entry.key, keys) } else { None }
    }
}

/// A table's entries, with each of the `overrides` in place of the one with its key, or at the end.
pub(crate) fn with_overrides<'a>(
    written: &[Entry],
    overrides: impl IntoIterator<Item = &'a Entry>,
) -> Vec<Entry> {
    let mut entries = written.to_vec();
    for entry in overrides {
        match entries.iter_mut().find(|old| old.is_named(&entry.key)) {
            Some(old) => *old = entry.clone(),
            None => entries.push(entry.clone()),
        }
    }
    entries
}

/// The entries of the overrides in one scope.
pub(crate) fn in_scope(overrides: &[Override], scope: Scope) -> impl Iterator<Item = &Entry> {
    overrides.iter().filter(move |change| change.scope == scope).map(|change| &change.entry)
}
