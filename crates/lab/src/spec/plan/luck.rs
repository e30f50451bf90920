//! The sources of luck that a plan sweeps: trainings, and starts such as mazes or given deals.
//!
//! A verdict is about agents, so `compare` and `tune` count these values as a sample.

use arena_core::catalogue::GameInfo;
use arena_core::model::{Kind, Value};
use itertools::Itertools;

use super::{AgentConfig, Cell, Plan};
use crate::table::Column;

/// So many trainings, openings or starts make a sample that can carry a verdict.
pub(crate) const SAMPLE_SIZE: usize = 10;
/// The key of every learner that decides how its training goes.
pub(crate) const TRAINING_SEED: &str = "training_seed";
/// The labels that say which training an agent comes from.
const SEED_LABELS: [&str; 2] = ["seed", TRAINING_SEED];

impl AgentConfig {
    /// The seed of the training that it comes from, if its labels give one.
    pub(crate) fn labelled_seed(&self) -> Option<&Value> {
        SEED_LABELS.into_iter().find_map(|key| self.labels.get(key))
    }

    /// The seed of its training, if it is a learner. One that plays a saved policy is none.
    pub(crate) fn learner_seed(&self) -> Option<&Value> {
        self.params.get(TRAINING_SEED)
    }

    /// Whether its play depends on the luck of a training.
    pub(crate) fn is_trained(&self) -> bool {
        let has_episodes = self.params.get("episodes") != Some(&Value::Int(0));
        self.labelled_seed().is_some() || self.learner_seed().is_some() && has_episodes
    }
}

impl Cell {
    /// Whether its deals work through a list of openings.
    pub(crate) fn has_opening_list(&self) -> bool {
        self.starts.is_some_and(|length| length > 1)
    }

    /// Its values in some keys of the set-up. A file counts by its contents, and not by its name.
    pub(crate) fn start(&self, keys: &[String]) -> Vec<Option<String>> {
        let value = |key: &String| match self.setup.attachment(key) {
            Some(file) => Some(file.digest.clone()),
            None => self.setup.get(key).map(Value::to_string),
        };
        keys.iter().map(value).collect()
    }
}

impl Plan {
    /// The swept keys of the set-up that say where a game starts, as `layout` and `deal` do.
    /// Those are texts or files, whereas a number, a flag or a choice sets a rule.
    pub(crate) fn start_keys(&self, game: &GameInfo) -> Vec<String> {
        if self.cells.iter().any(Cell::has_opening_list) {
            return Vec::new();
        }

        let texts = game.setup.iter().filter(|param| matches!(param.kind, Kind::Text | Kind::File));
        let keys = texts.map(|param| param.name.clone());
        keys.filter(|key| self.start_count(std::slice::from_ref(key)) > 1).collect()
    }

    /// How many different values the cells have in some keys of the set-up.
    pub(crate) fn start_count(&self, keys: &[String]) -> usize {
        self.cells.iter().map(|cell| cell.start(keys)).unique().count()
    }

    /// Whether a column holds the seeds of trainings: a learner's own, or those of a label.
    pub fn is_training_seed(&self, column: &Column) -> bool {
        column.key() == TRAINING_SEED
            || SEED_LABELS.contains(&column.key()) && self.is_user_label(column)
    }

    /// The columns of the training seeds that are swept.
    pub fn training_seed_columns(&self) -> Vec<String> {
        let mut columns = Vec::new();
        for (column, varies) in self.label_schema().into_iter().zip(self.varying()) {
            if varies && self.is_training_seed(&column) {
                columns.push(column.name);
            }
        }
        columns
    }
}
