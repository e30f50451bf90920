//! The settings of training.

use arena_core::model::{Lookup, Param, Params, Problem, Terms};
use serde::Serialize;

use super::Defaults;
use super::features::{self, FORMULAS};
use crate::formula;

/// How a policy is learned. The same settings always give the same policy.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Settings {
    pub episodes: u64,
    pub(super) learning_rate: f64,
    pub(super) exploration: f64,
    pub(super) discount: f64,
    pub(super) death_price: f64,
    pub(super) training_seed: u64,
    #[serde(skip)]
    pub(super) max_memory: usize,
}

impl Settings {
    /// Declares the settings and the features.
    pub(super) fn params(defaults: &Defaults) -> [Param; 10] {
        let features = "What it sees: whole positions, built-in features, or named formulas";
        [
            Param::choice(features::KEY, &["table", "simple"], features)
                .or_table()
                .default(defaults.features)
                .always_shown(),
            Param::int("episodes", 0..=100_000_000_000, "Games to learn from").default(1000),
            Param::float("learning_rate", 0.0..=1.0, "How far a value moves towards its target")
                .default(0.2),
            Param::float("exploration", 0.0..=1.0, "The chance of a random move in training")
                .default(0.05),
            Param::float("discount", 0.0..=1.0, "What the next value counts for")
                .default(defaults.discount),
            Param::float("death_price", 0.0..=1e6, "Taken off the reward for dying, in training")
                .default(defaults.death_price),
            Param::int("training_seed", 0..=i64::MAX, "Seeds the training games").default(1),
            Param::int("max_memory", 1..=131_072, "The most that a table may take, in MiB")
                .default(256)
                .cosmetic(),
            formula::values_param(),
            formula::distance_param(),
        ]
    }

    /// Checks any formulas, and points out what only they would use.
    pub(super) fn resolve<G: Terms>(
        params: &mut Params,
        lookup: &mut Lookup,
    ) -> Result<(), Problem> {
        let keys = features::formula_keys(params);
        if keys.is_empty() {
            let has_values = params.table("params").next().is_some();
            if has_values || params.is_given("distance") {
                lookup.note("`params` and `distance` affect only features that are formulas");
            }
            // Its default would show in tables as if it were used.
            params.values.remove("distance");
            return Ok(());
        }

        if params.is_given(features::KEY) {
            let message = "`features` is both a word and a table of formulas; keep one";
            return Err(Problem::new(features::KEY, message));
        }
        params.set(features::KEY, FORMULAS);
        formula::resolve_all::<G>(&keys, params, lookup)
    }

    /// Reads resolved settings.
    pub fn new(params: &Params) -> Self {
        Self {
            episodes: params.int("episodes") as u64,
            learning_rate: params.float("learning_rate"),
            exploration: params.float("exploration"),
            discount: params.float("discount"),
            death_price: params.float("death_price"),
            training_seed: params.int("training_seed") as u64,
            max_memory: params.int("max_memory") as usize,
        }
    }
}
