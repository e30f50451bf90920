//! Limits on what a spec may grow to. A short text can stand for a great deal, as ranges, lists of
//! types and sweeps multiply, so the size of each step is computed before it is taken.

use arena_core::model::Value;
use arena_core::text::words::grouped;
use itertools::Itertools;

use super::params::Sweep;
use super::{AgentGrid, Grid, ParamGrid};
use crate::spec::plan::MAX_CELLS;
use crate::spec::syntax::{Place, SpecError, SpecResult};

/// The most keys in a spec, each of which is a column, and the most items in a list of texts.
const MAX_KEYS: usize = 1000;
/// The most different labels in a spec.
const MAX_LABELS: usize = 100;
/// The longest name or label of an agent. Tables and charts must lay it out.
const MAX_LABEL_CHARS: usize = 1000;
/// The most bytes of keys, values and labels. Planning and saving take several times as much.
const MAX_BYTES: usize = 48 << 20;
/// What keeping a value takes besides its text.
const VALUE_OVERHEAD: usize = size_of::<Value>();

/// Counts bytes up to [`MAX_BYTES`].
#[derive(Default)]
pub(super) struct ByteBudget {
    spent: usize,
}

impl ByteBudget {
    pub fn spend(&mut self, bytes: usize, place: &Place) -> SpecResult<()> {
        self.spent = self.spent.saturating_add(bytes);
        if self.spent > MAX_BYTES {
            return Err(place.error(format!(
                "written out for every cell, the spec's names and values are over the limit of {} \
                 MiB; sweep fewer values, or shorten them",
                MAX_BYTES >> 20
            )));
        }
        Ok(())
    }
}

/// Checks a key of a table that has `other_keys` already.
pub(super) fn check_sweep(sweep: &Sweep, other_keys: usize) -> SpecResult<()> {
    if other_keys == MAX_KEYS {
        return Err(too_many_keys(&sweep.place));
    }
    let is_too_long = |value: &Value| matches!(value, Value::List(items) if items.len() > MAX_KEYS);
    if sweep.values.iter().any(is_too_long) {
        let message = format!("`{}` has more items than the limit of {MAX_KEYS}", sweep.key);
        return Err(sweep.place.error(message));
    }
    Ok(())
}

pub(super) fn check_label_count(count: usize, place: &Place) -> SpecResult<()> {
    if count > MAX_LABELS {
        return Err(place.error(format!("the spec has more labels than the limit of {MAX_LABELS}")));
    }
    Ok(())
}

/// Checks an agent's name, or one of its labels.
pub(super) fn check_length(key: &str, text: &str, place: &Place) -> SpecResult<()> {
    if text.chars().nth(MAX_LABEL_CHARS).is_some() {
        return Err(place.error(format!(
            "the agent's `{key}` is over the limit of {} characters; shorten it",
            grouped(MAX_LABEL_CHARS as u64)
        )));
    }
    Ok(())
}

impl Grid<'_> {
    /// Fails if the cells would be over a limit, before they are made.
    pub fn check_size(&self) -> SpecResult<()> {
        let setups = sum(self.setups.iter().map(ParamGrid::size));
        let agents = sum(self.agents.iter().map(|agent| agent.params.size()));
        let opponents = sum(self.opponents.iter().map(|agent| agent.params.size())).max(1);
        let pairings = if self.is_round_robin() {
            (agents.saturating_mul(agents - 1) / if self.is_rated { 2 } else { 1 }).max(1)
        } else {
            agents.saturating_mul(opponents)
        };
        let cells = setups.saturating_mul(pairings);
        if cells > MAX_CELLS {
            return Err(too_many_cells(self.place_of_largest(|sweep| sweep.values.len())));
        }

        let keys: Vec<_> = self.sweeps().unique_by(|sweep| &sweep.key).collect();
        if let Some(extra) = keys.get(MAX_KEYS) {
            return Err(too_many_keys(&extra.place));
        }

        let labels = self.agents.iter().chain(&self.opponents).flat_map(|agent| &agent.labels);
        let labels: Vec<_> = labels.unique_by(|label| &label.key).collect();
        if let Some(last) = labels.last() {
            check_label_count(labels.len(), &last.place)?;
        }

        // Every cell has a copy of its set-up and its two sides, and a field in every column.
        let setup_bytes = sum(self.setups.iter().map(ParamGrid::expanded_bytes));
        let agent_bytes = sum(self.agents.iter().map(AgentGrid::expanded_bytes));
        let opponent_bytes = sum(self.opponents.iter().map(AgentGrid::expanded_bytes));
        let met_by_each_agent = if self.is_round_robin() { agents } else { opponents };
        let bytes = sum([
            setup_bytes.saturating_mul(pairings),
            agent_bytes.saturating_mul(setups * met_by_each_agent),
            opponent_bytes.saturating_mul(setups * agents),
            (keys.len() + labels.len()) * VALUE_OVERHEAD * cells,
        ]);
        ByteBudget::default().spend(bytes, self.place_of_largest(Sweep::bytes))
    }

    fn sweeps(&self) -> impl Iterator<Item = &Sweep> {
        let agents = self.agents.iter().chain(&self.opponents).map(|agent| &agent.params);
        self.setups.iter().chain(agents).flat_map(|grid| &grid.sweeps)
    }

    fn place_of_largest(&self, size: fn(&Sweep) -> usize) -> &Place {
        let largest = self.sweeps().max_by_key(|sweep| size(sweep));
        largest.map_or(&self.agents[0].params.place, |sweep| &sweep.place)
    }
}

impl AgentGrid<'_> {
    /// What it takes as it is written.
    pub(super) fn bytes(&self) -> usize {
        self.description_bytes() + self.params.bytes()
    }

    /// What its name and its labels take.
    fn description_bytes(&self) -> usize {
        let labels = self.labels.iter().map(|label| label.key.len() + value_bytes(&label.value));
        self.label().len() + labels.sum::<usize>()
    }

    /// The most that it takes once `each` has filled in paths of so many bytes.
    pub(super) fn filled_bytes(&self, path_bytes: usize) -> usize {
        let values = self.params.sweeps.iter().flat_map(|sweep| &sweep.values);
        let values = values.chain(self.labels.iter().map(|label| &label.value));
        let texts = values.map(Value::to_string).chain([self.label().to_owned()]);
        let placeholders: usize = texts.map(|text| text.matches('{').count()).sum();
        self.bytes() + placeholders * path_bytes
    }

    /// What all its combinations take.
    fn expanded_bytes(&self) -> usize {
        let labels = self.params.size().saturating_mul(self.description_bytes());
        labels.saturating_add(self.params.expanded_bytes())
    }
}

impl ParamGrid<'_> {
    /// What it takes as it is written.
    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.sweeps.iter().map(Sweep::bytes).sum::<usize>()
    }

    /// What all its combinations take. Each holds a key twice: with its value, and as given.
    fn expanded_bytes(&self) -> usize {
        let mean_bytes = |sweep: &Sweep| {
            2 * (VALUE_OVERHEAD + sweep.key.len()) + sweep.bytes() / sweep.values.len()
        };
        self.size().saturating_mul(self.sweeps.iter().map(mean_bytes).sum())
    }
}

impl Sweep {
    pub(super) fn bytes(&self) -> usize {
        self.key.len() + self.values.iter().map(value_bytes).sum::<usize>()
    }
}

fn value_bytes(value: &Value) -> usize {
    let content = match value {
        Value::Text(text) => text.len(),
        Value::List(items) => items.iter().map(|item| VALUE_OVERHEAD + item.len()).sum(),
        _ => 0,
    };
    VALUE_OVERHEAD + content
}

fn sum(sizes: impl IntoIterator<Item = usize>) -> usize {
    sizes.into_iter().fold(0, usize::saturating_add)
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
