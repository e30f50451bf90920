//! One row of a plan: a set-up and its agents.

use std::collections::BTreeMap;
use std::sync::Arc;

use arena_agents::process::{Counter, python_code};
use arena_core::model::{AgentInfo, Attachment, Params, Team, Value};
use arena_core::play::Seating;
use serde::{Deserialize, Serialize};

use crate::class::Receipt;

/// A set-up and its agents, with a single value for every key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// A digest of all that decides its games. Labels and `runs` are not part of it.
    pub key: String,
    /// How many games it has at most.
    pub runs: u64,
    /// The parameters of the game.
    pub setup: Params,
    /// Whose figures the row shows.
    pub agent: AgentConfig,
    /// The other side of a match.
    pub opponent: Option<AgentConfig>,
    /// Where the agent sits, in a match in which each seat has its own score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own_seat: Option<Seating>,
    /// Whether a bundled file stands in for one that is not installed, such as a maze.
    pub stand_in: bool,
    /// See [`DealCycle::length`](arena_core::model::DealCycle::length).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub starts: Option<u64>,
    /// See [`DealCycle::first_alike`](arena_core::model::DealCycle::first_alike), if any are alike.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_alike: Option<Arc<[u64]>>,
    /// See [`DealCycle::has_symmetries`](arena_core::model::DealCycle::has_symmetries).
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_symmetries: bool,
    /// The deals before this one are skipped. It is 0 in every run that is saved.
    #[serde(skip)]
    pub first_deal: u64,
}

/// An agent with one value for each parameter, and what its type declares.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentConfig {
    /// What tables call it.
    pub label: String,
    /// Its values in columns of the user's own. They have no effect on its play.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, Value>,
    /// The name of its type.
    #[serde(rename = "type")]
    pub kind: String,
    /// The revision of its type.
    pub revision: u32,
    /// Its parameters, with the defaults and the computed values.
    pub params: Params,
    /// The names of the measures that it reports.
    pub counters: Vec<String>,
    /// See [`AgentInfo::memoryless`].
    pub memoryless: bool,
    /// Whether its games are saved with their moves, as the seed may not bring them back.
    pub keeps_moves: bool,
    /// Whether it is a program of its own.
    pub outside: bool,
    /// Whether a clock limits its search.
    pub clocked: bool,
    /// Whether it has randomness that the seed does not decide.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unseeded: bool,
    /// What a learning platform says of the student who handed it in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub receipt: Option<Receipt>,
}

impl Cell {
    /// The agent, then the opponent if there is one.
    pub fn agents(&self) -> impl Iterator<Item = &AgentConfig> {
        std::iter::once(&self.agent).chain(&self.opponent)
    }

    /// The same, to be changed.
    pub(crate) fn agents_mut(&mut self) -> impl Iterator<Item = &mut AgentConfig> {
        std::iter::once(&mut self.agent).chain(&mut self.opponent)
    }

    /// The agent, or the opponent if there is one.
    pub fn agent_of(&self, team: Team) -> Option<&AgentConfig> {
        self.agents().nth(team.index())
    }

    /// The labels of its [agents](Self::agents).
    pub fn names(&self) -> Vec<&str> {
        self.agents().map(|agent| &*agent.label).collect()
    }

    /// The set-up's parameters, the agent's, then any opponent's.
    pub fn params(&self) -> impl Iterator<Item = &Params> {
        std::iter::once(&self.setup).chain(self.agents().map(|agent| &agent.params))
    }

    /// The mazes, openings and policies that its parameters name.
    pub fn attachments(&self) -> impl Iterator<Item = &Attachment> {
        self.params().flat_map(|params| params.attachments.values())
    }

    /// Where the agent sits.
    pub fn seating(&self) -> Seating {
        match self.opponent {
            Some(_) => self.own_seat.unwrap_or_else(|| Seating::of(&self.setup)),
            None => Seating::First,
        }
    }

    /// From how many sides or seats each deal is played.
    pub fn games_per_deal(&self) -> u64 {
        self.seating().games_per_deal()
    }

    /// The number of its first game. Only a search skips any.
    pub fn first_run(&self) -> u64 {
        self.first_deal * self.games_per_deal()
    }

    /// The same match with the agent and the opponent exchanged, for its labels.
    pub fn swapped(&self) -> Option<Self> {
        Some(Self {
            agent: self.opponent.clone()?,
            opponent: Some(self.agent.clone()),
            ..self.clone()
        })
    }

    /// Whether it runs a program.
    pub fn is_outside(&self) -> bool {
        self.agents().any(|agent| agent.outside)
    }

    /// Whether it runs a program in a sandbox.
    pub fn is_sandboxed(&self) -> bool {
        self.agents().any(|agent| agent.outside && agent.params.is_sandboxed())
    }

    /// Whether its games build on each other, so that one set of players has to play them in order.
    pub fn is_sequential(&self) -> bool {
        self.agents().any(|agent| agent.episodes().is_some())
    }

    /// Whether a clock limits one of its agents.
    pub fn is_clocked(&self) -> bool {
        self.agents().any(|agent| agent.clocked)
    }

    /// Whether the seed decides its games, as far as the plan can tell.
    pub fn is_repeatable(&self) -> bool {
        self.agents().all(|agent| !agent.clocked && !agent.unseeded)
    }

    /// Sets `runs`, rounded up to whole deals.
    pub(crate) fn set_runs(&mut self, runs: u64) {
        self.runs = runs.next_multiple_of(self.games_per_deal());
    }
}

impl AgentConfig {
    pub(crate) fn new(info: &AgentInfo, label: String, params: Params, clocked: bool) -> Self {
        Self {
            label,
            labels: BTreeMap::new(),
            kind: info.name.clone(),
            revision: info.revision,
            params,
            counters: info.counters.clone(),
            memoryless: info.memoryless,
            keeps_moves: info.keeps_moves || clocked,
            outside: info.outside,
            clocked,
            unseeded: info.unseeded,
            receipt: None,
        }
    }

    /// Its value in the column of one of its labels or parameters.
    pub fn shown_value(&self, key: &str) -> Option<&Value> {
        self.labels.get(key).or_else(|| self.params.used(key))
    }

    /// Whether it is an agent in Python, which the package's workers play.
    pub fn is_python(&self) -> bool {
        self.outside && self.params.get(python_code::KEY).is_some()
    }

    /// Whether both run the same code, under whichever parameters.
    pub fn is_same_program(&self, other: &Self) -> bool {
        let is_same = |key| self.params.get(key) == other.params.get(key);
        self.kind == other.kind && ["command", python_code::KEY, "dir"].into_iter().all(is_same)
    }

    /// Which of its counters holds nodes. An outside agent declares none, and may report them.
    pub fn nodes_counter(&self) -> Option<usize> {
        let declared = self.counters.iter().position(|name| name == "nodes");
        declared.or(self.outside.then_some(Counter::Nodes as usize))
    }

    /// The uncounted games that it plays first, if it is an outside agent that learns.
    pub fn episodes(&self) -> Option<u64> {
        if self.outside { self.count("episodes") } else { None }
    }

    /// The seed of its [episodes](Self::episodes).
    pub fn training_seed(&self) -> Option<u64> {
        self.episodes()?;
        self.count("training_seed")
    }

    fn count(&self, key: &str) -> Option<u64> {
        match self.params.get(key) {
            Some(&Value::Int(number)) => number.try_into().ok(),
            _ => None,
        }
    }
}
