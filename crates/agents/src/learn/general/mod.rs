//! Q-learning for any game: any number of seats and moves, by self-play or against other agents.

mod episode;
mod player;

use arena_core::model::{AgentType, Game};

use super::{Defaults, StateKey, agent};
use crate::Foresight;

/// The agent `qlearning`. In a match it may train against `random`, and against those of the
/// game's `agents` that are no outside program.
pub fn agent_type<G: GeneralLearnable>(
    defaults: &Defaults,
    agents: &[AgentType<G>],
) -> AgentType<G> {
    let mut opponents = Vec::new();
    if defaults.death_price.is_none() {
        opponents.extend(agents.iter().filter(|agent| !agent.info().outside).cloned());
        opponents.push(AgentType::random());
    }
    agent::declare::<G, episode::Trainer<G>>(defaults, opponents)
}

/// Any game, as a learner sees it. Every position that these methods get is
/// [imagined](Foresight::imagine) by the seat to move.
pub trait GeneralLearnable: Foresight {
    /// The game's name, which its policy files hold.
    fn name(&self) -> String;

    /// The features of `features = "simple"`. By default they are 1 and each term that is one
    /// number, as the game gives it.
    fn simple_features(&self) -> SimpleFeatures<Self> {
        let terms = self.terms_in_setup().into_iter().map(|term| term.info);
        let numbers = terms.filter(|term| !term.is_list && term.patterns.is_none());
        let mut formulas = vec![("bias".to_owned(), "1".to_owned())];
        let others = numbers.filter(|term| term.name != "bias");
        formulas.extend(others.map(|term| (term.name.clone(), term.name)));
        SimpleFeatures::Formulas(formulas)
    }

    /// Writes what a table tells positions apart by, always in the same number of bits. Positions
    /// with one key have the same moves. Saved tables hold these, so they never change.
    fn table_key(&self, state: &Self::State, key: &mut StateKey);

    /// Whatever in the set-up gives the keys their meaning, in words.
    fn table_scope(&self) -> String;
}

/// Appends every feature of the first move, then those of the second, and so on.
pub type MeasureMoves<G> = fn(&G, &<G as Game>::State, &[<G as Game>::Move], &mut Vec<f64>);

/// A game's built-in features.
pub enum SimpleFeatures<G: Game> {
    /// The name and the formula of each.
    Formulas(Vec<(String, String)>),
    /// Their names, and what measures them faster than formulas would.
    Native(&'static [&'static str], MeasureMoves<G>),
}

impl<G: Game> SimpleFeatures<G> {
    /// Features with these names and formulas, each a tenth as large as its formula. That keeps
    /// the weights from diverging at the default learning rate.
    pub fn in_tenths(features: &[(&str, &str)]) -> Self {
        let scaled = |&(name, text): &(&str, &str)| (name.to_owned(), format!("0.1 * ({text})"));
        Self::Formulas(features.iter().map(scaled).collect())
    }

    fn names(&self) -> Vec<String> {
        match self {
            Self::Formulas(formulas) => formulas.iter().map(|(name, _)| name.clone()).collect(),
            Self::Native(names, _) => names.iter().map(|&name| name.to_owned()).collect(),
        }
    }
}
