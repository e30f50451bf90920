//! One set-up and one agent from flags alone, for the commands that take no spec.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use arena_core::catalogue::{AnyGame, GameInfo, PreparedCell, Rules};
use arena_core::model::{AgentInfo, Error, Listener, Lookup, Params, Value};
use arena_core::play::Halt;
use arena_core::text::names;

use super::resolve;
use crate::spec::grid::{AgentGrid, ParamGrid, unknown_key};
use crate::spec::plan::AgentConfig;
use crate::spec::syntax::{Entry, Override, Place, Scope, SpecResult, in_scope};

/// A game under one set-up, with at most one agent, that belongs to no plan.
pub struct AdHocCell {
    /// The game under that set-up.
    pub rules: Arc<dyn Rules>,
    /// The set-up, with its defaults and computed values.
    pub setup: Params,
    /// The agent, if one was named.
    pub agent: Option<AgentConfig>,
    /// What the user should be told.
    pub notes: Vec<String>,
}

impl AdHocCell {
    /// The `setup` values win over `setup.KEY` overrides. Both `agent.KEY` and `opponent.KEY` apply
    /// to `agent`. With `strict`, a missing maze is an error.
    pub fn resolve(
        game: &dyn AnyGame,
        setup: &[(&str, Value)],
        agent: Option<&str>,
        overrides: &[Override],
        strict: bool,
    ) -> Result<Self, Error> {
        let flags = Flags::read(game.info(), setup, agent, overrides)?;
        let mut lookup = Lookup { strict, ..Lookup::default() };
        let folder = Path::new("");
        let mut setup = flags.setup.combinations(folder).remove(0);
        let rules = resolve::setup(game, &flags.setup, &mut setup, &mut lookup)?;
        let agent = resolve::agents(flags.agent.as_slice(), &*rules, folder, &mut lookup)?.pop();
        Ok(Self { rules, setup, agent, notes: lookup.notes })
    }

    /// Finds the mistakes in the flags that would be wrong under any set-up.
    pub fn check_flags(
        game: &dyn AnyGame,
        agent: Option<&str>,
        overrides: &[Override],
    ) -> Result<(), Error> {
        Flags::read(game.info(), &[], agent, overrides)?;
        Ok(())
    }

    /// Builds what the agent needs, telling `listener` how far a long preparation has come.
    pub fn prepare(
        self,
        cancel: &AtomicBool,
        listener: &mut dyn Listener,
    ) -> Result<Arc<PreparedCell>, Error> {
        let agents: Vec<_> = self.agent.iter().map(|agent| (&*agent.kind, &agent.params)).collect();
        match PreparedCell::prepare(self.rules, &agents, cancel, listener) {
            Ok(prepared) => Ok(Arc::new(prepared)),
            Err(Halt::Cancelled) => Err(Error::Interrupted),
            Err(Halt::Unusable { fault, .. }) => {
                Err(Error::Failed(format!("the agent cannot play: {fault}")))
            }
        }
    }
}

/// One agent from flags alone, for a set-up that is already resolved.
pub fn resolve_agent(
    game: &dyn AnyGame,
    rules: &dyn Rules,
    agent: &str,
    overrides: &[Override],
) -> Result<AgentConfig, Error> {
    let flags = Flags::read(game.info(), &[], Some(agent), overrides)?;
    let mut lookup = Lookup::default();
    Ok(resolve::agents(flags.agent.as_slice(), rules, Path::new(""), &mut lookup)?.remove(0))
}

/// The settings of an agent's training among some `agent.KEY` overrides, and then the others, which
/// come to change just that type's parameters.
pub(crate) fn training_settings(
    agent: &AgentInfo,
    overrides: &[Override],
) -> Result<(Params, Vec<Override>), Error> {
    let declared = agent.training.as_deref().unwrap_or_default();
    let mut grid = ParamGrid::new(declared, &Place::Unknown);
    let unknown = |key: &str| {
        let valid: Vec<_> = declared.iter().chain(&agent.params).map(|it| &*it.name).collect();
        let advice = names::advice(key, &valid);
        format!("the training of `{}` has no key `{key}`; {advice}", agent.name)
    };
    let mut others = Vec::new();
    for change in overrides {
        if ParamGrid::new(&agent.params, &Place::Unknown).declares(&change.entry) {
            others.push(Override { agent_type: Some(agent.name.clone()), ..change.clone() });
        } else {
            set_single(&mut grid, &change.entry, unknown)?;
        }
    }

    let mut settings = grid.combinations(Path::new("")).remove(0);
    settings
        .attach_files(declared, &mut Lookup::default())
        .map_err(|problem| grid.locate(problem))?;
    Ok((settings, others))
}

/// Grids of one combination each.
struct Flags<'a> {
    setup: ParamGrid<'a>,
    agent: Option<AgentGrid<'a>>,
}

impl<'a> Flags<'a> {
    fn read(
        game: &'a GameInfo,
        setup_values: &[(&str, Value)],
        agent: Option<&str>,
        overrides: &[Override],
    ) -> SpecResult<Self> {
        let mut agent_entries = Vec::new();
        for Override { scope, entry, .. } in overrides {
            match scope {
                Scope::Setup => {}
                Scope::Agent | Scope::Opponent if agent.is_some() => agent_entries.push(entry),
                _ => {
                    let message =
                        "only setup.KEY applies here, and agent.KEY once an agent is named";
                    return Err(entry.place.error(message));
                }
            }
        }

        let mut setup = ParamGrid::new(&game.setup, &Place::Unknown);
        let unknown = |key: &str| unknown_key::of_setup(game, key);
        for entry in in_scope(overrides, Scope::Setup) {
            set_single(&mut setup, entry, unknown)?;
        }
        for (key, value) in setup_values {
            set_single(&mut setup, &Entry::scalar(key, value.clone(), &Place::Unknown), unknown)?;
        }
        let Some(name) = agent else { return Ok(Self { setup, agent: None }) };

        let mut agent = AgentGrid::of_type(game, name, &Place::Unknown)?;
        let info = agent.info;
        for entry in agent_entries {
            let entry = agent.qualify(entry);
            set_single(&mut agent.params, &entry, |key| unknown_key::of_agent(game, info, key))?;
        }
        Ok(Self { setup, agent: Some(agent) })
    }
}

/// Sets a key to one value. `unknown` gives the message for a key that is not declared.
fn set_single(
    grid: &mut ParamGrid,
    entry: &Entry,
    unknown: impl FnOnce(&str) -> String,
) -> SpecResult<()> {
    if !grid.declares(entry) {
        return Err(entry.place.error(unknown(&entry.key)));
    }
    grid.set_if_declared(entry)?;
    if grid.size() > 1 {
        return Err(entry.place.error("a sweep needs `arena run`; give one value here"));
    }
    Ok(())
}
