//! Rates the plays of the seat to move with the network, from what that seat knows.

use std::sync::Arc;

use arena_core::model::cpu::widely_vectorised;
use arena_core::model::maths::logistic;

use super::features::{Features, Sight};
use super::network::{Forecast, Network, Row};
use super::world::World;
use crate::doudizhu::cards::play::Play;

/// The log-odds of a play that goes out.
const CERTAIN: f32 = 20.0;

/// What a side plays for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    Win,
    Stake,
}

impl Goal {
    /// The [`Rated::merit`] that answers to 1 in log-odds, in an even game.
    pub fn merit_scale(self, stake: f32) -> f32 {
        match self {
            Self::Win => 1.0,
            Self::Stake => stake / 2.0,
        }
    }

    /// The [`Rated::value`] of a game that is over.
    pub fn value_of_end(self, won: bool, stake: f32) -> f32 {
        match self {
            Self::Win => f32::from(won),
            Self::Stake => stake * (f32::from(won) - 0.5),
        }
    }
}

/// A play with what should come of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rated {
    pub play: Play,
    pub forecast: Forecast,
    /// The stake once it is made.
    pub stake: f32,
}

impl Rated {
    #[inline]
    pub fn chance(&self) -> f32 {
        logistic(self.forecast.log_odds)
    }

    /// The stake that it should win, less what it should lose.
    #[inline]
    pub fn winnings(&self) -> f32 {
        let chance = self.chance();
        let Forecast { extra_gain, extra_loss, .. } = self.forecast;
        self.stake * (chance * (1.0 + extra_gain) - (1.0 - chance) * (1.0 + extra_loss))
    }

    /// What it is worth for `goal`, on a scale where a win is 1 above a loss until a bomb falls.
    pub fn value(&self, goal: Goal) -> f32 {
        match goal {
            Goal::Win => self.chance(),
            Goal::Stake => self.winnings() / 2.0,
        }
    }

    /// A number that orders plays for `goal`, and is quick to find.
    #[inline]
    pub fn merit(&self, goal: Goal) -> f32 {
        match goal {
            Goal::Win => self.forecast.log_odds,
            Goal::Stake => self.winnings(),
        }
    }
}

pub(super) struct Judge {
    pub network: Arc<Network>,
    /// The plays rated last.
    pub rated: Vec<Rated>,
    /// The work so far, which is mostly plays rated.
    pub nodes: u64,
}

impl Judge {
    pub fn new(network: Arc<Network>) -> Self {
        Self { network, rated: Vec::new(), nodes: 0 }
    }

    /// Rates the legal plays, and returns the best for `goal`. A play that goes out is the only one
    /// kept, unless a bomb in it could raise the stake first.
    pub fn rate(&mut self, world: &World, goal: Goal) -> Rated {
        let choices = world.table.choices();
        let mut out = None;
        self.rated.clear();
        choices.for_each(|play| {
            if play.cards == choices.hand {
                out = Some(play);
            } else {
                let stake = world.stake_after(play);
                self.rated.push(Rated { play, forecast: Forecast::default(), stake });
            }
        });

        let may_raise = || goal == Goal::Stake && self.rated.iter().any(|it| it.play.is_bomb());
        if out.is_some() && !may_raise() {
            self.rated.clear();
        } else {
            widely_vectorised(
                #[inline(always)]
                || forecast_all(&self.network, world, &mut self.rated),
            );
        }

        let forecast = Forecast { log_odds: CERTAIN, ..Forecast::default() };
        self.rated.extend(out.map(|play| Rated { play, forecast, stake: world.stake_after(play) }));
        self.nodes += self.rated.len() as u64;
        self.best(goal)
    }

    /// The first of the best plays that were rated last.
    pub fn best(&self, goal: Goal) -> Rated {
        let merits = self.rated.iter().map(|rated| (rated.merit(goal), rated));
        let best = merits.reduce(|best, next| if next.0 > best.0 { next } else { best });
        *best.expect("the seat to move has a play").1
    }
}

#[inline(always)]
fn forecast_all(network: &Network, world: &World, plays: &mut [Rated]) {
    let sight = Sight::new(world);
    let mut on = Features::new();
    let mut off = Features::new();
    sight.of_table(&mut on);

    let table = network.switch(&Row::ZERO, &on, &[]);
    let head = &network.heads[sight.role];
    for rated in plays {
        on.clear();
        off.clear();
        sight.of_play(rated.play, &mut on);
        sight.ended_by(rated.play, &mut off);
        let first = network.switch(&table, &on, &off).rectified();
        rated.forecast = head.forecast(&head.hidden(&first));
    }
}
