//! Judges routes by playing on from them, at the end of a game on an odd board.
//!
//! After each candidate, the planner answers every possible food. That proves the candidate safe
//! even if it is on no mergeable cover: the planner will give the same answer when the food comes.
//! The mean cost of the answers then ranks the candidates. With few squares left, whole games from
//! the answers rank them instead: these are the *rollouts*.

use arena_core::model::{Context, Rng};

use super::planner::{Plan, Planner, is_odd_ending};
use super::towards_last_food;
use crate::snake::{Snake, State};

const MAX_CANDIDATES: usize = 7;

/// The most free squares after a candidate that rollouts start from. Longer ones are too noisy.
const MAX_FREE_FOR_ROLLOUTS: usize = 9;

/// No new round starts once each candidate has had this many rollouts for each unit of the budget.
const ROLLOUTS_PER_BUDGET: usize = 12;

/// A plan, and the position after its meal.
#[derive(Clone)]
struct Line {
    plan: Plan,
    state: State,
}

struct Candidate {
    line: Line,
    /// One for each free square.
    answers: Vec<Line>,
    /// The sum of the steps at which its rollouts ended.
    total_steps: u64,
}

impl Candidate {
    fn mean_cost(&self) -> f64 {
        let total: f64 = self.answers.iter().map(|answer| answer.plan.cost).sum();
        self.line.plan.route.len() as f64 + total / self.answers.len() as f64
    }
}

pub(super) struct Lookahead {
    max_rollouts: usize,
}

impl Lookahead {
    pub fn new(budget: usize) -> Self {
        Self { max_rollouts: ROLLOUTS_PER_BUDGET * budget }
    }

    /// The plan after `last`. There is none if the position is not for it, or if it finds no safe
    /// route.
    pub fn choose(
        &self,
        planner: &mut Planner,
        game: &Snake,
        state: &State,
        last: &Plan,
        context: &mut Context,
    ) -> Option<Plan> {
        let free_after = game.area() - state.length() - 1;
        if !is_odd_ending(game, state) || free_after < 2 {
            return None;
        }

        let mut candidates = safe_candidates(planner, game, state, last, context);
        let best = if free_after > MAX_FREE_FOR_ROLLOUTS {
            candidates.into_iter().min_by(|a, b| a.mean_cost().total_cmp(&b.mean_cost()))
        } else {
            self.race(planner, game, &mut candidates, context);
            candidates.into_iter().next()
        };
        Some(best?.line.plan)
    }

    /// Gives the candidates rollouts in rounds, one from each answer, and drops those that fall
    /// clearly behind. The best comes first.
    fn race(
        &self,
        planner: &mut Planner,
        game: &Snake,
        candidates: &mut Vec<Candidate>,
        context: &mut Context,
    ) {
        let mut rollouts = 0;
        while candidates.len() > 1 && rollouts < self.max_rollouts && !context.cancelled() {
            // All candidates get the same luck.
            let seed = context.rng().next_u64();
            for candidate in candidates.iter_mut() {
                for (index, answer) in (0..).zip(&candidate.answers) {
                    let mut world = Rng::from_seed(seed ^ index);
                    let steps = rollout(planner, game, answer.clone(), &mut world, context);
                    candidate.total_steps += u64::from(steps);
                }
            }
            rollouts += candidates[0].answers.len();

            // Two rollouts differ by about half a lap.
            candidates.sort_by_key(|candidate| candidate.total_steps);
            let noise = (game.area() * game.area() * rollouts / 4).isqrt() as u64;
            let most_steps = candidates[0].total_steps + noise;
            candidates.retain(|candidate| candidate.total_steps <= most_steps);
        }
    }
}

/// The cheapest routes that end in different positions, each with an answer to every food.
fn safe_candidates(
    planner: &mut Planner,
    game: &Snake,
    state: &State,
    last: &Plan,
    context: &mut Context,
) -> Vec<Candidate> {
    // The food that it draws is always replaced.
    let mut world = Rng::from_seed(0);
    let mut candidates: Vec<Candidate> = Vec::new();

    for plan in planner.candidates(game, state, last, context) {
        let mut line = Line { plan, state: state.clone() };
        line.follow_route(game, &mut world);
        if candidates.iter().any(|other| other.line.state.body().eq(line.state.body())) {
            continue;
        }

        let answers = game.free_squares(&line.state).map(|food| {
            let mut answer = line.clone();
            answer.state.place_food(food);
            answer.eat(planner, game, &mut world, context).then_some(answer)
        });
        let answers: Option<_> = answers.collect();
        if let Some(answers) = answers {
            candidates.push(Candidate { line, answers, total_steps: 0 });
        }
        if candidates.len() == MAX_CANDIDATES {
            break;
        }
    }
    candidates
}

/// The step at which the planner fills the board, from a mergeable cover.
fn rollout(
    planner: &mut Planner,
    game: &Snake,
    mut line: Line,
    world: &mut Rng,
    context: &mut Context,
) -> u32 {
    line.state.place_random_food(game, world);
    while line.state.length() + 1 < game.area() {
        let has_eaten = line.eat(planner, game, world, context);
        assert!(has_eaten, "a mergeable cover has a route to any food");
    }
    while line.state.length() < game.area() {
        line.state.advance(game, towards_last_food(game, &line.state), world);
    }
    line.state.steps()
}

impl Line {
    /// Plans a route to the food and follows it. Returns whether there is one.
    fn eat(
        &mut self,
        planner: &mut Planner,
        game: &Snake,
        world: &mut Rng,
        context: &mut Context,
    ) -> bool {
        planner.plan(game, &self.state, &mut self.plan, context);
        self.follow_route(game, world);
        !self.plan.route.is_empty()
    }

    fn follow_route(&mut self, game: &Snake, world: &mut Rng) {
        for &to in self.plan.route.iter().rev() {
            self.state.advance(game, to, world);
        }
    }
}
