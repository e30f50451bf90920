//! Q-learning (Watkins, 1989), as Berkeley's CS188 sets it: after each move, its value moves
//! towards the reward plus the discounted value of the best next move.

use std::sync::Arc;

use arena_core::model::{Agent, Fault, FaultKind, Game, Params, Preparation, Problem, Rng};
use arena_core::text::words;

use super::features::FeatureValues;
use super::file::GameDescription;
use super::opponents::Opponents;
use super::{Features, Policy, QFunction, Settings};

/// After so many moves, an episode is cut off if the training is cancelled.
pub(super) const LONG_EPISODE: u64 = 1 << 14;

/// No game's rewards come near this, so a larger error means that the weights are running away.
const MAX_ERROR: f64 = 1e8;

pub(super) type MakeAgent<A> = Box<dyn Fn() -> A + Send + Sync>;

/// How one kind of game is seen and played.
pub(super) trait Method<G: Game>: Sized + Send + 'static {
    type Greedy: Agent<G> + 'static;

    /// What a policy has to fit.
    fn describe(game: &G) -> GameDescription;

    fn new(game: &G, features: &Features, opponents: Opponents<G>) -> Result<Self, Problem>;

    /// What builds the agents that play a policy.
    fn greedy(game: &G, policy: Arc<Policy>) -> Result<MakeAgent<Self::Greedy>, Problem>;

    /// Plays whole episodes for a few milliseconds, or until `episodes` are done. Only a very long
    /// episode is cut off, as no checkpoint can be saved in the middle of one.
    fn play_batch(
        &mut self,
        game: &G,
        learner: &mut Learner,
        episodes: u64,
        preparation: &Preparation,
    ) -> Result<(), Fault>;
}

/// Training in progress.
pub(super) struct Learner {
    pub training: Settings,
    pub policy: Policy,
    /// How many episodes and moves it has played.
    pub episodes: u64,
    pub moves: u64,
    /// Deals and explores. It is independent of every measured game's stream.
    pub rng: Rng,
}

impl Learner {
    /// An untrained learner, from resolved parameters.
    pub fn new(params: &Params, game: &GameDescription) -> Self {
        let training = Settings::new(params);
        Self {
            training,
            policy: Policy::untrained(Features::of(params), &game.simple),
            episodes: 0,
            moves: 0,
            rng: Rng::from_seed(training.training_seed),
        }
    }

    /// Plays on until `episodes` are done.
    pub fn train_to<G: Game>(
        &mut self,
        method: &mut impl Method<G>,
        game: &G,
        episodes: u64,
        preparation: &Preparation,
    ) -> Result<(), Fault> {
        while self.episodes < episodes {
            preparation.progress("training", self.episodes, episodes)?;
            self.play_batch(method, game, episodes, preparation)?;
        }
        preparation.progress("training", self.episodes, episodes)
    }

    /// Plays all the episodes of its settings, going on from a checkpoint and saving others.
    pub fn train_with_checkpoints<G: Game>(
        &mut self,
        method: &mut impl Method<G>,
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
            self.play_batch(method, game, total, preparation)?;
        }
        Ok(())
    }

    /// Gives a position a row, if there is a table and it has none.
    #[inline]
    pub fn add_row(&mut self, observed: &mut FeatureValues) -> Result<(), Fault> {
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

    /// Moves a move's value towards a target that is `error` above it.
    #[inline]
    pub fn learn(
        &mut self,
        observed: &FeatureValues,
        column: usize,
        error: f64,
    ) -> Result<(), Fault> {
        self.policy.values.adjust(observed, column, self.training.learning_rate * error);
        if error.is_nan() || error.abs() > MAX_ERROR {
            return Err(diverged(&self.policy, self.episodes));
        }
        Ok(())
    }

    fn play_batch<G: Game>(
        &mut self,
        method: &mut impl Method<G>,
        game: &G,
        episodes: u64,
        preparation: &Preparation,
    ) -> Result<(), Fault> {
        method.play_batch(game, self, episodes, preparation)?;
        if self.policy.weights().any(|(_, weight)| !weight.is_finite()) {
            return Err(diverged(&self.policy, self.episodes - 1));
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
