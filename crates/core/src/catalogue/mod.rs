//! The games that specs may name, with their types hidden.
//!
//! Each trait here is implemented once, for any [`Game`]. So the code above serves every game, and a
//! run pays one dynamic call a game.

mod agent;
mod cell;
mod environments;
mod game;
mod loader;
mod measures;
mod playback;
mod rules;
mod session;
mod state;
mod takeover;
mod tape;

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

pub use agent::{AnyAgent, Choice, PreparedAgent, Preparer};
pub use cell::PreparedCell;
pub use environments::AnyEnvironments;
use game::TypedGame;
pub use game::{AnyGame, GameInfo};
pub use loader::{GameLoader, GameSource, needs_python};
pub use measures::{
    AnyMeasurer, FinalMeasures, MeasureCode, MeasureFunction, MeasureSource, StateFunction,
};
pub use playback::{Moment, Playback, ReplayError};
pub use rules::Rules;
pub use session::{Actor, Session};
pub use state::{AnyState, Chances};
pub use takeover::{Takeover, Trial, TrialConditions};

use crate::model::{AgentType, Definition, Game, InputError, Preset};
pub use crate::play::AnyPlayers;
use crate::text::names;

/// The games and agents that specs may name.
#[derive(Clone, Default)]
pub struct Catalogue {
    games: Vec<Arc<dyn AnyGame>>,
    loader: Option<Arc<dyn GameLoader>>,
    /// For the games that are loaded later.
    presets: Vec<Preset>,
    measure_functions: Vec<MeasureFunction>,
}

impl Catalogue {
    /// A catalogue without games.
    pub fn empty() -> Self {
        Self::default()
    }

    /// Adds a game with just the agents of its definition. It replaces a game of that name.
    pub fn with_definition<G: Game>(mut self, definition: Definition<G>) -> Self {
        let game = definition.into_any();
        let name = &game.info().facts.name;
        match self.games.iter().position(|known| known.info().facts.name == *name) {
            Some(index) => self.games[index] = game,
            None => self.games.push(game),
        }
        self
    }

    /// Whether any of its games has the rules `G`.
    pub fn has_game<G: Game>(&self) -> bool {
        self.games.iter().any(|game| (&**game as &dyn Any).is::<TypedGame<G>>())
    }

    /// Adds an agent to every game that has its rules. It replaces an agent of that name.
    pub fn with_agent<G: Game>(mut self, agent: AgentType<G>) -> Self {
        for game in &mut self.games {
            if let Some(typed) = (&**game as &dyn Any).downcast_ref::<TypedGame<G>>() {
                *game = Arc::new(typed.with_agent(agent.clone()));
            }
        }
        self
    }

    /// Adds a preset to every game that has its base.
    pub fn with_preset(mut self, preset: &Preset) -> Self {
        for game in &mut self.games {
            if let Some(extended) = game.with_preset(preset) {
                *game = extended;
            }
        }
        self.presets.push(preset.clone());
        self
    }

    /// Lets specs name games in Python.
    pub fn with_loader(self, loader: Arc<dyn GameLoader>) -> Self {
        Self { loader: Some(loader), ..self }
    }

    /// Adds a function, which a spec's `[measures]` name by its version.
    pub fn with_measure_function(mut self, function: MeasureFunction) -> Self {
        self.measure_functions.push(function);
        self
    }

    /// The function of a measure that has this version.
    pub fn measure_function(&self, version: &str) -> Option<&MeasureFunction> {
        self.measure_functions.iter().find(|function| function.version == version)
    }

    /// What each game declares.
    pub fn games(&self) -> impl Iterator<Item = &GameInfo> {
        self.games.iter().map(|game| game.info())
    }

    /// The game of a name, in any letter case. A file is looked for in the working folder.
    pub fn game(&self, typed: &str) -> Result<Arc<dyn AnyGame>, InputError> {
        self.game_from(typed, GameSource::Folder(Path::new("")))
    }

    /// The same, with a game in Python taken from `source`.
    pub fn game_from(
        &self,
        typed: &str,
        source: GameSource,
    ) -> Result<Arc<dyn AnyGame>, InputError> {
        let is_named = |game: &&Arc<dyn AnyGame>| names::is_same(&game.info().facts.name, typed);
        if let Some(game) = self.games.iter().find(is_named) {
            return Ok(game.clone());
        }
        if !loader::is_in_python(typed) {
            let known: Vec<_> = self.games().map(|game| game.facts.name.as_str()).collect();
            return Err(format!("unknown game `{typed}`; {}", names::advice(typed, &known)).into());
        }

        let loader = self.loader.as_ref().ok_or_else(|| loader::needs_python(typed))?;
        let game = loader.load(typed, source)?;
        Ok(self.presets.iter().fold(game, |game, preset| game.with_preset(preset).unwrap_or(game)))
    }
}
