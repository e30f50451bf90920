//! An agent type that stands for one command line, as a Python class does in the package.

use super::command;
use crate::model::{AgentType, Game};

/// The command is a default, so it gets no column. It may name a temporary file, so only `version`
/// tells whether saved games are this agent's.
pub fn preset_command<G: Game>(name: &'static str, line: &str, version: &str) -> AgentType<G> {
    let mut agent = command::<G>();
    agent.info.name = name;
    for param in agent.info.params.iter_mut().filter(|param| param.name == "command") {
        (param.required, param.cosmetic, param.default) = (false, true, Some(line.into()));
    }

    let (resolve, version) = (agent.resolve, version.to_owned());
    agent.resolve = Box::new(move |game, params, lookup| {
        params.watch(name, version.clone());
        resolve(game, params, lookup)
    });
    agent
}
