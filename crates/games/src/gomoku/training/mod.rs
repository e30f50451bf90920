//! Trains `expert`'s network by self-play (expert iteration).
//!
//! Training starts from small random weights. Each round plays games with the weights so far, then
//! fits the evaluation to the searches' values and the policy to their moves.

mod adam;
mod example;
mod fit;
mod gradient;
mod self_play;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};

use adam::Adam;
use arena_core::model::{Fault, Param, Params, Preparation, Rng, Trained};
use fit::Fit;
use rayon::prelude::*;
use self_play::SelfPlayGame;
use serde::{Deserialize, Serialize};

use super::engine::{Network, Weights};

/// The replay buffer holds the games of this many rounds.
const ROUNDS_KEPT: usize = 5;
/// Passes over the replay buffer in each round. The last round makes twice as many.
const EPOCHS: usize = 2;
/// Games in one step, between two checkpoints.
const GAMES_PER_STEP: u64 = 200;

/// What the training of `expert` takes.
pub fn settings() -> [Param; 4] {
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
    let mut state = preparation.resumed()?.unwrap_or_else(|| training.start());
    let total = training.total_games();
    while !training.is_finished(&state) {
        preparation.checkpoint(state.games_done, total, || &state)?;
        training.step(&mut state, preparation.cancel_flag());
    }
    Ok(Trained { file: state.weights().to_text(), summary: None })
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

/// How far a training has come. A checkpoint holds it.
#[derive(Serialize, Deserialize)]
pub(super) struct State {
    /// The round under way, from 1.
    round: u32,
    games_done: u64,
    rng: Rng,
    adam: Adam,
    /// The games of this round so far, and then those of each earlier one.
    replay_buffer: VecDeque<Vec<SelfPlayGame>>,
    /// It begins once the round's games are played.
    fit: Option<Fit>,
}

impl State {
    pub fn weights(&self) -> &Weights {
        &self.adam.weights
    }
}

impl Training {
    pub fn start(&self) -> State {
        let mut rng = Rng::from_seed(self.seed);
        let adam = Adam::new(&mut rng);
        State { round: 1, games_done: 0, rng, adam, replay_buffer: [Vec::new()].into(), fit: None }
    }

    pub fn is_finished(&self, state: &State) -> bool {
        state.round > self.rounds
    }

    /// Plays or fits some games on all threads, with the same result on any number of them. If
    /// `cancel` cuts it short, the state is as it was.
    pub fn step(&self, state: &mut State, cancel: &AtomicBool) {
        let games_left = self.scaled(self.games, state.round) - state.replay_buffer[0].len() as u64;
        if games_left > 0 {
            self.play(state, games_left.min(GAMES_PER_STEP), cancel);
        } else {
            self.fit(state);
        }
    }

    fn play(&self, state: &mut State, count: u64, cancel: &AtomicBool) {
        let network = Network::new(state.weights());
        let nodes = self.scaled(self.budget, state.round);
        let mut rng = state.rng.clone();
        let seeds: Vec<u64> = (0..count).map(|_| rng.next_u64()).collect();
        let play = |&seed: &u64| self_play::play(&network, nodes, seed, cancel);
        let games: Vec<_> = seeds.par_iter().map(play).collect();

        if !cancel.load(Ordering::Relaxed) {
            state.rng = rng;
            state.games_done += count;
            state.replay_buffer[0].extend(games);
        }
    }

    fn fit(&self, state: &mut State) {
        let games: Vec<_> = state.replay_buffer.iter().flatten().collect();
        let epochs = if state.round == self.rounds { 2 * EPOCHS } else { EPOCHS };
        let fit = state.fit.get_or_insert_with(|| Fit::new(&games, epochs));
        fit.step(&games, &mut state.adam, &mut state.rng);

        if fit.is_finished() {
            state.fit = None;
            state.round += 1;
            state.replay_buffer.truncate(ROUNDS_KEPT - 1);
            state.replay_buffer.push_front(Vec::new());
        }
    }

    fn total_games(&self) -> u64 {
        (1..=self.rounds).map(|round| self.scaled(self.games, round)).sum()
    }

    /// A round's share of what the last round has in `full`.
    fn scaled(&self, full: u32, round: u32) -> u64 {
        (u64::from(full) * u64::from(round)).div_ceil(u64::from(self.rounds))
    }
}
