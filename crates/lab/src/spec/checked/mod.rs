//! A spec with its keys and values checked, before any of its cells is made.

pub(super) mod each;
pub(super) mod section;
mod size;
mod students;
pub(super) mod value;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use arena_core::catalogue::GameInfo;
use arena_core::model::{AgentInfo, Param};
use arena_core::text::names;
use section::ParamSection;
use size::{Scale, too_many_cells};

use super::error::{Checked, Place, SpecError};
use super::node::{Data, Entry, Keys, Node};
use super::overrides::{self, Override, Scope};
use super::{MAX_CELLS, MAX_RUNS};

pub(super) const TOP_KEYS: &[&str] = &[
    "game",
    "name",
    "runs",
    "seed",
    "setup",
    "agents",
    "opponents",
    "published",
    "stop",
    "tune",
    "marks",
];
const AGENT_KEYS: [&str; 3] = ["type", "name", "each"];

/// One `[[agents]]` or `[[opponents]]` table.
#[derive(Clone, Debug)]
pub(super) struct CheckedAgent<'a> {
    pub info: &'a AgentInfo,
    pub label: Option<String>,
    pub section: ParamSection<'a>,
}

impl CheckedAgent<'_> {
    pub fn label(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.info.name)
    }
}

pub(super) struct CheckedSpec<'a> {
    pub game: &'a GameInfo,
    pub runs: u64,
    pub seed: u64,
    pub setups: Vec<ParamSection<'a>>,
    pub agents: Vec<CheckedAgent<'a>>,
    pub opponents: Vec<CheckedAgent<'a>>,
}

impl<'a> CheckedSpec<'a> {
    /// Reads the top-level keys, with the overrides of `type`, `name` and `each` applied. Other
    /// overrides follow through [`CheckedSpec::change`].
    pub fn read(
        game: &'a GameInfo,
        top: &Keys,
        changes: &[Override],
        folder: &Path,
    ) -> Checked<Self> {
        let count = |key, allowed, default| {
            top.get(key).map_or(Ok(default), |node| value::count(key, allowed, node))
        };
        let start = Place::File(0..0);

        let mut setups = Vec::new();
        let mut scale = Scale::default();
        for table in top.get("setup").map_or(&[][..], Node::items) {
            let mut section = ParamSection::new(&game.setup, &table.place);
            section.read(table.table("setup")?, &|key| unknown_setup_key(game, key))?;
            scale.add(section.bytes(), &table.place)?;
            setups.push(section);
        }

        if setups.is_empty() {
            setups.push(ParamSection::new(&game.setup, &start));
        }
        let mut read_agents = |key, scope| -> Checked<Vec<_>> {
            let own_keys = overrides::in_scope(changes, scope).filter(|entry| is_agent_key(entry));
            let own_keys: Vec<_> = own_keys.collect();
            let mut agents = Vec::new();
            for table in top.get(key).map_or(&[][..], Node::items) {
                agents.extend(read_agent(game, table, &own_keys, folder, &mut scale)?);
                if agents.len() > MAX_CELLS {
                    return Err(too_many_cells(&table.place));
                }
            }
            tell_apart(&mut agents);
            Ok(agents)
        };

        let agents = read_agents("agents", Scope::Agent)?;
        if agents.is_empty() {
            let example = game.agents[0].name.as_str();
            let message =
                format!("no agent is named; add [[agents]] and below it type = \"{example}\"");
            return Err(start.error(message));
        }
        if let Some(node) = top.get("opponents").filter(|_| !game.facts.scoring.is_match()) {
            let message = format!("{} is played alone; list them as [[agents]]", game.facts.name);
            return Err(node.place.error(message));
        }

        Ok(Self {
            game,
            runs: count("runs", 1..=MAX_RUNS, 100)?,
            seed: count("seed", 0..=i64::MAX, 1)?,
            setups,
            agents,
            opponents: read_agents("opponents", Scope::Opponent)?,
        })
    }

    /// Applies an override of a parameter. If nothing here has its key, the result holds the
    /// error to give should no other spec have it either.
    pub fn change(&mut self, change: &Override) -> Checked<Option<SpecError>> {
        let Override { scope, entry, .. } = change;
        let (agents, noun) = match scope {
            Scope::Top | Scope::Stop => return Ok(None),
            Scope::Agent => (&mut self.agents, "agent"),
            Scope::Opponent => (&mut self.opponents, "opponent"),
            Scope::Setup => {
                let known = change_all(self.setups.iter_mut(), entry)?;
                return Ok(
                    (!known).then(|| entry.place.error(unknown_setup_key(self.game, &entry.key)))
                );
            }
        };

        if agents.is_empty() {
            return Ok(Some(entry.place.error("the spec has no [[opponents]]")));
        }
        if is_agent_key(entry)
            || change_all(agents.iter_mut().map(|agent| &mut agent.section), entry)?
        {
            return Ok(None);
        }

        let mut valid: Vec<_> = agents.iter().flat_map(|agent| keys(&agent.info.params)).collect();
        valid.sort();
        valid.dedup();

        let advice = names::advice(&entry.key, &valid);
        Ok(Some(entry.place.error(format!("no {noun} here has the key `{}`; {advice}", entry.key))))
    }

    pub fn expand_patterns(&mut self, folder: &Path) -> Checked<()> {
        self.setups.iter_mut().try_for_each(|setup| setup.expand_patterns(folder))
    }

    pub fn is_round_robin(&self) -> bool {
        self.game.facts.scoring.is_match() && self.opponents.is_empty()
    }

    /// Who meets whom, given the expanded agents and opponents.
    pub fn pairings<'t, T>(
        &self,
        agents: &'t [T],
        opponents: &'t [T],
    ) -> Vec<(&'t T, Option<&'t T>)> {
        let mut pairs = Vec::new();
        for (index, agent) in agents.iter().enumerate() {
            let rivals = match agents.len() {
                _ if !self.is_round_robin() => opponents,
                1 => agents,
                _ => &agents[index + 1..],
            };
            pairs.extend(rivals.iter().map(|rival| (agent, Some(rival))));
            if !self.game.facts.scoring.is_match() {
                pairs.push((agent, None));
            }
        }

        pairs
    }
}

/// Adds the type to a label that agents of several types share.
fn tell_apart(agents: &mut [CheckedAgent]) {
    let mut types: HashMap<String, HashSet<&str>> = HashMap::new();
    for agent in &*agents {
        types.entry(agent.label().to_owned()).or_default().insert(&agent.info.name);
    }
    for agent in agents.iter_mut().filter(|agent| types[agent.label()].len() > 1) {
        agent.label = Some(format!("{} ({})", agent.label(), agent.info.name));
    }
}

fn change_all<'s, 'a: 's>(
    mut sections: impl Iterator<Item = &'s mut ParamSection<'a>>,
    entry: &Entry,
) -> Checked<bool> {
    sections.try_fold(false, |known, section| Ok(section.change(entry)? || known))
}

fn is_agent_key(entry: &Entry) -> bool {
    names::find(&entry.key, AGENT_KEYS).is_some()
}

fn keys(params: &[Param]) -> Vec<&str> {
    params.iter().map(|param| param.name.as_str()).collect()
}

fn read_agent<'a>(
    game: &'a GameInfo,
    table: &Node,
    changes: &[&Entry],
    folder: &Path,
    scale: &mut Scale,
) -> Checked<Vec<CheckedAgent<'a>>> {
    let mut entries = match &table.data {
        Data::Table(entries) => entries.clone(),
        // `agents = ["greedy", "cycle"]` names types alone.
        _ => {
            vec![Entry { key: "type".to_owned(), place: table.place.clone(), node: table.clone() }]
        }
    };
    changes.iter().for_each(|change| overrides::apply(&mut entries, change));

    let (own, params): (Vec<_>, Vec<_>) = entries.into_iter().partition(is_agent_key);
    let own = Keys::check(&own, &AGENT_KEYS, "an agent")?;
    let Some(types) = own.get("type").filter(|types| !types.items().is_empty()) else {
        let types: Vec<_> = game.agents.iter().map(|agent| agent.name.as_str()).collect();
        let misspelt = params.iter().find(|entry| names::nearest(&entry.key, &["type"]).is_some());
        let place = misspelt.map_or(&table.place, |entry| &entry.place);
        return Err(place.error(format!("this agent needs a `type`, one of: {}", types.join(", "))));
    };

    let label = own.get("name").map(|node| value::text("name", node)).transpose()?;
    let mut agents = Vec::new();
    for node in types.items() {
        let info =
            game.agent(&value::text("type", node)?).map_err(|cause| node.place.error(cause))?;
        let mut section = ParamSection::new(&info.params, &node.place);
        section.read(&params, &|key| unknown_agent_key(game, info, key))?;
        let agent = CheckedAgent { info, label: label.clone(), section };
        scale.add(agent.bytes(), &node.place)?;
        match own.get("each") {
            Some(pattern) => agents.extend(each::expand(&agent, pattern, folder, scale)?),
            None => agents.push(agent),
        }
    }

    Ok(agents)
}

pub(super) fn unknown_setup_key(game: &GameInfo, key: &str) -> String {
    let advice = home_of(game, key).unwrap_or_else(|| names::advice(key, &keys(&game.setup)));
    format!("the set-up of {} has no key `{key}`; {advice}", game.facts.name)
}

pub(super) fn unknown_agent_key(game: &GameInfo, agent: &AgentInfo, key: &str) -> String {
    let valid = [keys(&agent.params), AGENT_KEYS.to_vec()].concat();
    let advice = home_of(game, key).unwrap_or_else(|| names::advice(key, &valid));
    format!("the agent `{}` has no key `{key}`; {advice}", agent.name)
}

/// Where a key belongs, if it is valid somewhere. TOML puts a key into the table above it, which
/// surprises people.
pub(super) fn home_of(game: &GameInfo, key: &str) -> Option<String> {
    let has = |params: &[Param]| names::find(key, keys(params)).is_some();
    let owners =
        game.agents.iter().filter(|agent| has(&agent.params)).map(|agent| agent.name.as_str());
    let owners: Vec<_> = owners.collect();
    if names::find(key, TOP_KEYS[..4].iter().copied()).is_some() {
        Some("it belongs at the top of the file, above the first [table]".to_owned())
    } else if has(&game.setup) {
        Some("it belongs under [setup]".to_owned())
    } else {
        (!owners.is_empty()).then(|| format!("it belongs to the agents {}", owners.join(", ")))
    }
}
