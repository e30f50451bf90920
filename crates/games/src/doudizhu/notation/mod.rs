//! Cards, deals, views and positions as text and as JSON.

pub(super) mod cards;
pub(super) mod deal;
mod dialects;
mod position;
pub(super) mod view;

use std::sync::atomic::AtomicBool;

use arena_core::model::{Analysis, InputError, Notation, Position, Value};

use super::{DouDizhu, State};

impl Notation for DouDizhu {
    const POSITION_KEYS: &[&str] = &["last"];

    fn analyze(&self, position: &Position) -> Result<Analysis<State>, InputError> {
        position::analyze(self, position)
    }

    fn solve(&self, state: &State, answer: &mut Position, cancel: &AtomicBool) {
        position::solve(state, answer, cancel);
    }

    fn implied_setup(position: &Position) -> Vec<(&'static str, Value)> {
        position::implied_setup(position)
    }
}
