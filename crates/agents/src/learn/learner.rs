//! Q-learning (Watkins, 1989), as Berkeley's CS188 sets it: after each move, its value moves
//! towards the reward plus the discounted value of the best next move.

use arena_core::model::{Ending, Fault, FaultKind, Params, Preparation, Problem, Rng};
use arena_core::text::words;

use super::features::{FeatureExtractor, FeatureValues};
use super::q_function::{max_value, pick, pick_best};
use super::{Features, Learnable, Policy, QFunction, Settings};

/// Moves between reports of progress: a few milliseconds.
const REPORT_INTERVAL: u64 = 1 << 12;

/// After so many moves more, an episode is cut off if the training is cancelled.
const LONG_EPISODE: u64 = 1 << 14;

/// No game's rewards come near this, so a larger error means that the weights are running away.
const MAX_ERROR: f64 = 1e8;

/// Training in progress.
pub struct Learner<G: Learnable> {
    pub training: Settings,
    pub policy: Policy,
    /// How many episodes and moves it has played.
    pub episodes: u64,
    pub moves: u64,
    extractor: FeatureExtractor<G>,
    /// Deals and explores. It is independent of every measured game's stream.
    rng: Rng,
}

impl<G: Learnable> Learner<G> {
    /// An untrained learner, from resolved parameters.
    pub fn new(params: &Params) -> Result<Self, Problem> {
        let training = Settings::new(params);
        let features = Features::of(params);
        Ok(Self {
            training,
            extractor: FeatureExtractor::new(&features)?,
            policy: Policy::untrained(features, G::SIMPLE),
            episodes: 0,
            moves: 0,
            rng: Rng::from_seed(training.training_seed),
        })
    }

    /// Plays on until `episodes` are done. `progress` hears how many are, and stops it by failing.
    pub fn train_to(
        &mut self,
        game: &G,
        episodes: u64,
        progress: &mut dyn FnMut(u64) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        while self.episodes < episodes {
            progress(self.episodes)?;
            self.play_batch(game, episodes, progress)?;
        }
        progress(self.episodes)
    }

    /// Plays all the episodes of its settings, going on from a checkpoint and saving others.
    pub fn train_with_checkpoints(
        &mut self,
        game: &G,
        preparation: &Preparation,
    ) -> Result<(), Fault> {
        if let Some(saved) = preparation.resumed()? {
            (self.episodes, self.moves, self.rng, self.policy.values) = saved;
        }

        let total = self.training.episodes;
        while self.episodes < total {
            let state = || (self.episodes, self.moves, &self.rng, &self.policy.values);
            preparation.checkpoint(self.episodes, total, state)?;
            self.play_batch(game, total, &mut |done| {
                preparation.progress("training", done, total)
            })?;
        }
        Ok(())
    }

    /// Plays whole episodes for [`REPORT_INTERVAL`] moves, or until `episodes` are done. Only a
    /// very long episode reports its `progress`, as no checkpoint can be saved in the middle of one.
    fn play_batch(
        &mut self,
        game: &G,
        episodes: u64,
        progress: &mut dyn FnMut(u64) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        // References, so that a swap moves no features.
        let mut now = &mut FeatureValues::default();
        let mut next = &mut FeatureValues::default();
        let Settings { learning_rate, exploration, discount, death_price, .. } = self.training;

        let batch_end = self.moves + REPORT_INTERVAL;
        while self.episodes < episodes && self.moves < batch_end {
            let mut state = game.start(self.episodes, &mut self.rng);
            let mut score = game.outcome(&state).score as f64;
            self.observe(game, &state, now)?;
            while game.turn(&state).is_some() {
                if self.moves.is_multiple_of(REPORT_INTERVAL)
                    && self.moves > batch_end + LONG_EPISODE
                {
                    progress(self.episodes)?;
                }

                let q_values = self.policy.values.q_values(now);
                let column = if self.rng.unit() < exploration {
                    pick(now.legal, &mut self.rng)
                } else {
                    pick_best(&q_values, now.legal, &mut self.rng)
                };
                let mv = game.move_in(&state, column);
                game.play(&mut state, mv, &mut self.rng);
                self.moves += 1;

                let outcome = game.outcome(&state);
                let reward = outcome.score as f64 - score;
                score += reward;
                let future = if game.turn(&state).is_some() {
                    self.observe(game, &state, next)?;
                    discount * max_value(&self.policy.values.q_values(next))
                } else if outcome.ending == Ending::LOSS {
                    -death_price
                } else {
                    0.0
                };

                let error = reward + future - q_values[column];
                self.policy.values.adjust(now, column, learning_rate * error);
                if error.is_nan() || error.abs() > MAX_ERROR {
                    return Err(diverged(&self.policy, self.episodes));
                }
                std::mem::swap(&mut now, &mut next);
            }
            self.episodes += 1;
        }

        if self.policy.weights().any(|(_, weight)| !weight.is_finite()) {
            return Err(diverged(&self.policy, self.episodes - 1));
        }
        Ok(())
    }

    /// Looks at a position, and gives it a row if a table has none for it.
    #[inline]
    fn observe(
        &mut self,
        game: &G,
        state: &G::State,
        observed: &mut FeatureValues,
    ) -> Result<(), Fault> {
        self.extractor.extract(game, state, observed)?;
        self.policy.values.look_up(observed);
        if let (QFunction::Table(table), None) = (&mut self.policy.values, observed.row) {
            observed.row = Some(table.add(observed.key.words()));
            if table.bytes() >> 20 >= self.training.max_memory {
                return Err(out_of_memory(
                    table.positions(),
                    self.training.max_memory,
                    self.episodes,
                ));
            }
        }
        Ok(())
    }
}

#[cold]
fn diverged(policy: &Policy, episodes_done: u64) -> Fault {
    let largest = policy.weights().max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
    let (name, weight) = largest.unwrap_or_default();
    let message = format!(
        "the weights diverge: in episode {} that of `{name}` has reached {weight:.1e}. Lower \
         `learning_rate`, or scale the features to lie between -1 and 1",
        words::grouped(episodes_done + 1)
    );
    Fault::new(FaultKind::Unusable, message)
}

#[cold]
fn out_of_memory(positions: usize, max_memory: usize, episodes_done: u64) -> Fault {
    let message = format!(
        "the table has outgrown `max_memory` = {max_memory} MiB, with {} in episode {}. A table \
         suits only a small game: use features = \"simple\" or fewer `episodes`, or raise the limit",
        words::counted(positions as u64, "position"),
        words::grouped(episodes_done + 1)
    );
    Fault::new(FaultKind::Unusable, message)
}
