//! What the expert works out once for a maze, before any game.

use std::sync::Arc;

use super::prices::Prices;
use super::strategy::Strategy;
use crate::pacman::Pacman;
use crate::pacman::agents::exact::{MAX_MOVES, Model, Policy, Stakes, shelved};
use crate::pacman::rules::State;

/// The moves between positions that tables may hold, for each position of `budget`.
const MOVES_PER_BUDGET: u64 = 1500;

pub(super) enum Tables {
    /// The whole game, solved at his prices.
    Solved(Box<Model>, Box<Policy>),
    Guided(Box<Strategy>),
    /// He searches unaided.
    None,
}

impl Tables {
    pub fn of(game: &Pacman, budget: u64, prices: Prices) -> Arc<Self> {
        let most_moves = (budget * MOVES_PER_BUDGET).min(MAX_MOVES as u64) as usize;
        let name = format!("expert {most_moves} {} {}", prices.step, prices.death);
        shelved(game, &name, || Self::new(game, most_moves, prices))
    }

    /// Also returns their size in bytes.
    fn new(game: &Pacman, most_moves: usize, prices: Prices) -> (Self, usize) {
        if let Ok(model) = Model::new(game, &State::new(&game.maze), most_moves) {
            let policy = Policy::new(game, &model, Stakes::priced(prices.step, prices.death));
            let bytes = model.bytes(1);
            return (Self::Solved(model.into(), policy.into()), bytes);
        }

        Strategy::new(game, prices, most_moves).map_or((Self::None, 0), |strategy| {
            let bytes = strategy.errands.bytes();
            (Self::Guided(strategy.into()), bytes)
        })
    }
}
