//! `[[agents]]` and `[[opponents]]`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use arena_agents::process::python_code;
use arena_core::catalogue::GameInfo;
use arena_core::model::{AgentInfo, Submission, Value};
use arena_core::text::names;
use itertools::Itertools;

use super::labels::{self, Label};
use super::limits::{self, ByteBudget};
use super::{ParamGrid, each, unknown_key};
use crate::class::Receipt;
use crate::spec::plan::MAX_CELLS;
use crate::spec::syntax::{
    Data, Entry, Keys, Node, Override, Place, SpecError, SpecResult, value, with_overrides,
};

/// The keys of an agent's table that are no parameters of its type.
pub(super) const AGENT_KEYS: [&str; 4] = ["type", "name", "labels", "each"];

/// An agent of one type, with the values that it sweeps.
#[derive(Clone, Debug)]
pub(crate) struct AgentGrid<'a> {
    pub info: &'a AgentInfo,
    /// Its `name`, if it has one.
    pub label: Option<String>,
    pub labels: Vec<Label>,
    pub params: ParamGrid<'a>,
    /// Its files, if `each` found it.
    pub submission: Option<Box<Submission>>,
    pub receipt: Option<Receipt>,
}

impl<'a> AgentGrid<'a> {
    /// The agent that a `type` names, with no other key set. `bot.py:MyBot` is short for the type
    /// `python` with that `code`.
    pub fn of_type(game: &'a GameInfo, typed: &str, place: &Place) -> SpecResult<Self> {
        let python_name = python_code::file_and_name(typed).map(|(_, name)| name);
        if python_name == Some("") || typed.to_lowercase().ends_with(".py") {
            let file = typed.trim_end_matches(':');
            return Err(place.error(format!("name the class or function too: `{file}:MyBot`")));
        }

        let kind = if python_name.is_some() { python_code::TYPE } else { typed };
        let info = game.agent(kind).map_err(|error| place.error(error))?;
        let mut params = ParamGrid::new(&info.params, place);
        if python_name.is_some() {
            params.set_if_declared(&Entry::scalar(python_code::KEY, typed.into(), place))?;
        }
        let label = python_name.map(str::to_owned);
        Ok(Self { info, label, labels: Vec::new(), params, submission: None, receipt: None })
    }

    /// Whether a key of its table is a Python agent's own, and so one of its `params`.
    pub fn is_own_param(&self, entry: &Entry) -> bool {
        self.info.name == python_code::TYPE && !is_agent_key(entry) && !self.params.declares(entry)
    }

    /// An entry of its table, under the parameter's full name.
    pub fn qualify(&self, entry: &Entry) -> Entry {
        if self.is_own_param(entry) { entry.qualified("params") } else { entry.clone() }
    }

    /// An override's entry, under its full name if it is an own key that the agent has. One that
    /// it lacks may be meant for another agent, and would break this one's call.
    pub fn qualify_override(&self, entry: &Entry) -> Entry {
        let qualified = self.qualify(entry);
        if self.params.sweep(&qualified.key).is_some() { qualified } else { entry.clone() }
    }

    pub fn label(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.info.name)
    }

    pub fn label_values(&self) -> BTreeMap<String, Value> {
        self.labels.iter().map(|label| (label.key.clone(), label.value.clone())).collect()
    }
}

pub(crate) fn is_agent_key(entry: &Entry) -> bool {
    names::find(&entry.key, AGENT_KEYS).is_some()
}

pub(super) struct AgentReader<'a, 'f> {
    pub game: &'a GameInfo,
    pub folder: &'f Path,
    pub budget: ByteBudget,
}

impl<'a> AgentReader<'a, '_> {
    /// The agents of one side, as if the `overrides` were written in each table that takes them.
    pub fn read_all<'e>(
        &mut self,
        tables: &[Node],
        overrides: impl Iterator<Item = &'e Override>,
    ) -> SpecResult<Vec<AgentGrid<'a>>> {
        let overrides: Vec<_> = overrides.collect();
        let mut agents = Vec::new();
        for table in tables {
            agents.extend(self.read(table, &overrides)?);
            if agents.len() > MAX_CELLS {
                return Err(limits::too_many_cells(&table.place));
            }
        }
        disambiguate_labels(&mut agents);
        Ok(agents)
    }

    /// One agent for each type of a table, and for each match of its `each`.
    fn read(&mut self, table: &Node, overrides: &[&Override]) -> SpecResult<Vec<AgentGrid<'a>>> {
        let (own, params): (Vec<_>, Vec<_>) = entries(table).into_iter().partition(is_agent_key);
        let (own_overrides, param_overrides): (Vec<_>, Vec<_>) =
            overrides.iter().copied().partition(|change| is_agent_key(&change.entry));
        let own = with_overrides(&own, own_overrides.iter().map(|change| &change.entry));
        let own = Keys::check(&own, &AGENT_KEYS, "an agent")?;
        if own.items("type").is_empty() {
            return Err(self.missing_type(table, &params));
        }

        let label = own.get("name").map(read_label).transpose()?;
        let labels = own.get("labels").map(labels::read).transpose()?.unwrap_or_default();
        let mut agents = Vec::new();
        for node in own.items("type") {
            let typed = value::text("type", node)?;
            let mut agent = AgentGrid::of_type(self.game, &typed, &node.place)?;
            let info = agent.info;
            let params = params.iter().map(|entry| agent.qualify(entry)).collect_vec();
            agent.params.read(&params, &|key| unknown_key::of_agent(self.game, info, key))?;
            for change in &param_overrides {
                if change.agent_type.as_ref().is_none_or(|name| *name == info.name) {
                    agent.params.set_if_declared(&agent.qualify_override(&change.entry))?;
                }
            }

            // The matches of `each` are named after their paths.
            agent.label = label.clone().or(agent.label.filter(|_| own.get("each").is_none()));
            agent.labels.clone_from(&labels);
            self.budget.spend(agent.bytes(), &node.place)?;
            match own.get("each") {
                Some(pattern) => {
                    agents.extend(each::expand(&agent, pattern, self.folder, &mut self.budget)?)
                }
                None => agents.push(agent),
            }
        }
        Ok(agents)
    }

    fn missing_type(&self, table: &Node, params: &[Entry]) -> SpecError {
        let types = self.game.agents.iter().map(|agent| &agent.name).join(", ");
        let misspelt = params.iter().find(|entry| names::nearest(&entry.key, &["type"]).is_some());
        let place = misspelt.map_or(&table.place, |entry| &entry.place);
        place.error(format!("this agent needs a `type`, one of: {types}"))
    }
}

/// An agent's entries. In `agents = ["greedy", "cycle"]`, each item is a `type`.
fn entries(table: &Node) -> Vec<Entry> {
    match &table.data {
        Data::Table(entries) => entries.clone(),
        _ => {
            vec![Entry { key: "type".to_owned(), place: table.place.clone(), node: table.clone() }]
        }
    }
}

fn read_label(node: &Node) -> SpecResult<String> {
    let label = value::text("name", node)?;
    limits::check_length("name", &label, &node.place)?;
    Ok(label)
}

/// Adds the type to a name that agents of several types share, unless `labels` tell them apart.
fn disambiguate_labels(agents: &mut [AgentGrid]) {
    let description = |agent: &AgentGrid| (agent.label().to_owned(), agent.label_values());
    let mut types: HashMap<_, HashSet<&str>> = HashMap::new();
    for agent in &*agents {
        types.entry(description(agent)).or_default().insert(&agent.info.name);
    }
    for agent in agents.iter_mut().filter(|agent| types[&description(agent)].len() > 1) {
        agent.label = Some(format!("{} ({})", agent.label(), agent.info.name));
    }
}
