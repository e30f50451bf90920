//! The environments that one thread steps together.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::single::Environment;
use super::table::Table;
use super::{Autoreset, Progress, Schedule, StepRequest};
use crate::model::{AgentFactory, Error, Game, Rng};
use crate::play::{Conditions, Seating, TypedRules};

/// The environments of one thread.
pub(crate) struct EnvironmentGroup<G: Game> {
    rules: Arc<TypedRules<G>>,
    seating: Seating,
    environments: Vec<Environment<G>>,
}

impl<G: Game> EnvironmentGroup<G> {
    pub fn new(
        rules: Arc<TypedRules<G>>,
        opponent: Option<&AgentFactory<G>>,
        count: usize,
        conditions: Conditions,
    ) -> Self {
        let environment = |_| Environment::new(&rules, opponent, &conditions);
        let environments = (0..count).map(environment).collect();
        Self { rules, seating: conditions.seating, environments }
    }

    pub fn rules(&self) -> &Arc<TypedRules<G>> {
        &self.rules
    }

    pub fn reschedule(&mut self, index: usize, schedule: Schedule) {
        self.environments[index].schedule = schedule;
    }

    pub fn step(&mut self, request: StepRequest) -> Result<(), Error> {
        let StepRequest { actions, arrays, steps, autoreset, cancel } = request;
        let rules = &*self.rules;
        let observe = rules.encoding().observe;
        let size = arrays.observations.len() / self.environments.len();
        let action_count = arrays.masks.len() / self.environments.len();
        let observations = arrays.observations.chunks_exact_mut(size);
        let rows = observations.zip(arrays.masks.chunks_exact_mut(action_count));

        let environments = self.environments.iter_mut().zip(steps);
        for (index, ((environment, step), (observation, mask))) in
            environments.zip(rows).enumerate()
        {
            step.clear();
            if let (Some(actions), Some(seat)) = (actions, environment.turn) {
                step.seat = seat;
                environment.play(rules, seat, actions[index] as usize, step, cancel)?;
            } else {
                environment.deal(rules, self.seating, cancel)?;
            }

            if environment.turn.is_none() && autoreset == Autoreset::SameStep {
                let replaced = &mut *step.replaced;
                replaced.seat = step.seat;
                replaced.run = environment.run;
                replaced.observation.clear();
                replaced.observation.resize(size, 0);
                let state = &environment.table.state;
                observe(&rules.game, state, step.seat, &mut replaced.observation);
                environment.deal(rules, self.seating, cancel)?;
            }

            step.run = environment.run;
            step.seat = environment.turn.unwrap_or(step.seat);
            observe(&rules.game, &environment.table.state, step.seat, observation);
            environment.mask(rules, autoreset, mask);
        }
        Ok(())
    }

    pub fn has_ended_game(&self) -> bool {
        self.environments.iter().any(|environment| environment.turn.is_none())
    }

    pub fn masks(&self, autoreset: Autoreset, masks: &mut [u8]) {
        let rows = masks.chunks_exact_mut(masks.len() / self.environments.len());
        for (environment, mask) in self.environments.iter().zip(rows) {
            environment.mask(&self.rules, autoreset, mask);
        }
    }

    /// Draws a uniform legal action for each environment whose game goes on.
    pub fn sample(&self, rng: &mut Rng, actions: &mut [i64]) {
        let game = &self.rules.game;
        let action_of = self.rules.encoding().action;
        for (environment, action) in self.environments.iter().zip(actions) {
            if let Some(seat) = environment.turn {
                let state = &environment.table.state;
                let mv = game.random_move(game.view(state, seat), rng);
                *action = action_of(game, state, seat, mv) as i64;
            }
        }
    }

    /// A copy of one environment's game, and the chance to come.
    pub fn state(&self, index: usize) -> (G::State, Rng) {
        let Table { state, world, .. } = &self.environments[index].table;
        (state.clone(), world.clone())
    }

    pub fn progress(&self) -> Vec<Progress> {
        self.environments.iter().map(|environment| environment.progress(&self.rules)).collect()
    }

    pub fn restore(&mut self, saved: &[Progress], cancel: &AtomicBool) -> Result<(), Error> {
        for (environment, progress) in self.environments.iter_mut().zip(saved) {
            environment.restore(&self.rules, self.seating, progress, cancel)?;
        }
        Ok(())
    }
}
