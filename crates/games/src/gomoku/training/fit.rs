//! Fits the weights to the replay buffer, a few hundred games at a time.

use arena_core::model::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::adam::Adam;
use super::example;
use super::self_play::SelfPlayGame;

/// Examples in one step of the optimiser.
const BATCH_SIZE: usize = 256;
/// The learning rate at the start of each round, from which it falls evenly to 0.
const LEARNING_RATE: f32 = 0.025;
/// The positions of this many games are shuffled together. Those of all would take too much memory.
const GAMES_PER_SHUFFLE: usize = 500;

/// How far the fit of one round has come.
#[derive(Serialize, Deserialize)]
pub(super) struct Fit {
    epochs_left: usize,
    /// The games' indices in the order of this epoch, and how many of them are done.
    order: Vec<usize>,
    games_done: usize,
    /// Over all epochs.
    examples: usize,
    examples_left: usize,
}

impl Fit {
    pub fn new(games: &[&SelfPlayGame], epochs: usize) -> Self {
        let steps = games.iter().flat_map(|game| &game.steps);
        let examples = epochs * steps.filter(|step| step.label.is_some()).count();
        let order = (0..games.len()).collect();
        Self { epochs_left: epochs, order, games_done: 0, examples, examples_left: examples }
    }

    pub fn is_finished(&self) -> bool {
        self.epochs_left == 0
    }

    /// Learns from the next [`GAMES_PER_SHUFFLE`] games.
    pub fn step(&mut self, games: &[&SelfPlayGame], adam: &mut Adam, rng: &mut Rng) {
        if self.games_done == 0 {
            rng.shuffle(&mut self.order);
        }

        let end = games.len().min(self.games_done + GAMES_PER_SHUFFLE);
        let next = &self.order[self.games_done..end];
        let mut examples: Vec<_> =
            next.par_iter().flat_map_iter(|&game| example::examples(games[game])).collect();
        rng.shuffle(&mut examples);
        for batch in examples.chunks(BATCH_SIZE) {
            adam.step(batch, LEARNING_RATE * self.examples_left as f32 / self.examples as f32);
            self.examples_left -= batch.len();
        }

        self.games_done = end;
        if end == games.len() {
            self.games_done = 0;
            self.epochs_left -= 1;
        }
    }
}
