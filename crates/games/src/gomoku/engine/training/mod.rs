//! Fitting the weights to the engine's own games.
//!
//! Training starts from small random weights. Each round plays games with the weights so far, then
//! fits the evaluation to the searches' values and the policy to their moves.

mod example;
mod fit;
mod gradient;
mod self_play;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};

use arena_core::model::Rng;
use fit::{BATCH, Fitter};
use rayon::prelude::*;
use self_play::Game;

use super::{Network, Weights};

/// A fit uses the games of this many rounds.
const ROUNDS_KEPT: usize = 5;
/// How often a fit sees each game. The last fit sees it twice as often.
const PASSES: usize = 2;
/// The size of a fit's first step. Later ones shrink to nothing.
const RATE: f32 = 0.025;
/// A fit mixes the positions of this many games. Those of all would take too much memory.
const GAMES_MIXED: usize = 500;
/// Games between reports of progress.
const GAMES_AT_ONCE: usize = 200;

/// A course of training. Games and searches grow in step with the rounds, as a beginner learns
/// enough from a few quick games.
#[derive(Clone, Copy, Debug)]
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
        let mut kept = VecDeque::new();
        let mut done = 0;
        for round in 1..=self.rounds {
            let network = Network::new(&fitter.weights);
            let nodes = grown(self.budget, round);
            let play = |&seed: &u64| self_play::play(&network, nodes, seed, cancel);
            let seeds: Vec<u64> = (0..grown(self.games, round)).map(|_| rng.next_u64()).collect();
            let mut games = Vec::new();
            for seeds in seeds.chunks(GAMES_AT_ONCE) {
                games.par_extend(seeds.par_iter().map(play));
                done += seeds.len() as u64;
                progress(done, total);
                go_on(cancel)?;
            }

            kept.truncate(ROUNDS_KEPT - 1);
            kept.push_front(games);
            let passes = if round == self.rounds { 2 * PASSES } else { PASSES };
            fit(&mut fitter, kept.iter().flatten().collect(), passes, &mut rng, cancel)?;
        }

        Some(fitter.weights)
    }
}

fn fit(
    fitter: &mut Fitter,
    mut games: Vec<&Game>,
    passes: usize,
    rng: &mut Rng,
    cancel: &AtomicBool,
) -> Option<()> {
    let lessons = games.iter().flat_map(|game| &game.steps).filter(|step| step.lesson.is_some());
    let total = passes * lessons.count();
    let mut left = total;

    for _ in 0..passes {
        rng.shuffle(&mut games);
        for games in games.chunks(GAMES_MIXED) {
            let mut examples: Vec<_> =
                games.par_iter().flat_map_iter(|game| example::examples(game)).collect();
            rng.shuffle(&mut examples);
            for batch in examples.chunks(BATCH) {
                fitter.step(batch, RATE * left as f32 / total as f32);
                left -= batch.len();
            }
            go_on(cancel)?;
        }
    }

    Some(())
}

fn go_on(cancel: &AtomicBool) -> Option<()> {
    (!cancel.load(Ordering::Relaxed)).then_some(())
}
