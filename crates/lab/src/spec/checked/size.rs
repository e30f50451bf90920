//! Limits on what a spec may grow to. A short text can stand for a great deal, as ranges, lists of
//! types and sweeps multiply, so each step is weighed before it is taken.

use std::collections::HashSet;

use arena_core::model::Value;

use super::section::{ParamSection, Setting};
use super::{CheckedAgent, CheckedSpec};
use crate::spec::MAX_CELLS;
use crate::spec::error::{Checked, Place, SpecError};

/// The most keys in a spec, each of which is a column, and the most items in a list of texts.
const MAX_KEYS: usize = 1000;
/// The most bytes of keys, values and labels. Planning and saving take several times as much.
const MAX_BYTES: usize = 48 << 20;
/// What keeping a value takes besides its text.
const OVERHEAD: usize = size_of::<Value>();

/// What has been read so far.
#[derive(Default)]
pub(super) struct Scale(usize);

impl Scale {
    pub fn add(&mut self, bytes: usize, place: &Place) -> Checked<()> {
        self.0 = self.0.saturating_add(bytes);
        if self.0 <= MAX_BYTES { Ok(()) } else { Err(too_large(place)) }
    }

    /// Adds a key of a table that has `keys` others.
    pub fn add_setting(&mut self, setting: &Setting, keys: usize) -> Checked<()> {
        let is_long = |value: &Value| matches!(value, Value::List(items) if items.len() > MAX_KEYS);
        if keys == MAX_KEYS {
            return Err(too_many_keys(&setting.place));
        }
        if setting.values.iter().any(is_long) {
            let message = format!("`{}` has more items than the limit of {MAX_KEYS}", setting.key);
            return Err(setting.place.error(message));
        }

        self.add(setting.bytes(), &setting.place)
    }
}

fn bytes(value: &Value) -> usize {
    OVERHEAD
        + match value {
            Value::Text(text) => text.len(),
            Value::List(items) => items.iter().map(|item| OVERHEAD + item.len()).sum(),
            _ => 0,
        }
}

impl Setting {
    fn bytes(&self) -> usize {
        self.key.len() + self.values.iter().map(bytes).sum::<usize>()
    }
}

impl ParamSection<'_> {
    /// What it takes as it is written.
    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.settings.iter().map(Setting::bytes).sum::<usize>()
    }

    /// What all its combinations take. Each holds a key twice: with its value, and as given.
    fn expanded_bytes(&self) -> usize {
        let mean = |it: &Setting| 2 * (OVERHEAD + it.key.len()) + it.bytes() / it.values.len();
        self.size().saturating_mul(self.settings.iter().map(mean).sum())
    }
}

impl CheckedAgent<'_> {
    pub(super) fn bytes(&self) -> usize {
        self.label().len() + self.section.bytes()
    }

    /// The most that it takes once `each` has filled in paths of so many bytes.
    pub(super) fn filled_bytes(&self, path: usize) -> usize {
        let values = self.section.settings.iter().flat_map(|setting| &setting.values);
        let texts = values.map(Value::to_string).chain([self.label().to_owned()]);
        self.bytes() + path * texts.map(|text| text.matches('{').count()).sum::<usize>()
    }

    fn expanded_bytes(&self) -> usize {
        let labels = self.section.size().saturating_mul(self.label().len());
        labels.saturating_add(self.section.expanded_bytes())
    }
}

impl CheckedSpec<'_> {
    /// Fails if the grid is over a limit, before it is made.
    pub fn check_size(&self) -> Checked<()> {
        let total = |sizes: &mut dyn Iterator<Item = usize>| sizes.fold(0, usize::saturating_add);
        let setups = total(&mut self.setups.iter().map(ParamSection::size));
        let [agents, opponents] = [&self.agents, &self.opponents]
            .map(|team| total(&mut team.iter().map(|agent| agent.section.size())));
        let pairs = match opponents {
            0 if self.is_round_robin() => (agents.saturating_mul(agents - 1) / 2).max(1),
            _ => agents.saturating_mul(opponents.max(1)),
        };

        let teams = self.agents.iter().chain(&self.opponents).map(|agent| &agent.section);
        let settings = self.setups.iter().chain(teams).flat_map(|section| &section.settings);
        let place_of_most = |measure: fn(&Setting) -> usize| {
            let most = settings.clone().max_by_key(|setting| measure(setting));
            most.map_or(&self.agents[0].section.place, |setting| &setting.place)
        };
        if setups.saturating_mul(pairs) > MAX_CELLS {
            return Err(too_many_cells(place_of_most(|setting| setting.values.len())));
        }

        let mut keys = HashSet::new();
        let mut new_keys = settings.clone().filter(|setting| keys.insert(&setting.key));
        if let Some(extra) = new_keys.nth(MAX_KEYS) {
            return Err(too_many_keys(&extra.place));
        }

        // Every cell has a copy of its set-up and its two sides, and a field in every column.
        let [of_agents, of_opponents] = [&self.agents, &self.opponents]
            .map(|team| total(&mut team.iter().map(CheckedAgent::expanded_bytes)));
        let rivals = if self.is_round_robin() { agents } else { opponents.max(1) };
        let parts = [
            (total(&mut self.setups.iter().map(ParamSection::expanded_bytes)), pairs),
            (of_agents, setups * rivals),
            (of_opponents, setups * agents),
            (keys.len() * OVERHEAD, setups * pairs),
        ];
        let bytes = total(&mut parts.iter().map(|(bytes, copies)| bytes.saturating_mul(*copies)));
        Scale::default().add(bytes, place_of_most(Setting::bytes))
    }
}

pub(super) fn too_many_cells(place: &Place) -> SpecError {
    place.error(format!(
        "the sweeps make more cells than the limit of {MAX_CELLS}; sweep fewer values"
    ))
}

fn too_many_keys(place: &Place) -> SpecError {
    place.error(format!(
        "the spec has more keys than the limit of {MAX_KEYS}; let the program read them from a file"
    ))
}

fn too_large(place: &Place) -> SpecError {
    place.error(format!(
        "written out for every cell, the spec's names and values are over the limit of {} MiB; \
         sweep fewer values, or shorten them",
        MAX_BYTES >> 20
    ))
}
