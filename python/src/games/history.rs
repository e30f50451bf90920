//! How a position came about, from which it can be made again.

use std::sync::Arc;

use arena::model::Seat;
use pyo3::prelude::*;

use super::moves::Move;

pub(super) enum Step {
    /// `drawn` are the words that the game took from its generator.
    Deal {
        seed: u64,
        deal: u64,
        drawn: Vec<u32>,
    },
    /// A game that was read from a message or a pickle. It is copied, and never played on.
    Given(Py<PyAny>),
    Play {
        mv: Move,
        drawn: Vec<u32>,
    },
    Redraw {
        seat: Seat,
        seed: u64,
    },
}

/// A step and all before it. Positions share what they have in common.
pub(super) struct History {
    pub last: Step,
    pub before: Option<Arc<History>>,
}

impl History {
    pub fn new(first: Step) -> Arc<Self> {
        Arc::new(Self { last: first, before: None })
    }

    #[inline]
    pub fn then(self: &Arc<Self>, step: Step) -> Arc<Self> {
        Arc::new(Self { last: step, before: Some(self.clone()) })
    }

    /// From the first to the last.
    pub fn steps(&self) -> Vec<&Step> {
        let backwards = std::iter::successors(Some(self), |history| history.before.as_deref());
        let mut steps: Vec<_> = backwards.map(|history| &history.last).collect();
        steps.reverse();
        steps
    }
}

// Dropping a long list by recursion would overflow the stack.
impl Drop for History {
    fn drop(&mut self) {
        let mut before = self.before.take();
        while let Some(mut history) = before.and_then(Arc::into_inner) {
            before = history.before.take();
        }
    }
}
