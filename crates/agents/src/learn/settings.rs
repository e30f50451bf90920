//! The settings of training.

use arena_core::model::{Ending, Lookup, Param, Params, Problem, Terms};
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
    #[serde(flatten)]
    pub(super) rewards: Rewards,
    pub(super) training_seed: u64,
    #[serde(skip)]
    pub(super) max_memory: usize,
}

/// What the end of a game is worth in training.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(untagged)]
pub(super) enum Rewards {
    /// It comes on top of the changes in score.
    Solo {
        death_price: f64,
    },
    Match {
        win_reward: f64,
        draw_reward: f64,
        loss_reward: f64,
    },
}

impl Rewards {
    #[inline]
    pub fn of(self, ending: Ending) -> f64 {
        match (self, ending) {
            (Self::Solo { death_price }, Ending::LOSS) => -death_price,
            (Self::Solo { .. }, _) => 0.0,
            (Self::Match { win_reward, .. }, Ending::WIN) => win_reward,
            (Self::Match { loss_reward, .. }, Ending::LOSS) => loss_reward,
            (Self::Match { draw_reward, .. }, _) => draw_reward,
        }
    }
}

/// Declares `win_reward`, `draw_reward` and `loss_reward`, with these defaults.
pub fn reward_params([win, draw, loss]: [f64; 3]) -> [Param; 3] {
    let reward = |name, help| Param::float(name, -1e6..=1e6, help);
    [
        reward("win_reward", "The reward for a win, in training").default(win),
        reward("draw_reward", "The reward for a draw, in training").default(draw),
        reward("loss_reward", "The reward for a loss, in training").default(loss),
    ]
}

impl Settings {
    /// Declares the settings and the features.
    pub(super) fn params<G: Terms>(defaults: &Defaults) -> Vec<Param> {
        let features = "What it sees: whole positions, built-in features, or named formulas";
        let mut params = vec![
            Param::choice(features::KEY, &["table", "simple"], features)
                .or_table()
                .default(defaults.features)
                .always_shown(),
            Param::int("episodes", 0..=100_000_000_000, "Games to learn from").default(1000),
            Param::float("learning_rate", 0.0..=1.0, "How far a value moves towards its target")
                .default(0.2),
            Param::float("exploration", 0.0..=1.0, "The chance of a random move in training")
                .default(defaults.exploration),
            Param::float("discount", 0.0..=1.0, "What the next value counts for")
                .default(defaults.discount),
        ];
        match defaults.death_price {
            Some(price) => {
                let help = "Taken off the reward for dying, in training";
                params.push(Param::float("death_price", 0.0..=1e6, help).default(price));
            }
            None => params.extend(reward_params([1.0, 0.0, -1.0])),
        }
        params.extend([
            Param::int("training_seed", 0..=i64::MAX, "Seeds the training games").default(1),
            Param::int("max_memory", 1..=131_072, "The most that a table may take, in MiB")
                .default(256)
                .cosmetic(),
            formula::values_param(),
        ]);
        if G::terms().iter().any(|term| term.info.is_distance) {
            params.push(formula::distance_param());
        }
        params
    }

    /// Checks any formulas, and points out what only they would use.
    pub(super) fn resolve<G: Terms>(
        game: &G,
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
        formula::resolve_all(game.terms_in_setup(), &keys, params, lookup)
    }

    /// Reads resolved settings.
    pub fn new(params: &Params) -> Self {
        let rewards = match params.get("death_price") {
            Some(_) => Rewards::Solo { death_price: params.float("death_price") },
            None => Rewards::Match {
                win_reward: params.float("win_reward"),
                draw_reward: params.float("draw_reward"),
                loss_reward: params.float("loss_reward"),
            },
        };
        Self {
            episodes: params.int("episodes") as u64,
            learning_rate: params.float("learning_rate"),
            exploration: params.float("exploration"),
            discount: params.float("discount"),
            rewards,
            training_seed: params.int("training_seed") as u64,
            max_memory: params.int("max_memory") as usize,
        }
    }
}
