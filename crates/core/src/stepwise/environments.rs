//! Many games that are stepped together with numbered actions, for reinforcement learning.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::{mem, process};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::{Deserialize, Serialize};

use super::{Arrays, Autoreset, Spaces, State, Step, saved};
use crate::catalogue::{AnyEnvironments, PreparedCell};
use crate::model::{Error, Position, Rng, RngMark, STACK_BYTES};
use crate::play::{Conditions, Progress, Schedule, StepRequest};

/// The version of what [`Environments::save`] writes.
const FORMAT: u32 = 1;
/// The most bytes that one step of some environments may write.
const MAX_STEP_BYTES: usize = 1 << 31;
/// What an environment counts as at least, for the game and the agent that it holds.
const MIN_ENVIRONMENT_BYTES: usize = 4096;
/// The most threads that step environments.
const MAX_THREADS: usize = 1024;

/// Environments that share a set-up and an opponent. The threads never change a result.
///
/// In the child of a `fork` they go on with threads and opponents of their own.
pub struct Environments {
    cell: Arc<PreparedCell>,
    conditions: Conditions,
    parts: Parts,
    /// The process whose threads and opponents these are.
    owner: u32,
    spaces: Spaces,
    autoreset: Autoreset,
    steps: Vec<Step>,
    is_dealt: bool,
    sampler: Rng,
}

/// Which games a reset deals.
#[derive(Clone, Copy, Debug)]
pub enum Seeds<'a> {
    /// Each environment's next one.
    Keep,
    /// Environment `i` of `n` plays the games that `arena run` numbers `i`, `i + n` and so on.
    Shared(u64),
    /// Each environment plays the games of its own seed from 0, or without one its next game.
    Each(&'a [Option<u64>]),
}

/// The environments in order, in one part for each thread.
#[derive(Default)]
struct Parts {
    groups: Vec<Box<dyn AnyEnvironments>>,
    /// How many environments each has, but for the last.
    size: usize,
    pool: Option<ThreadPool>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    format: u32,
    is_dealt: bool,
    sampler: RngMark,
    environments: Vec<Progress>,
    /// What seat 0 sees of the first game. It shows whether the set-up's files have changed.
    view: Position,
}

impl Environments {
    /// `count` environments on `threads` threads. The cell's agent, if it has one, is the opponent.
    pub fn new(
        cell: Arc<PreparedCell>,
        conditions: Conditions,
        count: usize,
        threads: usize,
        autoreset: Autoreset,
    ) -> Result<Self, Error> {
        let spaces = cell.rules.spaces()?;
        let step_bytes = spaces.observation_size() + spaces.actions;
        let most = MAX_STEP_BYTES / step_bytes.max(MIN_ENVIRONMENT_BYTES);
        if !(1..=most).contains(&count) {
            return Err(Error::Usage(format!(
                "there can be 1 to {most} environments, not {count}"
            )));
        }
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(Error::Usage(format!("`threads` must be from 1 to {MAX_THREADS}")));
        }

        let rewards = vec![0.0; if spaces.seats > 1 { spaces.seats } else { 0 }].into();
        let mut environments = Self {
            parts: Parts::new(&cell, conditions, count, threads)?,
            owner: process::id(),
            steps: vec![Step { rewards, ..Step::default() }; count],
            is_dealt: false,
            sampler: Rng::from_seed(conditions.seed),
            cell,
            conditions,
            spaces,
            autoreset,
        };
        environments.seed(Seeds::Shared(conditions.seed))?;
        Ok(environments)
    }

    /// The sizes of one environment's arrays.
    pub fn spaces(&self) -> &Spaces {
        &self.spaces
    }

    /// What follows the end of a game.
    pub fn autoreset(&self) -> Autoreset {
        self.autoreset
    }

    /// What each environment reported of the last step or reset.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Deals a game in each environment.
    pub fn reset(
        &mut self,
        seeds: Seeds,
        arrays: Arrays,
        cancel: &AtomicBool,
    ) -> Result<(), Error> {
        self.seed(seeds)?;
        // A fork has no need to bring back the games that this replaces.
        self.is_dealt = false;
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
        let has_ended_game = || self.parts.groups.iter().any(|group| group.has_ended_game());
        let fault = if !self.is_dealt {
            "there is no game yet; call `reset` first".to_owned()
        } else if actions.len() != count {
            format!("there are {count} environments, but {} actions", actions.len())
        } else if let Some(action) = actions.iter().find(|action| !range.contains(action)) {
            format!("there is no action {action}; the actions are 0 to {}", range.end - 1)
        } else if self.autoreset == Autoreset::Never && has_ended_game() {
            "the game is over; call `reset` for the next one".to_owned()
        } else {
            return self.advance(Some(actions), arrays, cancel);
        };
        Err(Error::Usage(fault))
    }

    /// Writes the masks of the last step or reset into zeros.
    pub fn masks(&self, masks: &mut [u8]) {
        if self.is_dealt {
            let masks = masks.chunks_mut(self.parts.size * self.spaces.actions);
            for (group, masks) in self.parts.groups.iter().zip(masks) {
                group.masks(self.autoreset, masks);
            }
        }
    }

    /// Draws a uniform legal action for each environment.
    pub fn sample(&mut self) -> Vec<i64> {
        let mut actions = vec![0; self.steps.len()];
        if self.is_dealt {
            let chunks = actions.chunks_mut(self.parts.size);
            for (group, actions) in self.parts.groups.iter().zip(chunks) {
                group.sample(&mut self.sampler, actions);
            }
        }
        actions
    }

    /// A copy of one environment's game, with all that is hidden and the chance to come.
    pub fn state(&self, index: usize) -> Option<State> {
        let Parts { groups, size, .. } = &self.parts;
        let group = groups.get(index / size).filter(|_| index < self.steps.len())?;
        let (position, world) = group.state(index % size);
        Some(State::real(position, world))
    }

    /// Environments that go on as these would. Their opponents think through the games so far.
    pub fn copy(&self, cancel: &AtomicBool) -> Result<Self, Error> {
        let count = self.steps.len();
        let threads = self.parts.groups.len();
        let mut copy =
            Self::new(self.cell.clone(), self.conditions, count, threads, self.autoreset)?;
        copy.restore(&self.progress(), cancel)?;
        copy.is_dealt = self.is_dealt;
        copy.sampler = self.sampler.clone();
        Ok(copy)
    }

    /// The games in play and those to come, as JSON text.
    pub fn save(&self) -> String {
        let saved = Saved {
            format: FORMAT,
            is_dealt: self.is_dealt,
            sampler: self.sampler.mark(),
            environments: self.progress(),
            view: self.first_view(),
        };
        serde_json::to_string(&saved).expect("progress is plain JSON")
    }

    /// Goes on from what [`Environments::save`] wrote under the same set-up and opponent.
    pub fn load(&mut self, text: &str, cancel: &AtomicBool) -> Result<(), Error> {
        let unreadable = |cause: &dyn std::fmt::Display| {
            Error::Usage(format!("cannot read the saved environments: {cause}"))
        };
        let saved: Saved = saved::read(text, FORMAT).map_err(|error| unreadable(&error))?;
        if saved.environments.len() != self.steps.len() {
            return Err(unreadable(&format!("there are {} of them", saved.environments.len())));
        }

        self.is_dealt = false;
        self.leave_parent(cancel)?;
        self.restore(&saved.environments, cancel)?;
        let view = self.first_view();
        if saved.is_dealt && saved.view.iter().any(|(key, value)| view.get(key) != Some(value)) {
            return Err(Progress::misfit());
        }
        self.is_dealt = saved.is_dealt;
        self.sampler = Rng::at_mark(saved.sampler);
        Ok(())
    }

    fn seed(&mut self, seeds: Seeds) -> Result<(), Error> {
        let count = self.steps.len();
        let first_seed = match seeds {
            Seeds::Keep => None,
            Seeds::Shared(seed) => {
                for index in 0..count {
                    let schedule = Schedule { seed, next_run: index as u64, stride: count as u64 };
                    self.parts.reschedule(index, schedule);
                }
                Some(seed)
            }
            Seeds::Each(seeds) if seeds.len() == count => {
                for (index, &seed) in seeds.iter().enumerate() {
                    if let Some(seed) = seed {
                        self.parts.reschedule(index, Schedule { seed, next_run: 0, stride: 1 });
                    }
                }
                seeds.iter().find_map(|&seed| seed)
            }
            Seeds::Each(seeds) => {
                let message = format!("there are {count} environments, but {} seeds", seeds.len());
                return Err(Error::Usage(message));
            }
        };

        if let Some(seed) = first_seed {
            self.sampler = Rng::from_seed(seed);
        }
        Ok(())
    }

    /// Steps with the actions, or without them deals.
    fn advance(
        &mut self,
        actions: Option<&[i64]>,
        arrays: Arrays,
        cancel: &AtomicBool,
    ) -> Result<(), Error> {
        self.leave_parent(cancel)?;

        let size = self.parts.size;
        let autoreset = self.autoreset;
        let mut observations =
            arrays.observations.chunks_mut(size * self.spaces.observation_size());
        let mut masks = arrays.masks.chunks_mut(size * self.spaces.actions);
        let mut actions = actions.map(|actions| actions.chunks(size));
        let requests = self.steps.chunks_mut(size).map(|steps| StepRequest {
            actions: actions.as_mut().and_then(Iterator::next),
            arrays: Arrays {
                observations: observations.next().unwrap_or_default(),
                masks: masks.next().unwrap_or_default(),
            },
            steps,
            autoreset,
            cancel,
        });

        let done = self.parts.for_each(requests, |group, request| group.step(request));
        self.is_dealt = done.is_ok();
        done
    }

    fn progress(&self) -> Vec<Progress> {
        let all = self.parts.groups.iter().flat_map(|group| group.progress());
        if self.is_dealt {
            return all.collect();
        }
        // A step that failed has left games that cannot go on.
        all.map(|Progress { schedule, .. }| Progress { schedule, ..Progress::default() }).collect()
    }

    fn restore(&mut self, saved: &[Progress], cancel: &AtomicBool) -> Result<(), Error> {
        let chunks = saved.chunks(self.parts.size);
        self.parts.for_each(chunks, |group, saved| group.restore(saved, cancel))
    }

    fn first_view(&self) -> Position {
        let (position, _) = self.parts.groups[0].state(0);
        position.view(0).as_object().cloned().unwrap_or_default()
    }

    /// Whether this is the child of a `fork`, which has none of its parent's threads, and shares
    /// the pipes to its parent's opponents.
    fn is_inherited(&self) -> bool {
        let has_resources = self.parts.pool.is_some() || !self.cell.agents.is_empty();
        has_resources && self.owner != process::id()
    }

    fn leave_parent(&mut self, cancel: &AtomicBool) -> Result<(), Error> {
        if self.is_inherited() {
            *self = self.copy(cancel)?;
        }
        Ok(())
    }
}

impl Drop for Environments {
    fn drop(&mut self) {
        // Dropping these would end the processes of the parent.
        if self.is_inherited() {
            mem::forget(mem::take(&mut self.parts));
            mem::forget(self.cell.clone());
        }
    }
}

impl Parts {
    fn new(
        cell: &PreparedCell,
        conditions: Conditions,
        count: usize,
        threads: usize,
    ) -> Result<Self, Error> {
        let size = count.div_ceil(threads);
        let sizes = (0..count).step_by(size).map(|first| size.min(count - first));
        let groups: Vec<_> = sizes
            .map(|size| cell.rules.clone().environments(cell.agents.first(), size, conditions))
            .collect();

        let builder = ThreadPoolBuilder::new().num_threads(groups.len());
        let pool = (groups.len() > 1).then(|| builder.stack_size(STACK_BYTES).build()).transpose();
        let pool =
            pool.map_err(|error| Error::Failed(format!("cannot start a thread: {error}")))?;
        Ok(Self { groups, size, pool })
    }

    fn reschedule(&mut self, index: usize, schedule: Schedule) {
        self.groups[index / self.size].reschedule(index % self.size, schedule);
    }

    /// Does `work` for each part with its own input, on its own thread.
    fn for_each<T: Send>(
        &mut self,
        inputs: impl Iterator<Item = T>,
        work: impl Fn(&mut dyn AnyEnvironments, T) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let mut jobs = self.groups.iter_mut().zip(inputs);
        match &self.pool {
            None => jobs.try_for_each(|(group, input)| work(&mut **group, input)),
            Some(pool) => {
                let jobs = jobs.collect::<Vec<_>>().into_par_iter();
                pool.install(|| jobs.try_for_each(|(group, input)| work(&mut **group, input)))
            }
        }
    }
}
