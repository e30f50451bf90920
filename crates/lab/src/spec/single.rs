//! One set-up and one agent from flags alone, for the commands that take no spec.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use arena_core::catalogue::{AnyGame, GameInfo, PreparedCell, Rules};
use arena_core::model::{Error, Lookup, Params, Value};
use arena_core::play::Halt;

use super::checked::section::ParamSection;
use super::checked::{self, CheckedAgent};
use super::error::{Checked, Place, SpecError};
use super::node::{Entry, Node};
use super::overrides::{self, Override, Scope};
use super::{Entrant, planner};

/// A game under one set-up, with at most one agent.
pub struct Single {
    pub rules: Arc<dyn Rules>,
    pub setup: Params,
    pub agent: Option<Entrant>,
    pub notes: Vec<String>,
}

impl Single {
    /// The `setup` values win over `setup.KEY` overrides. Both `agent.KEY` and
    /// `opponent.KEY` apply to `agent`. With `strict`, a missing maze is an error.
    pub fn resolve(
        game: &dyn AnyGame,
        setup: &[(&str, Value)],
        agent: Option<&str>,
        changes: &[Override],
        strict: bool,
    ) -> Result<Self, Error> {
        let resolve = || {
            let (section, drafts) = read(game.info(), setup, agent, changes)?;
            let mut lookup = Lookup { strict, ..Lookup::default() };
            let folder = Path::new("");
            let mut setup = section.combinations(folder).remove(0);
            let rules = planner::resolve_setup(game, &section, &mut setup, &mut lookup)?;
            let agent = planner::entrants(&drafts, &*rules, folder, &mut lookup)?.pop();
            Ok(Self { rules, setup, agent, notes: lookup.notes })
        };
        resolve().map_err(SpecError::without_file)
    }

    /// Builds what the agent needs, telling `listener` how far a long preparation has come.
    pub fn prepare(
        self,
        cancel: &AtomicBool,
        listener: &mut dyn arena_core::model::Listener,
    ) -> Result<Arc<PreparedCell>, Error> {
        let entrants: Vec<_> =
            self.agent.iter().map(|agent| (&*agent.kind, &agent.params)).collect();
        PreparedCell::prepare(self.rules, &entrants, cancel, listener).map(Arc::new).map_err(
            |halt| match halt {
                Halt::Cancelled => Error::Interrupted,
                Halt::Unusable { fault, .. } => {
                    Error::Failed(format!("the agent cannot play: {fault}"))
                }
            },
        )
    }

    /// Finds the faults of the flags alone, which no set-up could mend.
    pub fn check_flags(
        game: &dyn AnyGame,
        agent: Option<&str>,
        changes: &[Override],
    ) -> Result<(), Error> {
        read(game.info(), &[], agent, changes).map(drop).map_err(SpecError::without_file)
    }
}

/// One agent from flags alone, for a set-up that is already resolved.
pub fn lone_agent(
    game: &dyn AnyGame,
    rules: &dyn Rules,
    agent: &str,
    changes: &[Override],
) -> Result<Entrant, Error> {
    let resolve = || {
        let (_, agents) = read(game.info(), &[], Some(agent), changes)?;
        Ok(planner::entrants(&agents, rules, Path::new(""), &mut Lookup::default())?.remove(0))
    };
    resolve().map_err(SpecError::without_file)
}

fn read<'a>(
    game: &'a GameInfo,
    values: &[(&str, Value)],
    agent: Option<&str>,
    changes: &[Override],
) -> Checked<(ParamSection<'a>, Vec<CheckedAgent<'a>>)> {
    let place = Place::Flag("".into());
    let for_agent = |change: &&Override| matches!(change.scope, Scope::Agent | Scope::Opponent);
    let is_stray = |change: &&Override| {
        change.scope != Scope::Setup && !(agent.is_some() && for_agent(change))
    };
    if let Some(stray) = changes.iter().find(is_stray) {
        return Err(stray
            .entry
            .place
            .error("only setup.KEY applies here, and agent.KEY once an agent is named"));
    }

    let entry = |(key, value): &(&str, Value)| Entry {
        key: (*key).to_owned(),
        place: place.clone(),
        node: Node::scalar(value.clone(), &place),
    };
    let mut setup = ParamSection::new(&game.setup, &place);
    let entries =
        overrides::in_scope(changes, Scope::Setup).cloned().chain(values.iter().map(entry));
    set_all(&mut setup, entries, &|key| checked::unknown_setup_key(game, key))?;
    let Some(name) = agent else { return Ok((setup, Vec::new())) };

    let info = game.agent(name).map_err(|cause| place.error(cause))?;
    let mut section = ParamSection::new(&info.params, &place);
    let entries = changes.iter().filter(for_agent).map(|change| change.entry.clone());
    set_all(&mut section, entries, &|key| checked::unknown_agent_key(game, info, key))?;
    Ok((setup, vec![CheckedAgent { info, label: None, section }]))
}

fn set_all(
    section: &mut ParamSection,
    entries: impl Iterator<Item = Entry>,
    unknown: &dyn Fn(&str) -> String,
) -> Checked<()> {
    for entry in entries {
        if !section.change(&entry)? {
            return Err(entry.place.error(unknown(&entry.key)));
        }
        if section.size() > 1 {
            return Err(entry.place.error("a sweep needs `arena run`; give one value here"));
        }
    }
    Ok(())
}
