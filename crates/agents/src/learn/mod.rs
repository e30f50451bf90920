//! Q-learning, with a table or with weighted features.
//!
//! [`general`] learns any game. [`agent_type`] is much faster, and serves a solo game that has at
//! most five moves: each has a fixed column, so it lists no moves and imagines no position. The two
//! share all but their loops over an episode.

mod agent;
mod features;
mod file;
pub mod general;
mod learner;
mod opponents;
mod q_function;
mod settings;
mod solo;
mod summary;
mod table;

use arena_core::model::{Game, Terms};
use features::Features;
pub use features::columns;
pub use file::check_version;
use learner::{Learner, Method};
use q_function::{Policy, QFunction};
use settings::Settings;
pub use settings::reward_params;
pub use solo::agent_type;
pub use table::StateKey;

/// The name of the agent.
pub const AGENT: &str = "qlearning";

/// The moves in one row of values. Each has a column, in the order of the legal moves. Saved tables
/// hold the columns, so they never change.
const COLUMNS: usize = 5;

/// A number for each move, legal or not. Loops over it have a fixed length, which is much faster.
pub type PerMove = [f64; COLUMNS];

/// The defaults that suit a game.
pub struct Defaults {
    /// The default of `features`.
    pub features: &'static str,
    /// The default of `discount`.
    pub discount: f64,
    /// The default of `exploration`.
    pub exploration: f64,
    /// The default of `death_price` in a solo game. A match has none, but rewards for its endings.
    pub death_price: Option<f64>,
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
