//! A game under one set-up with its types still known: what the rest of this folder hides.

use std::sync::Arc;

use crate::model::{AgentType, Game, Params};

pub(super) struct RulesOf<G: Game> {
    pub game: G,
    pub setup: Params,
    pub agents: Vec<Arc<AgentType<G>>>,
}

impl<G: Game> RulesOf<G> {
    pub fn agent(&self, name: &str) -> Result<&AgentType<G>, String> {
        let found = self.agents.iter().find(|agent| agent.info.name == name);
        found.map(|agent| &**agent).ok_or_else(|| format!("this program has no agent `{name}`"))
    }
}
