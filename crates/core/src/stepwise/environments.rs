//! Many games that are stepped together with numbered actions, for reinforcement learning.

use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::{Arrays, Autoreset, Spaces, State, Step};
use crate::catalogue::{AnyEnvironments, PreparedCell};
use crate::model::{Error, Rng, STACK_BYTES};
use crate::play::{Conditions, StepRequest};

/// Environments that share a set-up and an opponent.
///
/// Environment `i` of `n` plays the games that `arena run` numbers `i`, `i + n`, `i + 2n` and so on,
/// so the threads never change a result.
pub struct Environments {
    /// The environments in order, in one part for each thread.
    parts: Vec<Box<dyn AnyEnvironments>>,
    part_size: usize,
    pool: Option<rayon::ThreadPool>,
    spaces: Spaces,
    autoreset: Autoreset,
    steps: Vec<Step>,
    is_dealt: bool,
    sampler: Rng,
}

impl Environments {
    /// `count` environments on `threads` threads. The cell's agent, if it has one, is the opponent.
    pub fn new(
        cell: &PreparedCell,
        conditions: Conditions,
        count: usize,
        threads: usize,
        autoreset: Autoreset,
    ) -> Result<Self, Error> {
        let spaces = cell.rules.spaces()?;
        let part_size = count.div_ceil(threads);
        let sizes = (0..count).step_by(part_size).map(|first| part_size.min(count - first));
        let parts: Vec<_> = sizes
            .map(|size| cell.rules.clone().environments(cell.agents.first(), size, conditions))
            .collect();

        let builder = rayon::ThreadPoolBuilder::new().num_threads(parts.len());
        let pool = (parts.len() > 1).then(|| builder.stack_size(STACK_BYTES).build()).transpose();
        let pool =
            pool.map_err(|error| Error::Failed(format!("cannot start a thread: {error}")))?;

        let steps = vec![Step { rewards: vec![0.0; spaces.seats], ..Step::default() }; count];
        let sampler = Rng::from_seed(conditions.seed);
        Ok(Self { parts, part_size, pool, spaces, autoreset, steps, is_dealt: false, sampler })
    }

    /// The sizes of one environment's arrays.
    pub fn spaces(&self) -> &Spaces {
        &self.spaces
    }

    /// What each environment reported of the last step or reset.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Deals the first games of `seed`, or without one each environment's next game.
    pub fn reset(
        &mut self,
        seed: Option<u64>,
        arrays: Arrays,
        cancel: &AtomicBool,
    ) -> Result<(), Error> {
        if let Some(seed) = seed {
            self.sampler = Rng::from_seed(seed);
        }
        let count = self.steps.len();
        let from_start = seed.is_some() || !self.is_dealt;
        for (part, first) in self.parts.iter_mut().zip((0..).step_by(self.part_size)) {
            if from_start {
                part.renumber(seed, first, count as u64);
            }
        }
        self.advance(None, arrays, cancel)
    }

    /// Makes a move in each game, and lets the opponent answer. An illegal action loses its game.
    pub fn step(
        &mut self,
        actions: &[i64],
        arrays: Arrays,
        cancel: &AtomicBool,
    ) -> Result<(), Error> {
        let count = self.steps.len();
        let range = 0..self.spaces.actions as i64;
        let has_ended = |step: &Step| step.terminated || step.truncated;
        let fault = if !self.is_dealt {
            "there is no game yet; call `reset` first".to_owned()
        } else if actions.len() != count {
            format!("there are {count} environments, but {} actions", actions.len())
        } else if let Some(action) = actions.iter().find(|action| !range.contains(action)) {
            format!("there is no action {action}; the actions are 0 to {}", range.end - 1)
        } else if self.autoreset == Autoreset::Never && self.steps.iter().any(has_ended) {
            "the game is over; call `reset` for the next one".to_owned()
        } else {
            return self.advance(Some(actions), arrays, cancel);
        };
        Err(Error::Usage(fault))
    }

    /// Draws a uniform legal action for each environment.
    pub fn sample(&mut self) -> Vec<i64> {
        let mut actions = vec![0; self.steps.len()];
        for (part, actions) in self.parts.iter().zip(actions.chunks_mut(self.part_size)) {
            part.sample(&mut self.sampler, actions);
        }
        actions
    }

    /// A copy of one environment's game, with all that is hidden and the chance to come.
    pub fn state(&self, index: usize) -> Option<State> {
        let part = self.parts.get(index / self.part_size).filter(|_| index < self.steps.len())?;
        let (position, world) = part.state(index % self.part_size);
        Some(State::real(position, world))
    }

    /// Steps with the actions, or without them deals.
    fn advance(
        &mut self,
        actions: Option<&[i64]>,
        arrays: Arrays,
        cancel: &AtomicBool,
    ) -> Result<(), Error> {
        let size = self.part_size;
        let autoreset = self.autoreset;
        let mut observations =
            arrays.observations.chunks_mut(size * self.spaces.observation_size());
        let mut finals =
            arrays.final_observations.chunks_mut(size * self.spaces.observation_size());
        let mut masks = arrays.masks.chunks_mut(size * self.spaces.actions);
        let mut actions = actions.map(|actions| actions.chunks(size));

        let requests = self.steps.chunks_mut(size).map(|steps| StepRequest {
            actions: actions.as_mut().and_then(Iterator::next),
            arrays: Arrays {
                observations: observations.next().unwrap_or_default(),
                masks: masks.next().unwrap_or_default(),
                final_observations: finals.next().unwrap_or_default(),
            },
            steps,
            autoreset,
            cancel,
        });
        let mut work = self.parts.iter_mut().zip(requests);
        let done = match &self.pool {
            None => work.try_for_each(|(part, request)| part.step(request)),
            Some(pool) => {
                let work = work.collect::<Vec<_>>().into_par_iter();
                pool.install(|| work.try_for_each(|(part, request)| part.step(request)))
            }
        };

        self.is_dealt = done.is_ok();
        done
    }
}
