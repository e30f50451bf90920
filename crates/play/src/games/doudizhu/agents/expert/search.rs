//! Tries the most promising plays in many guessed worlds: by playing each world out with the
//! network, and by solving it exactly once few cards are left.

use super::belief::Belief;
use super::judge::{Judge, Rated};
use super::world::World;
use crate::games::doudizhu::cards::play::Play;
use crate::games::doudizhu::endgame::{Limit, Solver};
use crate::games::doudizhu::rules::view::View;
use crate::model::maths::logistic;
use crate::model::{Context, Seat};

/// At most this many plays are tried, none further below the best than a margin in log-odds. The
/// margin is wider in endgames, where a search knows much more than the network.
const CANDIDATES: usize = 4;
const MARGIN: f32 = 0.7;
const ENDGAME_MARGIN: f32 = 2.1;
/// An endgame has at most this many cards in all hands together.
const ENDGAME_CARDS: u8 = 16;
/// What a world's exact result counts for. It is less than all, since the real players cannot see
/// each other's cards as the solver's do.
const EXACT_SHARE: f32 = 0.3;
/// The percentage of the budget that goes to inference.
const INFERENCE_PERCENT: u64 = 35;
/// The network's own estimate counts as this many worlds.
const PRIOR_WORLDS: f32 = 30.0;
/// After each round of worlds, plays that trail by this many standard errors are dropped.
const ROUND: usize = 8;
const MAX_ROUNDS: usize = 10_000;
const CLEAR_LEAD: f32 = 2.0;
/// In a play-out, what the rest of the game counts for against the estimate at a turn.
const LAMBDA: f32 = 0.8;

pub(super) struct Search {
    /// Its count of nodes includes the solver's.
    pub judge: Judge,
    solver: Solver,
    belief: Belief,
}

/// A play that is still in the running.
struct Candidate {
    play: Play,
    /// The network's own chance of winning with it.
    prior: f32,
    /// Its result in each world.
    results: Vec<f32>,
}

impl Candidate {
    fn evidence(&self) -> f32 {
        PRIOR_WORLDS + self.results.len() as f32
    }

    fn value(&self) -> f32 {
        (PRIOR_WORLDS * self.prior + self.results.iter().sum::<f32>()) / self.evidence()
    }

    fn trails(&self, best: &Self) -> bool {
        let gaps = best.results.iter().zip(&self.results).map(|(a, b)| (a - b) * (a - b));
        // The constant keeps a few equal results from passing for certainty.
        let error = (gaps.sum::<f32>() + 0.1).sqrt() / self.evidence();
        best.value() - self.value() > CLEAR_LEAD * error
    }
}

impl Search {
    pub fn new(judge: Judge) -> Self {
        Self { judge, solver: Solver::default(), belief: Belief::default() }
    }

    /// The best play, and the chance of winning with it.
    pub fn best_play(&mut self, view: View, budget: u64, context: &mut Context) -> (Play, f32) {
        // The network looks at no hidden card, so any guess will do for it.
        let world = World::now(view, view.guess_hands(context.rng()));
        let end = self.judge.nodes + budget;
        let mut candidates = self.candidates(&world);
        self.solver.forget();
        if view.open_table().is_some() {
            return self.open_hands(&world, &candidates[0], end, context);
        }

        if candidates.len() > 1 && self.judge.nodes < end {
            self.belief.infer(view, &mut self.judge, budget * INFERENCE_PERCENT / 100, context);
            self.race(&mut candidates, end, context);
        }
        (candidates[0].play, candidates[0].value())
    }

    /// The plays that the network rates near its best, best first.
    fn candidates(&mut self, world: &World) -> Vec<Candidate> {
        let margin = if is_endgame(world) { ENDGAME_MARGIN } else { MARGIN };
        let least = self.judge.rate(world).log_odds - margin;
        self.judge.rated.sort_by(|a, b| b.log_odds.total_cmp(&a.log_odds));

        let near = self.judge.rated.iter().take(CANDIDATES).filter(|rated| rated.log_odds >= least);
        let candidate = |&Rated { play, log_odds }| Candidate {
            play,
            prior: logistic(log_odds),
            results: Vec::new(),
        };
        near.map(candidate).collect()
    }

    /// A proven win if the budget finds one, and otherwise the network's choice.
    fn open_hands(
        &mut self,
        world: &World,
        choice: &Candidate,
        end: u64,
        context: &Context,
    ) -> (Play, f32) {
        match self.solve(end, context, |solver, limit| solver.best_play(&world.table, limit)) {
            Some((play, true)) => (play, 1.0),
            Some((_, false)) => (choice.play, 0.0),
            None => (choice.play, choice.prior),
        }
    }

    /// Tries the candidates until one is left or the nodes reach `end`. The best comes first.
    fn race(&mut self, candidates: &mut Vec<Candidate>, end: u64, context: &Context) {
        for _ in 0..MAX_ROUNDS {
            for _ in 0..ROUND {
                if self.judge.nodes < end {
                    let world = self.belief.draw();
                    self.try_in(&world, candidates, end, context);
                }
            }
            candidates.sort_by(|a, b| b.value().total_cmp(&a.value()));
            let best = candidates.remove(0);
            candidates.retain(|candidate| !candidate.trails(&best));
            candidates.insert(0, best);
            if candidates.len() == 1 || self.judge.nodes >= end || context.cancelled() {
                return;
            }
        }
    }

    fn try_in(&mut self, world: &World, candidates: &mut [Candidate], end: u64, context: &Context) {
        let solve_all = |solver: &mut Solver, limit: Limit| {
            candidates
                .iter()
                .map(|candidate| solver.wins_with(&world.table, candidate.play, limit))
                .collect()
        };

        let exact: Option<Vec<bool>> =
            if is_endgame(world) { self.solve(end, context, solve_all) } else { None };
        for (index, candidate) in candidates.iter_mut().enumerate() {
            let mut next = *world;
            next.play(candidate.play);
            let result = play_out(&mut self.judge, next, world.table.turn());
            let exact = exact.as_ref().map_or(result, |wins| f32::from(wins[index]));
            candidate.results.push(result + EXACT_SHARE * (exact - result));
        }
    }

    /// Runs the solver on what is left of the budget.
    fn solve<T>(
        &mut self,
        end: u64,
        context: &Context,
        task: impl FnOnce(&mut Solver, Limit) -> T,
    ) -> T {
        let before = self.solver.nodes;
        let nodes = before + end.saturating_sub(self.judge.nodes);
        let answer = task(&mut self.solver, Limit { cancel: context.cancel_flag(), nodes });
        self.judge.nodes += self.solver.nodes - before;
        answer
    }
}

fn is_endgame(world: &World) -> bool {
    world.table.hands.iter().map(|hand| hand.len()).sum::<u8>() <= ENDGAME_CARDS
}

/// Lets the network play every seat, each from what it knows. The result for `seat` is blended
/// with its own estimates on the way, which carry much less noise than a win or a loss.
fn play_out(judge: &mut Judge, mut world: World, seat: Seat) -> f32 {
    let (mut result, mut share) = (0.0, 1.0);
    judge.nodes += 1;
    while world.table.winner().is_none() {
        if world.table.choices().must_pass() {
            world.play(Play::PASS);
            continue;
        }
        let best = judge.rate(&world);
        if world.table.turn() == seat {
            result += share * (1.0 - LAMBDA) * logistic(best.log_odds);
            share *= LAMBDA;
        }
        world.play(best.play);
    }

    result + share * f32::from(world.table.allied(seat, world.table.holder()))
}
