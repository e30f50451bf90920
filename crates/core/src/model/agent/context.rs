//! What an agent is handed at each move.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::model::{Json, Measures, Rng, Team};

/// What an agent may use besides its view.
pub struct Context<'a> {
    rng: &'a mut Rng,
    cancel: &'a AtomicBool,
    /// Where its counts go, if anyone keeps them.
    measures: Option<(&'a mut Measures, Team)>,
}

impl<'a> Context<'a> {
    /// A context that drops what the agent counts.
    #[inline]
    pub fn new(rng: &'a mut Rng, cancel: &'a AtomicBool) -> Self {
        Self { rng, cancel, measures: None }
    }

    /// Keeps what the agent counts, as the measures of `team`.
    #[inline]
    pub fn counting(self, measures: &'a mut Measures, team: Team) -> Self {
        Self { measures: Some((measures, team)), ..self }
    }

    /// The agents' random stream for this game.
    #[inline]
    pub fn rng(&mut self) -> &mut Rng {
        self.rng
    }

    /// Whether the game is being abandoned. Its result will not be kept.
    #[inline]
    pub fn cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    /// The flag behind [`Context::cancelled`], for a search to hold while it draws from the stream.
    #[inline]
    pub fn cancel_flag(&self) -> &'a AtomicBool {
        self.cancel
    }

    /// Adds to one of the counters that the agent's type declares, by position.
    #[inline]
    pub fn count(&mut self, counter: usize, amount: u64) {
        if let Some((measures, team)) = &mut self.measures {
            measures.add(*team, counter, amount.try_into().unwrap_or(i64::MAX));
        }
    }

    /// Adds to measures by name: `measures` is a JSON object of numbers, such as `{"tokens": 120}`.
    /// Anything else fails the cell once the game is over.
    pub fn report(&mut self, measures: &Json) {
        if let Some((own, team)) = &mut self.measures {
            own.add_reported(*team, measures);
        }
    }

    /// Says that the agent cannot report on this game, which then does not count for its measures.
    pub fn lose_report(&mut self) {
        if let Some((measures, team)) = &mut self.measures {
            measures.report_mut(*team).is_lost = true;
        }
    }
}

/// The parts of a [`Context`], for calling an agent outside a run, as a unit test does.
pub struct OwnedContext {
    rng: Rng,
    cancel: AtomicBool,
    measures: Measures,
}

impl OwnedContext {
    /// Parts whose random stream starts from `seed`.
    pub fn new(seed: u64) -> Self {
        let rng = Rng::from_seed(seed);
        Self { rng, cancel: AtomicBool::new(false), measures: Measures::default() }
    }

    /// What [`Agent::start`](super::Agent::start) and [`Agent::choose`](super::Agent::choose) take.
    pub fn context(&mut self) -> Context<'_> {
        Context::new(&mut self.rng, &self.cancel).counting(&mut self.measures, Team::Agent)
    }

    /// What [`Context::count`] has added to a counter.
    pub fn counter(&self, counter: usize) -> u64 {
        self.measures.get(Team::Agent, counter).unsigned_abs()
    }

    /// Makes [`Context::cancelled`] true from now on.
    pub fn cancel(&self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}
