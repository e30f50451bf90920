//! Trains `expert`'s network by self-play (expert iteration).
//!
//! Training starts from small random weights. Each round plays games with the weights so far, then
//! fits the evaluation to the searches' values and the policy to their moves.

mod adam;
mod example;
mod gradient;
mod self_play;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};

use adam::Adam;
use arena_core::model::{Fault, Param, Params, Preparation, Rng, Trained};
use rayon::prelude::*;
use self_play::SelfPlayGame;

use super::engine::{Network, Weights};

/// The replay buffer holds the games of this many rounds.
const ROUNDS_KEPT: usize = 5;
/// Passes over the replay buffer in each round. The last round makes twice as many.
const EPOCHS: usize = 2;
/// Examples in one step.
const BATCH_SIZE: usize = 256;
/// The learning rate at the start of each round, from which it falls evenly to 0.
const LEARNING_RATE: f32 = 0.025;
/// The positions of this many games are shuffled together. Those of all would take too much memory.
const GAMES_PER_SHUFFLE: usize = 500;
/// Games between reports of progress.
const GAMES_PER_REPORT: usize = 200;

pub(super) fn settings() -> [Param; 4] {
    [
        Param::int("rounds", 1..=10_000, "Rounds of playing and fitting").default(10),
        Param::int("games", 1..=20_000, "Games in the last round").default(3000),
        Param::int("training_budget", 1..=10_000_000, "Nodes a move in the last round")
            .default(1000),
        Param::int("training_seed", i64::MIN..=i64::MAX, "Seeds the first weights and the games")
            .default(1),
    ]
}

/// Trains with the values of [`settings`].
pub(super) fn train(params: &Params, preparation: &Preparation) -> Result<Trained, Fault> {
    let training = Training {
        rounds: params.int("rounds") as u32,
        games: params.int("games") as u32,
        budget: params.int("training_budget") as u32,
        seed: params.int("training_seed").cast_unsigned(),
    };
    let progress = |done, total| preparation.progress("training", done, total);
    let weights = training.run(preparation.cancel_flag(), progress)?;
    Ok(Trained { file: weights.to_text(), summary: None })
}

/// Games and searches grow in step with the rounds, as a weak network learns enough from a few
/// quick games.
pub(super) struct Training {
    pub rounds: u32,
    /// Games in the last round.
    pub games: u32,
    /// Nodes for each move in the last round.
    pub budget: u32,
    pub seed: u64,
}

impl Training {
    /// Trains on all threads, with the same result on any number of them. `progress` hears how
    /// many games are done, and of how many, and stops the training by failing.
    pub fn run(
        &self,
        cancel: &AtomicBool,
        mut progress: impl FnMut(u64, u64) -> Result<(), Fault>,
    ) -> Result<Weights, Fault> {
        let scaled = |full: u32, round: u32| {
            (u64::from(full) * u64::from(round)).div_ceil(u64::from(self.rounds))
        };
        let total = (1..=self.rounds).map(|round| scaled(self.games, round)).sum();

        let mut rng = Rng::from_seed(self.seed);
        let mut adam = Adam::new(&mut rng);
        let mut replay_buffer = VecDeque::new();
        let mut done = 0;
        for round in 1..=self.rounds {
            let network = Network::new(&adam.weights);
            let nodes = scaled(self.budget, round);
            let play = |&seed: &u64| self_play::play(&network, nodes, seed, cancel);
            let seeds: Vec<u64> = (0..scaled(self.games, round)).map(|_| rng.next_u64()).collect();
            let mut games = Vec::new();
            for seeds in seeds.chunks(GAMES_PER_REPORT) {
                games.par_extend(seeds.par_iter().map(play));
                done += seeds.len() as u64;
                progress(done, total)?;
            }

            replay_buffer.truncate(ROUNDS_KEPT - 1);
            replay_buffer.push_front(games);
            let epochs = if round == self.rounds { 2 * EPOCHS } else { EPOCHS };
            fit(&mut adam, replay_buffer.iter().flatten().collect(), epochs, &mut rng, cancel)?;
        }

        Ok(adam.weights)
    }
}

/// Fits the weights to some games.
fn fit(
    adam: &mut Adam,
    mut games: Vec<&SelfPlayGame>,
    epochs: usize,
    rng: &mut Rng,
    cancel: &AtomicBool,
) -> Result<(), Fault> {
    let labelled = games.iter().flat_map(|game| &game.steps).filter(|step| step.label.is_some());
    let total = epochs * labelled.count();
    let mut left = total;

    for _ in 0..epochs {
        rng.shuffle(&mut games);
        for games in games.chunks(GAMES_PER_SHUFFLE) {
            let mut examples: Vec<_> =
                games.par_iter().flat_map_iter(|game| example::examples(game)).collect();
            rng.shuffle(&mut examples);
            for batch in examples.chunks(BATCH_SIZE) {
                adam.step(batch, LEARNING_RATE * left as f32 / total as f32);
                left -= batch.len();
            }
            if cancel.load(Ordering::Relaxed) {
                return Err(Fault::cancelled());
            }
        }
    }

    Ok(())
}
