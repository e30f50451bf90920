//! Messages for a key that a table does not take.

use arena_core::catalogue::GameInfo;
use arena_core::model::{AgentInfo, Param};
use arena_core::text::names;
use itertools::Itertools;

use super::agent::AGENT_KEYS;

/// The top-level keys that are no tables.
const TOP_VALUES: [&str; 4] = ["game", "name", "runs", "seed"];

pub(crate) fn of_setup(game: &GameInfo, key: &str) -> String {
    let advice = advice(game, key, &keys(&game.setup));
    format!("the set-up of {} has no key `{key}`; {advice}", game.facts.name)
}

pub(crate) fn of_agent(game: &GameInfo, agent: &AgentInfo, key: &str) -> String {
    let mut valid = keys(&agent.params);
    valid.extend(AGENT_KEYS);
    format!("the agent `{}` has no key `{key}`; {}", agent.name, advice(game, key, &valid))
}

/// Where a key belongs, if it is valid somewhere. TOML puts a key into the table above it, which
/// surprises people.
pub(crate) fn proper_place(game: &GameInfo, key: &str) -> Option<String> {
    let declares = |params: &[Param]| names::find(key, keys(params)).is_some();
    if names::find(key, TOP_VALUES).is_some() {
        return Some("it belongs at the top of the file, above the first [table]".to_owned());
    }
    if declares(&game.setup) {
        return Some("it belongs under [setup]".to_owned());
    }
    let owners = game.agents.iter().filter(|agent| declares(&agent.params));
    let owners = owners.map(|agent| &agent.name).join(", ");
    (!owners.is_empty()).then(|| format!("it belongs to the agents {owners}"))
}

fn advice(game: &GameInfo, key: &str, valid: &[&str]) -> String {
    proper_place(game, key).unwrap_or_else(|| names::advice(key, valid))
}

fn keys(params: &[Param]) -> Vec<&str> {
    params.iter().map(|param| &*param.name).collect()
}
