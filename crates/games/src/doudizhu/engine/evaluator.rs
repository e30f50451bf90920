//! Evaluates the plays of the seat to move with the network, from what that seat knows.

use std::sync::Arc;

use arena_core::model::cpu::widely_vectorised;
use arena_core::model::maths::logistic;

use super::determinisation::Determinisation;
use super::features::{FeatureExtractor, Features};
use super::network::{Network, Prediction, Row};
use crate::doudizhu::rules::Play;

/// The log-odds of a play that goes out.
const CERTAIN: f32 = 20.0;

/// What a side plays for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    Win,
    Stake,
}

impl Goal {
    /// The difference in [`EvaluatedPlay::score`] that equals 1 in log-odds, in an even game.
    pub fn score_scale(self, stake: f32) -> f32 {
        match self {
            Self::Win => 1.0,
            Self::Stake => stake / 2.0,
        }
    }

    /// The [`EvaluatedPlay::value`] of a game that is over.
    pub fn value_of_end(self, won: bool, stake: f32) -> f32 {
        match self {
            Self::Win => f32::from(won),
            Self::Stake => stake * (f32::from(won) - 0.5),
        }
    }
}

/// A play, with the network's prediction for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EvaluatedPlay {
    pub play: Play,
    pub prediction: Prediction,
    /// The stake once it is made.
    pub stake: f32,
}

impl EvaluatedPlay {
    #[inline]
    pub fn win_chance(&self) -> f32 {
        logistic(self.prediction.log_odds)
    }

    /// The expected gain, less the expected loss.
    #[inline]
    pub fn winnings(&self) -> f32 {
        let win_chance = self.win_chance();
        let Prediction { extra_gain, extra_loss, .. } = self.prediction;
        self.stake * (win_chance * (1.0 + extra_gain) - (1.0 - win_chance) * (1.0 + extra_loss))
    }

    /// What it is worth for `goal`, on a scale where a win is 1 above a loss until a bomb falls.
    pub fn value(&self, goal: Goal) -> f32 {
        match goal {
            Goal::Win => self.win_chance(),
            Goal::Stake => self.winnings() / 2.0,
        }
    }

    /// A number that orders plays for `goal`, and is quick to find.
    #[inline]
    pub fn score(&self, goal: Goal) -> f32 {
        match goal {
            Goal::Win => self.prediction.log_odds,
            Goal::Stake => self.winnings(),
        }
    }
}

pub(crate) struct Evaluator {
    pub network: Arc<Network>,
    /// The plays evaluated last.
    pub evaluated: Vec<EvaluatedPlay>,
    /// The work so far, which is mostly plays evaluated.
    pub nodes: u64,
}

impl Evaluator {
    pub fn new(network: Arc<Network>) -> Self {
        Self { network, evaluated: Vec::new(), nodes: 0 }
    }

    /// Evaluates the legal plays, and returns the best for `goal`. A play that goes out is the only
    /// one kept, unless a bomb in it could raise the stake first.
    pub fn evaluate(&mut self, game: &Determinisation, goal: Goal) -> EvaluatedPlay {
        let choices = game.table.choices();
        let mut going_out = None;
        self.evaluated.clear();
        choices.for_each(|play| {
            if play.cards == choices.hand {
                going_out = Some(play);
            } else {
                let stake = game.stake_after(play);
                self.evaluated.push(EvaluatedPlay {
                    play,
                    prediction: Prediction::default(),
                    stake,
                });
            }
        });

        let may_raise =
            || goal == Goal::Stake && self.evaluated.iter().any(|other| other.play.is_bomb());
        if going_out.is_some() && !may_raise() {
            self.evaluated.clear();
        } else {
            widely_vectorised(
                #[inline(always)]
                || predict_all(&self.network, game, &mut self.evaluated),
            );
        }

        if let Some(play) = going_out {
            let prediction = Prediction { log_odds: CERTAIN, ..Prediction::default() };
            self.evaluated.push(EvaluatedPlay { play, prediction, stake: game.stake_after(play) });
        }
        self.nodes += self.evaluated.len() as u64;
        self.best(goal)
    }

    /// The first of the best plays that were evaluated last.
    pub fn best(&self, goal: Goal) -> EvaluatedPlay {
        let scores = self.evaluated.iter().map(|evaluated| (evaluated.score(goal), evaluated));
        let best = scores.reduce(|best, next| if next.0 > best.0 { next } else { best });
        *best.expect("the seat to move has a play").1
    }
}

#[inline(always)]
fn predict_all(network: &Network, game: &Determinisation, plays: &mut [EvaluatedPlay]) {
    let extractor = FeatureExtractor::new(game);
    let mut on = Features::new();
    let mut off = Features::new();
    extractor.of_table(&mut on);

    let table = network.accumulate(&Row::ZERO, &on, &[]);
    let head = &network.heads[extractor.role];
    for evaluated in plays {
        on.clear();
        off.clear();
        extractor.of_play(evaluated.play, &mut on);
        extractor.ended_by(evaluated.play, &mut off);
        let first = network.accumulate(&table, &on, &off).relu();
        evaluated.prediction = head.predict(&head.hidden(&first));
    }
}
