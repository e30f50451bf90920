//! The catalogue that programs start from.

use std::ops::Deref;

use arena_agents::process::command;
use arena_core::catalogue;
use arena_core::model::{AgentType, Encoding, Game, Preset};

/// The games and agents that specs may name.
// A wrapper, as the core does not know the five games.
#[derive(Clone)]
pub struct Catalogue(catalogue::Catalogue);

impl Catalogue {
    /// The games and agents that arena ships.
    pub fn standard() -> Self {
        Self(arena_games::catalogue())
    }

    /// Adds a game with its own agents, `random` and `command`. It replaces a game of that name.
    pub fn with_game<G: Game>(self) -> Self {
        Self(self.0.with_game::<G>(command()))
    }

    /// Adds an agent to a game of this catalogue. It replaces an agent of that name.
    pub fn with_agent<G: Game>(self, agent: AgentType<G>) -> Self {
        Self(self.0.with_agent(agent))
    }

    /// Lets a game of this catalogue be opened as [`stepwise::Rules`](crate::stepwise::Rules).
    pub fn with_encoding<G: Encoding>(self) -> Self {
        Self(self.0.with_encoding::<G>())
    }

    /// Adds to every game an agent type that is `command` with its command line filled in. A
    /// change of `version` makes its cells different ones, as a change to a watched file does.
    pub fn with_command(self, name: &'static str, command: &str, version: &str) -> Self {
        let version = version.to_owned();
        let preset =
            Preset { name, base: "command", key: "command", value: command.into(), version };
        Self(self.0.with_preset(&preset))
    }
}

impl Deref for Catalogue {
    type Target = catalogue::Catalogue;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
