//! The catalogue that programs start from.

use std::ops::Deref;
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use arena_agents::process::python_code;
use arena_agents::with_common_agents;
use arena_core::catalogue::{self, GameLoader};
use arena_core::model::{AgentType, Defined, Definition, Game, Preset, digest};

/// Stands for the code of a user's agents. A program that cannot read itself is like no other.
static BUILD: LazyLock<String> = LazyLock::new(|| {
    let program = std::env::current_exe().and_then(std::fs::read);
    digest(&program.unwrap_or_else(|_| format!("{:?}", SystemTime::now()).into_bytes()))
});

/// The games and agents that specs may name.
// A wrapper, as the core knows neither the five games nor `command`.
#[derive(Clone)]
pub struct Catalogue(catalogue::Catalogue);

impl Catalogue {
    /// The games and agents that arena ships.
    pub fn standard() -> Self {
        Self(arena_games::catalogue())
    }

    /// A catalogue without games.
    pub fn empty() -> Self {
        Self(catalogue::Catalogue::empty())
    }

    /// Adds a game with its own agents, `random`, `command` and `python`. It replaces a game of
    /// that name.
    pub fn with_game<G: Defined>(self) -> Self {
        self.with_definition(G::definition())
    }

    /// The same, for a game that is defined at run time.
    pub fn with_definition<G: Game>(self, definition: Definition<G>) -> Self {
        Self(self.0.with_definition(with_common_agents(definition.in_build(&BUILD))))
    }

    /// Adds an agent to a game, and the game if need be. It replaces an agent of that name.
    pub fn with_agent<G: Defined>(self, agent: AgentType<G>) -> Self {
        let catalogue = if self.has_game::<G>() { self } else { self.with_game::<G>() };
        Self(catalogue.0.with_agent(agent.in_build(&BUILD)))
    }

    /// Adds to every game an agent type that is `python` with its `code` filled in. A change of
    /// `version` makes its cells different ones, as a change to a watched file does.
    pub fn with_python_agent(self, name: &str, code: &str, version: &str) -> Self {
        let preset = Preset {
            name: name.to_owned(),
            base: python_code::TYPE,
            key: python_code::KEY,
            value: code.into(),
            version: version.to_owned(),
        };
        Self(self.0.with_preset(&preset))
    }

    /// Lets specs name games in Python, as the package does.
    pub fn with_loader(self, loader: Arc<dyn GameLoader>) -> Self {
        Self(self.0.with_loader(loader))
    }

    /// Adds a function that a spec's `[measures]` may name, as the Python package does.
    #[doc(hidden)]
    pub fn with_measure_function(self, function: catalogue::MeasureFunction) -> Self {
        Self(self.0.with_measure_function(function))
    }
}

impl Deref for Catalogue {
    type Target = catalogue::Catalogue;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
