//! Tries the most promising plays in many guessed worlds, and drops those that fall behind.

use std::sync::Arc;

use arena_core::model::Context;

use super::belief::Belief;
use super::judge::{Goal, Judge, Rated};
use super::playout::{Playouts, Rival};
use super::rules_of_thumb::RulesOfThumb;
use super::tells::{Clues, Tells};
use super::weights::Weights;
use super::world::World;
use crate::doudizhu::cards::play::Play;
use crate::doudizhu::endgame::{Limit, Solver};
use crate::doudizhu::rules::view::View;

/// How far the search may depart from the network.
struct Reach {
    /// At most this many plays are tried, none further below the best than a margin in log-odds.
    candidates: usize,
    margin: f32,
    /// The network's own estimate counts as this many worlds.
    prior_worlds: f32,
}

/// While three quarters of the cards are held, play-outs are long and add little to the network.
const OPENING: Reach = Reach { candidates: 4, margin: 0.6, prior_worlds: 40.0 };
const LATER: Reach = Reach { candidates: 6, margin: 1.6, prior_worlds: 16.0 };

/// The steps of the walk before the first world, and from one to the next.
const FIRST_STEPS: u32 = 300;
const STEPS: u32 = 48;
const STEPS_IN_A_NODE: u32 = 6;
/// After each round of worlds, a play is dropped if this many standard errors would not put it
/// ahead by more than a trifle.
const ROUND: usize = 8;
const MAX_ROUNDS: usize = 10_000;
const CLEAR_LEAD: f32 = 2.0;
const TRIFLE: f32 = 0.003;
/// In so many worlds of a round the opponents play by rules of thumb, as they did in training.
const AGAINST_RULES: usize = 3;

pub(super) struct Search {
    /// Its count of nodes includes all the other work.
    pub judge: Judge,
    goal: Goal,
    tells: Arc<Tells>,
    rules: RulesOfThumb,
    solver: Solver,
}

/// A play that is still in the running.
struct Candidate {
    rated: Rated,
    /// The network's own value for it, and how many worlds that counts as.
    prior: f32,
    prior_worlds: f32,
    /// Its result in each world.
    results: Vec<f32>,
}

impl Candidate {
    fn evidence(&self) -> f32 {
        self.prior_worlds + self.results.len() as f32
    }

    fn value(&self) -> f32 {
        (self.prior_worlds * self.prior + self.results.iter().sum::<f32>()) / self.evidence()
    }

    fn trails(&self, best: &Self) -> bool {
        let gaps = best.results.iter().zip(&self.results).map(|(a, b)| (a - b) * (a - b));
        // The constant keeps a few equal results from passing for certainty.
        let error = (gaps.sum::<f32>() + 0.3).sqrt() / self.evidence();
        best.value() - self.value() + TRIFLE > CLEAR_LEAD * error
    }
}

impl Search {
    pub fn new(weights: Weights, goal: Goal) -> Self {
        let Weights { network, tells } = weights;
        let rules = RulesOfThumb::new(network.heads.len());
        Self { judge: Judge::new(network), goal, tells, rules, solver: Solver::default() }
    }

    /// The best play, and the chance of winning with it.
    pub fn best_play(&mut self, view: View, budget: u64, context: &mut Context) -> (Play, f32) {
        // The network looks at no hidden card, so any guess will do for it.
        let plays: Vec<Play> = view.plays().map(|(_, play)| play).collect();
        let start = World::rewound(view, view.guess_hands(context.rng()), &plays);
        let world = start.after(&plays);
        let end = self.judge.nodes + budget;
        let mut candidates = self.candidates(&world);
        if view.open_table().is_some() {
            return self.open_hands(&world, candidates[0].rated, end, context);
        }

        if candidates.len() > 1 && self.judge.nodes < end {
            let clues = Clues::of_game(&start, &plays);
            let state = start.state_after(&plays);
            let belief = Belief::new(view, world.table.hands, &self.tells, &clues);
            let playouts = Playouts::new(&mut self.judge, &mut self.rules, self.goal, state);
            Race { world, belief, playouts, end }.run(&mut candidates, context);
        }

        let best = &candidates[0];
        (best.rated.play, if self.goal == Goal::Win { best.value() } else { best.rated.chance() })
    }

    /// The plays that the network rates near its best, best first.
    fn candidates(&mut self, world: &World) -> Vec<Candidate> {
        let held: u32 = world.table.hands.iter().map(|hand| u32::from(hand.len())).sum();
        let is_opening = 4 * held > 3 * u32::from(world.table.rules().deck().len());
        let Reach { candidates, margin, prior_worlds } = if is_opening { OPENING } else { LATER };

        let goal = self.goal;
        let least =
            self.judge.rate(world, goal).merit(goal) - margin * goal.merit_scale(world.stake);
        self.judge.rated.sort_by(|a, b| b.merit(goal).total_cmp(&a.merit(goal)));

        let near = self.judge.rated.iter().take(candidates).filter(|it| it.merit(goal) >= least);
        near.map(|&rated| Candidate {
            rated,
            prior: rated.value(goal),
            prior_worlds,
            results: Vec::new(),
        })
        .collect()
    }

    /// A proven win if the budget finds one, and otherwise the network's choice.
    fn open_hands(
        &mut self,
        world: &World,
        choice: Rated,
        end: u64,
        context: &Context,
    ) -> (Play, f32) {
        let nodes = end.saturating_sub(self.judge.nodes);
        self.solver.forget();
        let proof =
            self.solver.best_play(&world.table, Limit { cancel: context.cancel_flag(), nodes });
        self.judge.nodes += self.solver.nodes;

        match proof {
            Some((play, true)) => (play, 1.0),
            Some((_, false)) => (choice.play, 0.0),
            None => (choice.play, choice.chance()),
        }
    }
}

/// The trials of one decision.
struct Race<'a> {
    world: World,
    belief: Belief,
    playouts: Playouts<'a>,
    /// The count of nodes at which to stop.
    end: u64,
}

impl Race<'_> {
    /// Tries the candidates until one is left or the nodes run out. The best comes first.
    fn run(&mut self, candidates: &mut Vec<Candidate>, context: &mut Context) {
        self.guess(FIRST_STEPS, context);
        for _ in 0..MAX_ROUNDS {
            for index in 0..ROUND {
                if self.playouts.judge.nodes >= self.end {
                    break;
                }

                self.guess(STEPS, context);
                let rival = (index >= ROUND - AGAINST_RULES).then(|| Rival::random(context.rng()));
                for Candidate { rated, results, .. } in candidates.iter_mut() {
                    results.push(self.playouts.run(&self.world, rated.play, rival));
                }
            }

            candidates.sort_by(|a, b| b.value().total_cmp(&a.value()));
            let best = candidates.remove(0);
            candidates.retain(|candidate| !candidate.trails(&best));
            candidates.insert(0, best);
            if candidates.len() == 1 || self.playouts.judge.nodes >= self.end || context.cancelled()
            {
                return;
            }
        }
    }

    fn guess(&mut self, steps: u32, context: &mut Context) {
        self.world.table.hands = self.belief.walk(steps, context.rng());
        self.playouts.judge.nodes += u64::from(steps / STEPS_IN_A_NODE);
    }
}
