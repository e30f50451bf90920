//! What the expert computes once for a set-up, by value iteration.

mod pockets;
mod risk;
mod routes;
mod strategy;

use std::sync::Arc;

pub(super) use self::risk::{HARMLESS_TIMER, RiskTable};
pub(super) use self::strategy::{PricedPocket, Strategy};
use super::prices::Prices;
use crate::pacman::Pacman;
use crate::pacman::agents::exact::{
    MAX_TRANSITIONS, Mdp, MemorySize, Objective, Policy, Purpose, cached,
};
use crate::pacman::rules::State;

/// The transitions that the tables may hold, for each node of `budget`.
const TRANSITIONS_PER_NODE: u64 = 1500;

/// The most that the size of the maze allows.
pub(super) enum Tables {
    /// The whole game, solved at the expert's prices.
    Solved {
        mdp: Box<Mdp>,
        policy: Box<Policy>,
    },
    /// The game without its food, solved to guide the search.
    Partial(Box<Strategy>),
    None,
}

impl Tables {
    /// Builds the tables, or takes them from the cache.
    pub fn of(game: &Pacman, budget: u64, prices: Prices) -> Arc<Self> {
        let max_transitions = (budget * TRANSITIONS_PER_NODE).min(MAX_TRANSITIONS as u64) as usize;
        let purpose =
            Purpose::Expert { max_transitions, step_price: prices.step, death_price: prices.death };
        cached(game, purpose, || Self::new(game, max_transitions, prices))
    }

    fn new(game: &Pacman, max_transitions: usize, prices: Prices) -> Self {
        if let Ok(mdp) = Mdp::new(game, &State::new(&game.maze), max_transitions) {
            let objective = Objective::score_with_costs(prices.step, prices.death);
            let policy = Policy::new(game, &mdp, objective);
            return Self::Solved { mdp: mdp.into(), policy: policy.into() };
        }

        match Strategy::new(game, prices, max_transitions) {
            Some(strategy) => Self::Partial(strategy.into()),
            None => Self::None,
        }
    }

    pub fn strategy(&self) -> Option<&Strategy> {
        match self {
            Self::Partial(strategy) => Some(strategy),
            Self::Solved { .. } | Self::None => None,
        }
    }
}

impl MemorySize for Tables {
    fn bytes(&self) -> usize {
        match self {
            Self::Solved { mdp, .. } => mdp.bytes(1),
            Self::Partial(strategy) => strategy.routes.bytes(),
            Self::None => 0,
        }
    }
}
