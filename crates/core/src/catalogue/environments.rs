//! One thread's environments, with their game's types hidden.

use std::sync::atomic::AtomicBool;

use super::AnyState;
use super::state::TypedState;
use crate::model::{Error, Game, Rng};
use crate::play::{Autoreset, EnvironmentGroup, Progress, Schedule, StepRequest};

/// The environments of one thread.
pub trait AnyEnvironments: Send {
    /// Sets the games that one is to play.
    fn reschedule(&mut self, index: usize, schedule: Schedule);

    /// Makes a move in each, or deals.
    fn step(&mut self, request: StepRequest) -> Result<(), Error>;

    /// Whether any waits for its next game.
    fn has_ended_game(&self) -> bool;

    /// Marks the legal actions of each among zeros.
    fn masks(&self, autoreset: Autoreset, masks: &mut [u8]);

    /// Draws a uniform legal action for each one whose game goes on.
    fn sample(&self, rng: &mut Rng, actions: &mut [i64]);

    /// A copy of one's game, and the chance to come.
    fn state(&self, index: usize) -> (Box<dyn AnyState>, Rng);

    /// How far each has come.
    fn progress(&self) -> Vec<Progress>;

    /// Brings each as far as one has come before.
    fn restore(&mut self, saved: &[Progress], cancel: &AtomicBool) -> Result<(), Error>;
}

impl<G: Game> AnyEnvironments for EnvironmentGroup<G> {
    fn reschedule(&mut self, index: usize, schedule: Schedule) {
        Self::reschedule(self, index, schedule);
    }

    fn step(&mut self, request: StepRequest) -> Result<(), Error> {
        Self::step(self, request)
    }

    fn has_ended_game(&self) -> bool {
        Self::has_ended_game(self)
    }

    fn masks(&self, autoreset: Autoreset, masks: &mut [u8]) {
        Self::masks(self, autoreset, masks);
    }

    fn sample(&self, rng: &mut Rng, actions: &mut [i64]) {
        Self::sample(self, rng, actions);
    }

    fn state(&self, index: usize) -> (Box<dyn AnyState>, Rng) {
        let (state, world) = Self::state(self, index);
        (TypedState::boxed(self.rules().clone(), state), world)
    }

    fn progress(&self) -> Vec<Progress> {
        Self::progress(self)
    }

    fn restore(&mut self, saved: &[Progress], cancel: &AtomicBool) -> Result<(), Error> {
        Self::restore(self, saved, cancel)
    }
}
