//! One thread's environments, with their game's types hidden.

use super::AnyState;
use super::state::TypedState;
use crate::model::{Error, Game, Rng};
use crate::play::{EnvironmentGroup, StepRequest};

/// The environments of one thread.
pub trait AnyEnvironments: Send {
    /// Makes `first` the number of the first one's next game, and `stride` what each game adds.
    fn renumber(&mut self, seed: Option<u64>, first: u64, stride: u64);

    /// Makes a move in each, or deals.
    fn step(&mut self, request: StepRequest) -> Result<(), Error>;

    /// Draws a uniform legal action for each one whose game goes on.
    fn sample(&self, rng: &mut Rng, actions: &mut [i64]);

    /// A copy of one's game, and the chance to come.
    fn state(&self, index: usize) -> (Box<dyn AnyState>, Rng);
}

impl<G: Game> AnyEnvironments for EnvironmentGroup<G> {
    fn renumber(&mut self, seed: Option<u64>, first: u64, stride: u64) {
        Self::renumber(self, seed, first, stride);
    }

    fn step(&mut self, request: StepRequest) -> Result<(), Error> {
        Self::step(self, request)
    }

    fn sample(&self, rng: &mut Rng, actions: &mut [i64]) {
        Self::sample(self, rng, actions);
    }

    fn state(&self, index: usize) -> (Box<dyn AnyState>, Rng) {
        let (state, world) = Self::state(self, index);
        (TypedState::boxed(self.rules().clone(), state), world)
    }
}
