//! A game's definition with its types hidden.

use std::any::Any;
use std::sync::Arc;

use super::Rules;
use crate::model::{
    AgentInfo, AgentType, Definition, Facts, Game, InputError, Lookup, Param, Params, Position,
    Preset, Problem, TermInfo, Value,
};
use crate::play::{Seating, TypedRules};
use crate::text::names;

/// What a game and its agents declare.
pub struct GameInfo {
    /// Its name, and what it counts.
    pub facts: Facts,
    /// The keys of its `[setup]`.
    pub setup: Vec<Param>,
    /// See [`Notation::POSITION_KEYS`](crate::model::Notation::POSITION_KEYS).
    pub position_keys: &'static [&'static str],
    /// The agents that play it.
    pub agents: Vec<AgentInfo>,
    /// What its formulas can name.
    pub terms: Vec<TermInfo>,
}

impl GameInfo {
    /// The agent of a name, in any letter case. A class name such as `AlphaBetaAgent` works too.
    pub fn agent(&self, typed: &str) -> Result<&AgentInfo, InputError> {
        let folded = names::fold(typed);
        let named = |name: &str| self.agents.iter().find(|agent| names::fold(&agent.name) == name);
        named(&folded).or_else(|| named(folded.strip_suffix("agent")?)).ok_or_else(|| {
            let known: Vec<_> = self.agents.iter().map(|agent| agent.name.as_str()).collect();
            let advice = names::advice(typed, &known);
            format!("{} has no agent `{typed}`; {advice}", self.facts.name).into()
        })
    }
}

/// A [`Definition`] with its types hidden.
pub trait AnyGame: Any + Send + Sync {
    /// What it declares.
    fn info(&self) -> &GameInfo;

    /// Completes and checks a set-up.
    fn resolve(&self, setup: &mut Params, lookup: &mut Lookup) -> Result<(), Problem>;

    /// The rules under a resolved set-up.
    fn rules(&self, setup: &Params) -> Result<Arc<dyn Rules>, Problem>;

    /// See [`Notation::implied_setup`](crate::model::Notation::implied_setup).
    fn implied_setup(&self, position: &Position) -> Vec<(&'static str, Value)>;

    /// See [`Notation::read_records`](crate::model::Notation::read_records).
    fn read_records(&self, file: &[u8]) -> Option<Result<Vec<Position>, InputError>>;

    /// The same game with one more agent, if it has the preset's base.
    fn with_preset(&self, preset: &Preset) -> Option<Arc<dyn AnyGame>>;
}

impl<G: Game> Definition<G> {
    /// The game with its types hidden.
    pub fn into_any(self) -> Arc<dyn AnyGame> {
        Arc::new(TypedGame::new(self))
    }
}

pub(super) struct TypedGame<G: Game> {
    info: GameInfo,
    definition: Arc<Definition<G>>,
}

impl<G: Game> TypedGame<G> {
    pub fn new(definition: Definition<G>) -> Self {
        let mut setup = definition.setup.clone();
        let scoring = &definition.facts.scoring;
        if scoring.sum.is_some() {
            let help = "The agent's seat, from 0; `each` plays each deal from every seat";
            setup.push(Param::any(Seating::KEY, help).default("each"));
        } else if scoring.is_match() {
            let help = "The agent's side; `both` plays each deal twice, with the sides swapped";
            let sides = ["both", "first", "second"];
            setup.push(Param::choice(Seating::KEY, &sides, help).default("both"));
        }

        let info = GameInfo {
            facts: definition.facts.clone(),
            setup,
            position_keys: definition.notation.map_or(&[], |notation| notation.position_keys),
            agents: definition.agents.iter().map(|agent| agent.info().clone()).collect(),
            terms: definition.terms.iter().map(|term| term.info.clone()).collect(),
        };
        Self { info, definition: Arc::new(definition) }
    }

    pub fn with_agent(&self, agent: AgentType<G>) -> Self {
        Self::new(Definition::clone(&self.definition).agents([agent]))
    }
}

impl<G: Game> AnyGame for TypedGame<G> {
    fn info(&self) -> &GameInfo {
        &self.info
    }

    fn resolve(&self, setup: &mut Params, lookup: &mut Lookup) -> Result<(), Problem> {
        (self.definition.resolve)(setup, lookup)
    }

    fn rules(&self, setup: &Params) -> Result<Arc<dyn Rules>, Problem> {
        let setup = setup.completed(&self.info.setup);
        Ok(Arc::new(TypedRules::new(self.definition.clone(), setup)?))
    }

    fn implied_setup(&self, position: &Position) -> Vec<(&'static str, Value)> {
        let notation = self.definition.notation;
        notation.map_or(Vec::new(), |notation| (notation.implied_setup)(position))
    }

    fn read_records(&self, file: &[u8]) -> Option<Result<Vec<Position>, InputError>> {
        (self.definition.notation?.read_records)(file)
    }

    fn with_preset(&self, preset: &Preset) -> Option<Arc<dyn AnyGame>> {
        let base = self.definition.agents.iter().find(|agent| agent.info().name == preset.base)?;
        Some(Arc::new(self.with_agent(base.with_preset(preset))))
    }
}
