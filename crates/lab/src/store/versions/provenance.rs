//! What the games under one key of a journal were played by.

use std::collections::BTreeMap;

use arena_agents::process::{TIME_LIMITS, seconds};
use arena_core::catalogue::GameInfo;
use serde::{Deserialize, Serialize};

use crate::spec::{AgentConfig, Cell, Plan};
use crate::store::matching::remove_irrelevant;

/// The time limits that an agent has, in seconds by key.
pub(super) type TimeLimits = BTreeMap<String, f64>;

/// It is saved as JSON. A later one under the same key adds to the earlier ones.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(in crate::store) struct Provenance {
    /// A digest of all that decides the games, but for time limits and the files' contents.
    pub(super) identity: String,
    /// The agent's, then any opponent's.
    pub(super) limits: Vec<TimeLimits>,
    /// By path from the spec's folder.
    pub(super) files: BTreeMap<String, Dependency>,
}

/// A file's part in some games.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Dependency {
    /// They were played with this version of it.
    Input(String),
    /// The program writes it. If it may read it too, this is the version that it left.
    Output(Option<String>),
}

impl Dependency {
    /// The version that the file must have for the games to hold.
    pub fn version(&self) -> Option<&str> {
        match self {
            Self::Input(version) => Some(version),
            Self::Output(version) => version.as_deref(),
        }
    }
}

impl Provenance {
    /// That of a cell's coming games, with no files yet.
    pub(super) fn of(plan: &Plan, cell: &Cell, game: &GameInfo) -> Self {
        let mut bare = cell.clone();
        remove_irrelevant(&mut bare.setup, &game.setup);
        for agent in bare.agents_mut() {
            let declared = game.agent(&agent.kind).map_or(&[][..], |info| &info.params);
            remove_irrelevant(&mut agent.params, declared);
            agent.params.values.retain(|key, _| !TIME_LIMITS.contains(&key.as_str()));
            for name in declared_files(&agent.clone()) {
                agent.params.watch(name, String::new());
            }
            // A program may play otherwise when it can see more.
            if agent.outside && agent.params.is_sandboxed() {
                agent.params.set("sandboxed", true);
            }
            // A preset counts by its version, as its name may depend on its place in the spec.
            if let Some(version) = agent.params.watched.remove(&agent.kind) {
                agent.kind = version;
            }
        }

        let limits = cell.agents().map(time_limits).collect();
        Self { identity: plan.fingerprint(&bare), limits, files: BTreeMap::new() }
    }

    /// Takes in a later one.
    pub fn add(&mut self, later: Self) {
        self.identity = later.identity;
        self.limits = later.limits;
        self.files.extend(later.files);
    }

    /// An input of both of which they had different versions.
    pub fn conflict_with(&self, other: &Self) -> Option<&str> {
        let differs = |(name, own): &(&String, &Dependency)| match (own, other.files.get(*name)) {
            (Dependency::Input(own), Some(Dependency::Input(theirs))) => own != theirs,
            _ => false,
        };
        self.files.iter().find(differs).map(|(name, _)| name.as_str())
    }
}

/// The files that an agent's spec names. A preset's version is watched too, under its type.
pub(super) fn declared_files(agent: &AgentConfig) -> impl Iterator<Item = &String> {
    agent.params.watched.keys().filter(|name| **name != agent.kind)
}

fn time_limits(agent: &AgentConfig) -> TimeLimits {
    let limit = |key: &&str| Some((key.to_string(), seconds(&agent.params, key)?.as_secs_f64()));
    TIME_LIMITS.iter().filter(|_| agent.outside).filter_map(limit).collect()
}
