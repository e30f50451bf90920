//! The games of training. To each seat that learns, all the others are part of the world: a move's
//! value moves towards that of the seat's best move at its next turn, or towards the final reward.

use std::sync::Arc;

use arena_core::model::{Agent, Context, Fault, Preparation, Problem, Scoring, Seat, Side};

use super::GeneralLearnable;
use super::player::{Greedy, MoveEvaluator, compile};
use crate::learn::features::FeatureValues;
use crate::learn::file::GameDescription;
use crate::learn::learner::{LONG_EPISODE, MakeAgent};
use crate::learn::opponents::Opponents;
use crate::learn::{AGENT, COLUMNS, Features, Learner, Method, Policy};
use crate::search::Ties;

/// Moves between reports of progress. An opponent may take long over each.
const REPORT_INTERVAL: u64 = 256;

pub(super) struct Trainer<G: GeneralLearnable> {
    opponents: Opponents<G>,
    evaluator: MoveEvaluator<G>,
    /// For each seat, the move that it has yet to learn from.
    last_moves: Vec<LastMove>,
}

#[derive(Clone, Default)]
struct LastMove {
    row: FeatureValues,
    /// `None` before the seat's first choice.
    column: Option<usize>,
    /// A solo game's score before the move.
    score: f64,
}

impl LastMove {
    /// Learns that the move has led to a position with this `score`, and that is worth `future`.
    fn learn(&mut self, learner: &mut Learner, score: f64, future: f64) -> Result<(), Fault> {
        let Some(column) = self.column.take() else { return Ok(()) };
        let value = learner.policy.values.q_values(&self.row)[column];
        learner.learn(&self.row, column, score - self.score + future - value)
    }
}

impl<G: GeneralLearnable> Method<G> for Trainer<G> {
    type Greedy = Greedy<G>;

    fn describe(game: &G) -> GameDescription {
        GameDescription {
            game: game.name(),
            command: format!("arena train {} {AGENT}", game.name()),
            simple: game.simple_features().names(),
            table_scope: game.table_scope(),
        }
    }

    fn new(game: &G, features: &Features, mut opponents: Opponents<G>) -> Result<Self, Problem> {
        if opponents.is_empty() {
            opponents.push(Vec::new());
        }
        Ok(Self {
            opponents,
            evaluator: MoveEvaluator::new(compile(game, features)?),
            last_moves: vec![LastMove::default(); game.seats()],
        })
    }

    fn greedy(game: &G, policy: Arc<Policy>) -> Result<MakeAgent<Greedy<G>>, Problem> {
        let features = compile(game, &policy.features)?;
        Ok(Box::new(move || Greedy {
            policy: policy.clone(),
            evaluator: MoveEvaluator::new(features.clone()),
        }))
    }

    fn play_batch(
        &mut self,
        game: &G,
        learner: &mut Learner,
        episodes: u64,
        preparation: &Preparation,
    ) -> Result<(), Fault> {
        let batch_end = learner.moves + REPORT_INTERVAL;
        let last_episode = episodes.min(learner.episodes + REPORT_INTERVAL);
        while learner.episodes < last_episode && learner.moves < batch_end {
            game.searching(|| self.play_episode(game, learner, preparation))?;
            learner.episodes += 1;
        }
        Ok(())
    }
}

impl<G: GeneralLearnable> Trainer<G> {
    /// It meets each opponent twice in a row, once from each side.
    fn play_episode(
        &mut self,
        game: &G,
        learner: &mut Learner,
        preparation: &Preparation,
    ) -> Result<(), Fault> {
        let scoring = &preparation.facts().scoring;
        let cancel = preparation.cancel_flag();
        let opponent = (learner.episodes / 2 % self.opponents.len() as u64) as usize;
        let side = Side::of((learner.episodes % 2) as Seat);
        let is_self_play = self.opponents[opponent].is_empty();
        let learns = |seat| is_self_play || Side::of(seat) == side;

        let mut state = game.start(learner.episodes / 2, &mut learner.rng);
        for seat in (0..game.seats()).filter(|&seat| !learns(seat)) {
            let context = &mut Context::new(&mut learner.rng, cancel);
            self.opponents[opponent][seat].start(game, seat, context)?;
        }

        let first_move = learner.moves;
        while let Some(seat) = game.turn(&state) {
            let mv = if learns(seat) {
                self.choose(game, &state, seat, learner, scoring)?
            } else {
                let context = &mut Context::new(&mut learner.rng, cancel);
                let mv =
                    self.opponents[opponent][seat].choose(game, game.view(&state, seat), context);
                // A search that was cut short has not made its real move.
                if context.cancelled() {
                    return Err(Fault::cancelled());
                }
                mv?
            };
            game.play(&mut state, mv, &mut learner.rng);
            learner.moves += 1;
            if (learner.moves - first_move).is_multiple_of(LONG_EPISODE) {
                preparation.progress("training", learner.episodes, learner.training.episodes)?;
            }
        }

        for seat in 0..game.seats() {
            let outcome = game.outcome_for(&state, seat);
            let reward = learner.training.rewards.of(outcome.ending);
            self.last_moves[seat].learn(learner, solo_score(game, &state, scoring), reward)?;
            if !learns(seat) {
                self.opponents[opponent][seat].finish(game, outcome);
            }
        }
        Ok(())
    }

    /// Learns from the seat's last move, and chooses its next.
    fn choose(
        &mut self,
        game: &G,
        state: &G::State,
        seat: Seat,
        learner: &mut Learner,
        scoring: &Scoring,
    ) -> Result<G::Move, Fault> {
        let view = game.view(state, seat);
        let imagined = &*game.imagine(&view, &mut learner.rng);
        let evaluator = &mut self.evaluator;
        evaluator.candidates.list(game, imagined);
        if let [only] = evaluator.candidates.moves[..]
            && scoring.is_match()
        {
            return Ok(only);
        }
        evaluator.measure(game, imagined)?;
        evaluator.rate(&learner.policy);

        let last = &mut self.last_moves[seat];
        let score = solo_score(game, state, scoring);
        last.learn(learner, score, learner.training.discount * evaluator.candidates.max_value())?;

        let place = if learner.rng.unit() < learner.training.exploration {
            learner.rng.below(evaluator.candidates.moves.len() as u32) as usize
        } else {
            evaluator.candidates.best(Ties::Random, &mut learner.rng)
        };
        std::mem::swap(&mut last.row, &mut evaluator.rows[place / COLUMNS]);
        last.column = Some(place % COLUMNS);
        last.score = score;
        learner.add_row(&mut last.row)?;
        Ok(evaluator.candidates.moves[place])
    }
}

/// A match is rewarded only by how it ends.
fn solo_score<G: GeneralLearnable>(game: &G, state: &G::State, scoring: &Scoring) -> f64 {
    if scoring.is_match() { 0.0 } else { scoring.score(game.outcome(state)) }
}
