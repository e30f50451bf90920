//! Fitting the weights to the engine's own games.
//!
//! Training starts from small random weights. Each round plays games with the weights so far, then
//! fits the evaluation to the searches' values and the policy to their moves.

mod fit;
mod self_play;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::{Network, Weights};
use crate::model::Rng;
use fit::{BATCH, Fitter};
use self_play::Example;

/// A fit uses the games of this many rounds.
const ROUNDS_KEPT: usize = 5;
/// How often a fit sees each example, on average.
const PASSES: usize = 4;
/// The size of a fit's first step. Later ones shrink to nothing.
const RATE: f32 = 0.02;
/// Games between reports of progress.
const GAMES_AT_ONCE: usize = 200;

/// A course of training. Games and searches grow in step with the rounds, as a beginner learns
/// enough from a few quick games.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Training {
    pub rounds: u32,
    /// Games in the last round.
    pub games: u32,
    /// Nodes for each move in the last round.
    pub budget: u32,
    pub seed: u64,
}

impl Training {
    /// Trains on all threads, with the same result on any number of them. `progress` hears how
    /// many games are done, and of how many. There is no result if `cancel` is raised.
    pub fn run(&self, cancel: &AtomicBool, mut progress: impl FnMut(u64, u64)) -> Option<Weights> {
        let grown = |full: u32, round: u32| {
            (u64::from(full) * u64::from(round)).div_ceil(u64::from(self.rounds))
        };
        let total = (1..=self.rounds).map(|round| grown(self.games, round)).sum();

        let mut rng = Rng::from_seed(self.seed);
        let mut fitter = Fitter::new(&mut rng);
        let (mut kept, mut done) = (VecDeque::new(), 0);
        for round in 1..=self.rounds {
            let (network, nodes) = (Network::new(&fitter.weights), grown(self.budget, round));
            let play = |&seed: &u64| self_play::play(&network, nodes, seed, cancel);
            let seeds: Vec<u64> = (0..grown(self.games, round)).map(|_| rng.next_u64()).collect();
            let mut examples = Vec::new();
            for seeds in seeds.chunks(GAMES_AT_ONCE) {
                examples.par_extend(seeds.par_iter().flat_map_iter(play));
                done += seeds.len() as u64;
                progress(done, total);
                go_on(cancel)?;
            }
            kept.truncate(ROUNDS_KEPT - 1);
            kept.push_front(examples);
            fit(&mut fitter, &Vec::from_iter(kept.iter().flatten()), &mut rng, cancel)?;
        }

        Some(fitter.weights)
    }
}

fn fit(
    fitter: &mut Fitter,
    examples: &[&Example],
    rng: &mut Rng,
    cancel: &AtomicBool,
) -> Option<()> {
    let steps = (PASSES * examples.len()).div_ceil(BATCH);
    for left in (1..=steps).rev() {
        fitter.step((0..BATCH).map(|_| rng.pick(examples)), RATE * left as f32 / steps as f32);
        go_on(cancel)?;
    }
    Some(())
}

fn go_on(cancel: &AtomicBool) -> Option<()> {
    (!cancel.load(Ordering::Relaxed)).then_some(())
}
