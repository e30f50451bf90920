//! Rollouts: a determinisation is played on, with each seat choosing from what it knows.

use arena_core::model::maths::scramble;
use arena_core::model::{OwnedContext, Rng};

use super::determinisation::Determinisation;
use super::evaluator::{EvaluatedPlay, Evaluator, Goal};
use super::opponents::HeuristicOpponents;
use crate::doudizhu::rules::{FastMap, Hand, Play, State};

/// As in TD(λ): what the rest of the game counts for against the estimate at a turn.
const LAMBDA: f32 = 0.85;
/// A rollout stops once the seat's log-odds are this far from even.
const DECIDED: f32 = 4.0;
/// About what a heuristic agent's play costs, in nodes.
const HEURISTIC_NODES: u64 = 2;
/// The most choices that the cache holds.
const MAX_CACHED: usize = 200_000;

/// A heuristic agent for the opponents. Its seed is the same for every candidate, which makes their
/// results easier to compare (common random numbers).
#[derive(Clone, Copy)]
pub(super) struct OpponentModel {
    agent: usize,
    seed: u64,
}

impl OpponentModel {
    pub fn random(rng: &mut Rng) -> Self {
        Self { agent: HeuristicOpponents::pick(rng), seed: rng.next_u64() }
    }
}

/// What an [`OpponentModel`] needs during one rollout.
struct ModelledOpponent {
    agent: usize,
    state: State,
    context: OwnedContext,
}

/// The rollouts of one decision.
pub(super) struct Rollouts<'a> {
    pub evaluator: &'a mut Evaluator,
    opponents: &'a mut HeuristicOpponents,
    goal: Goal,
    /// The game so far, for the heuristic agents.
    state: State,
    /// The network's choice, by a hash of the plays since the decision and by the hand. Many
    /// rollouts share them.
    cache: FastMap<(u64, Hand), EvaluatedPlay>,
}

impl<'a> Rollouts<'a> {
    pub fn new(
        evaluator: &'a mut Evaluator,
        opponents: &'a mut HeuristicOpponents,
        goal: Goal,
        state: State,
    ) -> Self {
        Self { evaluator, opponents, goal, state, cache: FastMap::default() }
    }

    /// What `play` is worth to the seat to move, whose opponents play as `model` or else as the
    /// network does. It is the λ-return: the result is blended with the seat's own estimates on the
    /// way, which carry much less noise than a win or a loss.
    pub fn run(
        &mut self,
        start: &Determinisation,
        mut play: Play,
        model: Option<OpponentModel>,
    ) -> f32 {
        let mut game = *start;
        let seat = start.table.turn();
        let mut opponent = model.map(|OpponentModel { agent, seed }| {
            let mut state = self.state.clone();
            state.table = game.table;
            ModelledOpponent { agent, state, context: OwnedContext::new(seed) }
        });

        let mut result = 0.0;
        let mut weight_left = 1.0;
        let mut path = 0;
        self.evaluator.nodes += 1;
        loop {
            game.play(play);
            if let Some(opponent) = &mut opponent {
                opponent.state.play(play);
            }
            path = scramble(scramble(path) ^ !play.cards.bits());
            if let Some(winner) = game.table.winner() {
                let end = self.goal.value_of_end(game.table.allied(seat, winner), game.stake);
                return result + weight_left * end;
            }

            let is_ours = game.table.allied(seat, game.table.turn());
            if game.table.choices().must_pass() {
                play = Play::PASS;
                continue;
            }
            if !is_ours && let Some(ModelledOpponent { agent, state, context }) = &mut opponent {
                self.evaluator.nodes += HEURISTIC_NODES;
                play = self.opponents.play(*agent, state, &mut context.context());
                continue;
            }

            let goal = if is_ours { self.goal } else { Goal::Win };
            let best = self.best_play(&game, path, goal);
            play = best.play;
            if game.table.turn() == seat {
                let value = best.value(self.goal);
                if best.prediction.log_odds.abs() > DECIDED {
                    return result + weight_left * value;
                }
                result += weight_left * (1.0 - LAMBDA) * value;
                weight_left *= LAMBDA;
            }
        }
    }

    fn best_play(&mut self, game: &Determinisation, path: u64, goal: Goal) -> EvaluatedPlay {
        if self.cache.len() == MAX_CACHED {
            self.cache.clear();
        }
        let key = (path, game.table.hands[game.table.turn()]);
        *self.cache.entry(key).or_insert_with(|| self.evaluator.evaluate(game, goal))
    }
}
