//! Q-learning for solo games, with a table or with weighted features.

mod agent;
mod features;
mod file;
mod learner;
mod q_function;
mod settings;
mod summary;
mod table;

pub use agent::agent_type;
use arena_core::model::{Game, Terms};
use features::Features;
pub use features::columns;
use learner::Learner;
use q_function::{Policy, QFunction};
use settings::Settings;
pub use table::StateKey;

/// The name of the agent.
pub const AGENT: &str = "qlearning";

/// The most moves that a game may have. Each has a column, in the order of the legal moves. Saved
/// tables hold the columns, so they never change.
const COLUMNS: usize = 5;

/// A number for each move, legal or not. Loops over it have a fixed length, which is much faster.
pub type PerMove = [f64; COLUMNS];

/// The defaults that suit a game.
pub struct Defaults {
    /// The default of `features`.
    pub features: &'static str,
    /// The default of `discount`.
    pub discount: f64,
    /// The default of `death_price`.
    pub death_price: f64,
}

/// A solo game that hides nothing, as a learner sees it.
pub trait Learnable: Terms + for<'a> Game<View<'a> = &'a <Self as Game>::State> {
    /// The game's name, which its policy files hold.
    const NAME: &str;

    /// The defaults of the parameters.
    const DEFAULTS: Defaults;

    /// The names of [`Learnable::simple_features`].
    const SIMPLE: &[&str];

    /// A bit for the column of each legal move.
    fn legal_columns(&self, state: &Self::State) -> u8;

    /// The move that a legal column stands for.
    fn move_in(&self, state: &Self::State, column: usize) -> Self::Move;

    /// Writes a row for each built-in feature, with any finite number for a move that is not legal.
    /// `spare` is some position, free to overwrite.
    fn simple_features(&self, state: &Self::State, spare: &mut Self::State, rows: &mut [PerMove]);

    /// Writes what a table tells positions apart by, always in the same number of bits. Saved
    /// tables hold these, so they never change.
    fn table_key(&self, state: &Self::State, key: &mut StateKey);

    /// Whatever in the set-up gives the keys their meaning, in words.
    fn table_scope(&self) -> String;
}
