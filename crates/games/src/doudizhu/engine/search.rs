//! A racing algorithm: the network's best plays get rollouts in the same determinisations, and
//! those that fall clearly behind are dropped.

use std::sync::Arc;

use arena_core::model::Context;

use super::determinisation::Determinisation;
use super::evaluator::{EvaluatedPlay, Evaluator, Goal};
use super::hand_model::{Clues, HandModel};
use super::opponents::HeuristicOpponents;
use super::rollout::{OpponentModel, Rollouts};
use super::sampler::HandSampler;
use super::weights::Weights;
use crate::doudizhu::endgame::{Limit, Solver};
use crate::doudizhu::rules::{Play, View};

/// How far the search may depart from the network.
struct CandidateLimits {
    /// At most this many plays are tried, none further below the best than a margin in log-odds.
    candidates: usize,
    margin: f32,
    /// The network's own estimate counts as this many samples.
    prior_samples: f32,
}

/// While three quarters of the cards are held, rollouts are long and add little to the network.
const OPENING: CandidateLimits =
    CandidateLimits { candidates: 4, margin: 0.6, prior_samples: 40.0 };
const LATER: CandidateLimits = CandidateLimits { candidates: 6, margin: 1.6, prior_samples: 16.0 };

/// The sampler's steps before the first sample, and from one to the next.
const BURN_IN_STEPS: u32 = 300;
const STEPS_PER_SAMPLE: u32 = 48;
/// This many of its steps count as a node.
const STEPS_PER_NODE: u32 = 6;
const SAMPLES_PER_ROUND: usize = 8;
const MAX_ROUNDS: usize = 10_000;
/// After each round, a play is dropped if this many standard errors would not put it ahead by more
/// than [`TOLERANCE`].
const STANDARD_ERRORS: f32 = 2.0;
const TOLERANCE: f32 = 0.003;
/// In this many samples of a round the opponents are heuristic agents, as they were in training.
const HEURISTIC_SAMPLES: usize = 3;

pub(crate) struct Search {
    /// Its count of nodes includes all the other work.
    pub evaluator: Evaluator,
    goal: Goal,
    hand_model: Arc<HandModel>,
    opponents: HeuristicOpponents,
    solver: Solver,
}

/// A play that has not been dropped.
struct Candidate {
    evaluated: EvaluatedPlay,
    /// The network's own value for it, and how many samples that counts as.
    prior: f32,
    prior_samples: f32,
    /// Its result in each sample.
    results: Vec<f32>,
}

impl Candidate {
    fn samples(&self) -> f32 {
        self.prior_samples + self.results.len() as f32
    }

    fn value(&self) -> f32 {
        (self.prior_samples * self.prior + self.results.iter().sum::<f32>()) / self.samples()
    }

    fn is_clearly_behind(&self, best: &Self) -> bool {
        let squared_gaps = best.results.iter().zip(&self.results).map(|(a, b)| (a - b) * (a - b));
        // The constant keeps a few equal results from passing for certainty.
        let error = (squared_gaps.sum::<f32>() + 0.3).sqrt() / self.samples();
        best.value() - self.value() + TOLERANCE > STANDARD_ERRORS * error
    }
}

impl Search {
    pub fn new(weights: Weights, goal: Goal) -> Self {
        let Weights { network, hand_model } = weights;
        let opponents = HeuristicOpponents::new(network.heads.len());
        Self {
            evaluator: Evaluator::new(network),
            goal,
            hand_model,
            opponents,
            solver: Solver::default(),
        }
    }

    /// The best play, and the chance of winning with it.
    pub fn best_play(&mut self, view: View, budget: u64, context: &mut Context) -> (Play, f32) {
        // The network looks at no hidden card, so any guess will do for it.
        let plays: Vec<Play> = view.plays().map(|(_, play)| play).collect();
        let start = Determinisation::rewound(view, view.guess_hands(context.rng()), &plays);
        let game = start.after(&plays);
        let node_limit = self.evaluator.nodes + budget;
        let mut candidates = self.candidates(&game);
        if view.open_table().is_some() {
            return self.open_hands(&game, candidates[0].evaluated, node_limit, context);
        }

        if candidates.len() > 1 && self.evaluator.nodes < node_limit {
            let clues = Clues::of_game(&start, &plays);
            let state = start.state_after(&plays);
            let sampler = HandSampler::new(view, game.table.hands, &self.hand_model, &clues);
            let rollouts =
                Rollouts::new(&mut self.evaluator, &mut self.opponents, self.goal, state);
            Race { game, sampler, rollouts, node_limit }.run(&mut candidates, context);
        }

        let best = &candidates[0];
        let win_chance =
            if self.goal == Goal::Win { best.value() } else { best.evaluated.win_chance() };
        (best.evaluated.play, win_chance)
    }

    /// The plays that the network rates near its best, best first.
    fn candidates(&mut self, game: &Determinisation) -> Vec<Candidate> {
        let held: u32 = game.table.hands.iter().map(|hand| u32::from(hand.len())).sum();
        let is_opening = 4 * held > 3 * u32::from(game.table.variant().deck().len());
        let CandidateLimits { candidates, margin, prior_samples } =
            if is_opening { OPENING } else { LATER };

        let goal = self.goal;
        let best = self.evaluator.evaluate(game, goal);
        let least = best.score(goal) - margin * goal.score_scale(game.stake);
        self.evaluator.evaluated.sort_by(|a, b| b.score(goal).total_cmp(&a.score(goal)));

        let mut near_best = Vec::new();
        for &evaluated in self.evaluator.evaluated.iter().take(candidates) {
            if evaluated.score(goal) >= least {
                let prior = evaluated.value(goal);
                near_best.push(Candidate { evaluated, prior, prior_samples, results: Vec::new() });
            }
        }
        near_best
    }

    /// A proven win if the budget finds one, and otherwise the network's choice.
    fn open_hands(
        &mut self,
        game: &Determinisation,
        choice: EvaluatedPlay,
        node_limit: u64,
        context: &Context,
    ) -> (Play, f32) {
        let nodes = node_limit.saturating_sub(self.evaluator.nodes);
        self.solver.reset();
        let proof =
            self.solver.best_play(&game.table, Limit { cancel: context.cancel_flag(), nodes });
        self.evaluator.nodes += self.solver.nodes;

        match proof {
            Some((play, true)) => (play, 1.0),
            Some((_, false)) => (choice.play, 0.0),
            None => (choice.play, choice.win_chance()),
        }
    }
}

/// The race among the candidates of one decision.
struct Race<'a> {
    game: Determinisation,
    sampler: HandSampler,
    rollouts: Rollouts<'a>,
    /// The count of nodes at which to stop.
    node_limit: u64,
}

impl Race<'_> {
    /// Tries the candidates until one is left or the nodes run out. The best comes first.
    fn run(&mut self, candidates: &mut Vec<Candidate>, context: &mut Context) {
        self.resample(BURN_IN_STEPS, context);
        for _ in 0..MAX_ROUNDS {
            for index in 0..SAMPLES_PER_ROUND {
                if self.rollouts.evaluator.nodes >= self.node_limit {
                    break;
                }

                self.resample(STEPS_PER_SAMPLE, context);
                let is_heuristic = index >= SAMPLES_PER_ROUND - HEURISTIC_SAMPLES;
                let opponent = is_heuristic.then(|| OpponentModel::random(context.rng()));
                for Candidate { evaluated, results, .. } in candidates.iter_mut() {
                    results.push(self.rollouts.run(&self.game, evaluated.play, opponent));
                }
            }

            candidates.sort_by(|a, b| b.value().total_cmp(&a.value()));
            let best = candidates.remove(0);
            candidates.retain(|candidate| !candidate.is_clearly_behind(&best));
            candidates.insert(0, best);
            if candidates.len() == 1
                || self.rollouts.evaluator.nodes >= self.node_limit
                || context.cancelled()
            {
                return;
            }
        }
    }

    fn resample(&mut self, steps: u32, context: &mut Context) {
        self.game.table.hands = self.sampler.sample(steps, context.rng());
        self.rollouts.evaluator.nodes += u64::from(steps / STEPS_PER_NODE);
    }
}
