//! What comes of training an agent for `arena train`.

use crate::model::Error;

/// Keeps the state of an unfinished training.
pub trait CheckpointStore {
    /// The state to go on from, if there is one.
    fn take_saved(&mut self) -> Option<Vec<u8>>;

    /// Whether it is time to save again.
    fn is_due(&self) -> bool;

    /// Replaces the saved state.
    fn save(&mut self, state: &[u8]) -> Result<(), Error>;
}

/// What a training has learned.
#[derive(Clone, Debug)]
pub struct Trained {
    /// The text of the file from which the agent plays.
    pub file: String,
    /// What it has learned, for people to read.
    pub summary: Option<TrainingSummary>,
}

/// A small table about a trained agent.
#[derive(Clone, Debug)]
pub struct TrainingSummary {
    /// What the table shows.
    pub title: String,
    /// The names of its columns.
    pub columns: Vec<&'static str>,
    /// Each row has a value for each column.
    pub rows: Vec<Vec<Statistic>>,
    /// Sentences that explain it.
    pub notes: Vec<String>,
}

/// One value in a [`TrainingSummary`]. Its kind decides how it is shown.
#[derive(Clone, Debug, PartialEq)]
pub enum Statistic {
    /// A name.
    Label(String),
    /// A number of things.
    Count(u64),
    /// A learned weight.
    Weight(f64),
    /// A probability.
    Chance(f64),
    /// Yes or no.
    Flag(bool),
}
