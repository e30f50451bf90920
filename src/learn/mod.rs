//! Q-learning for solo games, with a table or with weighted features.

mod agent;
mod features;
mod file;
mod learner;
mod table;
mod training;
mod values;

use crate::model::Game;
pub(crate) use agent::agent_type;
use features::Features;
pub(crate) use learner::Learner;
pub(crate) use table::Key;
use training::Training;
pub(crate) use values::{Policy, Values};

/// The name of the agent.
pub(crate) const AGENT: &str = "qlearning";

/// The most legal moves in a position.
const MAX_MOVES: usize = 5;

/// The defaults that suit a game.
pub(crate) struct Defaults {
    pub features: &'static str,
    pub discount: f64,
    pub death_price: f64,
}

/// A solo game that hides nothing, as a learner sees it.
pub(crate) trait Learnable: for<'a> Game<View<'a> = &'a <Self as Game>::State> {
    const DEFAULTS: Defaults;

    /// The names of [`Learnable::simple_features`].
    const SIMPLE: &[&str];

    /// Appends the built-in features of each move. `spare` is any position, free to overwrite.
    fn simple_features(
        &self,
        state: &Self::State,
        moves: &[Self::Move],
        spare: &mut Self::State,
        features: &mut Vec<f64>,
    );

    /// Writes what a table tells positions apart by, always in the same number of bits. Saved
    /// tables hold these, so they never change.
    fn table_key(&self, state: &Self::State, key: &mut Key);

    /// A move's column in a table, below [`MAX_MOVES`]. It never changes either.
    fn table_column(&self, state: &Self::State, mv: Self::Move) -> usize;

    /// Whatever in the set-up gives the keys their meaning, in words.
    fn table_scope(&self) -> String;
}
