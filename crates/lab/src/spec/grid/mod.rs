//! A spec's set-ups and agents, with their keys and values checked, before any cell is made.

mod agent;
mod each;
mod labels;
mod limits;
mod params;
pub(super) mod unknown_key;

use std::path::Path;

use agent::AgentReader;
pub(super) use agent::{AgentGrid, is_agent_key};
use arena_core::catalogue::GameInfo;
use arena_core::text::names;
use itertools::Itertools;
use limits::ByteBudget;
pub(super) use params::{ParamGrid, flatten};

use super::plan::{RUNS, SEEDS};
use super::syntax::{Entry, Keys, Override, Place, Scope, SpecError, SpecResult, in_scope};

/// The keys at the top of a spec.
pub(super) const TOP_KEYS: &[&str] = &[
    "game",
    "name",
    "runs",
    "seed",
    "setup",
    "agents",
    "opponents",
    "measures",
    "published",
    "stop",
    "tune",
    "marks",
    "title",
    "headings",
];

pub(super) const DEFAULT_RUNS: u64 = 100;
pub(crate) const DEFAULT_SEED: u64 = 1;

/// Every combination that a spec asks for, as lists of values.
pub(super) struct Grid<'a> {
    pub game: &'a GameInfo,
    pub runs: u64,
    pub seed: u64,
    pub setups: Vec<ParamGrid<'a>>,
    pub agents: Vec<AgentGrid<'a>>,
    pub opponents: Vec<AgentGrid<'a>>,
    /// Whether one side's result tells the other's. If not, agents that meet each other do so twice.
    pub is_rated: bool,
}

/// The sides of one cell.
pub(super) struct Pairing<'a, T> {
    pub agent: &'a T,
    pub opponent: Option<&'a T>,
}

impl<'a> Grid<'a> {
    /// Reads a spec's top-level table, as if the `overrides` of set-ups, agents and opponents were
    /// written in it. Paths start at `folder`.
    pub fn read(
        game: &'a GameInfo,
        top: &Keys,
        overrides: &[Override],
        folder: &Path,
    ) -> SpecResult<Self> {
        let mut budget = ByteBudget::default();
        let setups = read_setups(game, top, overrides, folder, &mut budget)?;

        let mut reader = AgentReader { game, folder, budget };
        let changes = |scope| overrides.iter().filter(move |change| change.scope == scope);
        let agents = reader.read_all(top.items("agents"), changes(Scope::Agent))?;
        if agents.is_empty() {
            let example = &game.agents[0].name;
            return Err(Place::FILE_START.error(format!(
                "no agent is named; add [[agents]] and below it type = \"{example}\""
            )));
        }
        if let Some(node) = top.get("opponents")
            && !game.facts.scoring.is_match()
        {
            let message = format!("{} is played alone; list them as [[agents]]", game.facts.name);
            return Err(node.place.error(message));
        }

        let runs = top.count("runs", RUNS)?.unwrap_or(DEFAULT_RUNS);
        let seed = top.count("seed", SEEDS)?.unwrap_or(DEFAULT_SEED);
        let opponents = reader.read_all(top.items("opponents"), changes(Scope::Opponent))?;
        Ok(Self { game, runs, seed, setups, agents, opponents, is_rated: true })
    }

    /// Just the first agent of a spec that has been [read](Self::read) before.
    pub fn first_agent(
        game: &'a GameInfo,
        top: &Keys,
        overrides: &[Override],
        folder: &Path,
    ) -> SpecResult<AgentGrid<'a>> {
        let mut reader = AgentReader { game, folder, budget: ByteBudget::default() };
        let changes = overrides.iter().filter(|change| change.scope == Scope::Agent);
        Ok(reader.read_all(&top.items("agents")[..1], changes)?.remove(0))
    }

    /// Why an override changes nothing here, if it does not. Another spec may still take it.
    pub fn why_unused(&self, change: &Override) -> Option<SpecError> {
        let entry = &change.entry;
        let message = match change.scope {
            Scope::Top | Scope::Stop => return None,
            Scope::Setup if self.setups[0].declares(entry) => return None,
            Scope::Setup => unknown_key::of_setup(self.game, &entry.key),
            Scope::Agent => why_no_agent_takes(entry, &self.agents, "agent")?,
            Scope::Opponent if self.opponents.is_empty() => {
                "the spec has no [[opponents]]".to_owned()
            }
            Scope::Opponent => why_no_agent_takes(entry, &self.opponents, "opponent")?,
        };
        Some(entry.place.error(message))
    }

    pub fn is_round_robin(&self) -> bool {
        self.game.facts.scoring.is_match() && self.opponents.is_empty()
    }

    /// Who meets whom, given one item for each combination of the agents and of the opponents.
    pub fn pairings<'t, T>(&self, agents: &'t [T], opponents: &'t [T]) -> Vec<Pairing<'t, T>> {
        if !self.game.facts.scoring.is_match() {
            return agents.iter().map(|agent| Pairing { agent, opponent: None }).collect();
        }

        let mut pairings = Vec::new();
        for (index, agent) in agents.iter().enumerate() {
            let earlier = if self.is_rated { &[] } else { &agents[..index] };
            let met = if !self.is_round_robin() {
                [opponents, &[]]
            } else if agents.len() == 1 {
                [agents, &[]]
            } else {
                [earlier, &agents[index + 1..]]
            };
            pairings.extend(
                met.into_iter()
                    .flatten()
                    .map(|opponent| Pairing { agent, opponent: Some(opponent) }),
            );
        }
        pairings
    }
}

/// The `[[setup]]` tables, or else one set-up with the defaults.
fn read_setups<'a>(
    game: &'a GameInfo,
    top: &Keys,
    overrides: &[Override],
    folder: &Path,
    budget: &mut ByteBudget,
) -> SpecResult<Vec<ParamGrid<'a>>> {
    let mut setups = Vec::new();
    for table in top.items("setup") {
        let mut setup = ParamGrid::new(&game.setup, &table.place);
        setup.read(table.table("setup")?, &|key| unknown_key::of_setup(game, key))?;
        budget.spend(setup.bytes(), &table.place)?;
        setups.push(setup);
    }
    if setups.is_empty() {
        setups.push(ParamGrid::new(&game.setup, &Place::FILE_START));
    }

    for setup in &mut setups {
        for entry in in_scope(overrides, Scope::Setup) {
            setup.set_if_declared(entry)?;
        }
        setup.expand_patterns(folder)?;
    }
    Ok(setups)
}

fn why_no_agent_takes(entry: &Entry, agents: &[AgentGrid], noun: &str) -> Option<String> {
    let takes_it = |agent: &AgentGrid| agent.params.declares(&agent.qualify_override(entry));
    if is_agent_key(entry) || agents.iter().any(takes_it) {
        return None;
    }

    let key = &entry.key;
    let params = agents.iter().flat_map(|agent| &agent.info.params);
    let valid: Vec<&str> = params.map(|param| &*param.name).sorted().dedup().collect();
    let advice = if agents.iter().any(|agent| agent.is_own_param(entry)) {
        format!("to give a Python agent a new key, set {noun}.params.{key}")
    } else {
        names::advice(key, &valid)
    };
    Some(format!("no {noun} here has the key `{key}`; {advice}"))
}
