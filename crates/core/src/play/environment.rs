//! The loop of environments, in which a caller makes the moves of one side by their numbers.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Conditions, TypedRules};
use crate::model::{
    Agent, AgentFactory, BoxedAgent, Contest, Context, Error, Fault, Game, Outcome, Rng, Seat, Side,
};

/// How many games in a row may end before the learner has a move.
const MAX_SKIPPED_GAMES: usize = 1000;

/// What happens to an environment whose game has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Autoreset {
    /// It waits for a reset, and a step is an error.
    Never,
    /// The next step ignores its action and deals the next game. Until then every action is legal.
    NextStep,
    /// The step that ends the game deals the next one.
    SameStep,
}

/// What one environment reports of a step, besides its arrays.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Step {
    /// For the seat that moved or, against an opponent, for its side.
    pub reward: f32,
    /// For each seat.
    pub rewards: Vec<f32>,
    /// Whether the game ended by its rules.
    pub terminated: bool,
    /// Whether the game ended by a limit on its length.
    pub truncated: bool,
    /// Whether the action was not legal, which lost the game.
    pub illegal: bool,
    /// The result that `reward` is for, if the game ended.
    pub outcome: Outcome,
    /// The seat whose observation is given.
    pub seat: Seat,
    /// The number that `arena run` gives the game in the observation.
    pub run: u64,
}

/// Where a step writes, with a row for each environment. Every byte arrives as 0.
pub struct Arrays<'a> {
    /// What the seat to move sees or, once the game is over, the seat that moved.
    pub observations: &'a mut [u8],
    /// A 1 for each legal action.
    pub masks: &'a mut [u8],
    /// Under [`Autoreset::SameStep`], the observations of the games that ended. It may be empty.
    pub final_observations: &'a mut [u8],
}

/// One step or reset of some environments.
pub struct StepRequest<'a> {
    /// An action for each, or `None` to deal their next games.
    pub actions: Option<&'a [i64]>,
    /// Where they write what they show.
    pub arrays: Arrays<'a>,
    /// Where they write all else.
    pub steps: &'a mut [Step],
    /// What follows the end of a game.
    pub autoreset: Autoreset,
    /// Stops an opponent that is thinking.
    pub cancel: &'a AtomicBool,
}

/// The environments of one thread.
pub(crate) struct EnvironmentGroup<G: Game> {
    dealer: Dealer<G>,
    environments: Vec<Environment<G>>,
}

/// What a group's environments share.
struct Dealer<G: Game> {
    rules: Arc<TypedRules<G>>,
    conditions: Conditions,
    /// What each game adds to an environment's run number.
    stride: u64,
}

struct Environment<G: Game> {
    state: G::State,
    /// The learner's seat to move, until the game has ended.
    turn: Option<Seat>,
    /// A solo game's score when the last reward was paid.
    paid: i64,
    next_run: u64,
    opponent: Option<Box<Opponent<G>>>,
    world: Rng,
}

struct Opponent<G: Game> {
    side: Side,
    /// One for each seat of the larger side.
    agents: Vec<BoxedAgent<G>>,
    rng: Rng,
}

impl<G: Game> EnvironmentGroup<G> {
    pub fn new(
        rules: Arc<TypedRules<G>>,
        opponent: Option<&AgentFactory<G>>,
        count: usize,
        conditions: Conditions,
    ) -> Self {
        let environment = |_| {
            let (state, world) = rules.deal(&conditions, 0);
            let opponent = opponent.map(|make| Box::new(Opponent::new(&rules.game, make)));
            Environment { state, turn: None, paid: 0, next_run: 0, opponent, world }
        };
        let environments = (0..count).map(environment).collect();
        Self { dealer: Dealer { rules, conditions, stride: 1 }, environments }
    }

    pub fn rules(&self) -> &Arc<TypedRules<G>> {
        &self.dealer.rules
    }

    /// Makes `first` the number of the first environment's next game, and `stride` what each game
    /// adds.
    pub fn renumber(&mut self, seed: Option<u64>, first: u64, stride: u64) {
        if let Some(seed) = seed {
            self.dealer.conditions.seed = seed;
        }
        self.dealer.stride = stride;
        for (environment, run) in self.environments.iter_mut().zip(first..) {
            environment.next_run = run;
        }
    }

    pub fn step(&mut self, request: StepRequest) -> Result<(), Error> {
        let StepRequest { actions, arrays, steps, autoreset, cancel } = request;
        let rules = &*self.dealer.rules;
        let encoding = *rules.encoding();
        let size = arrays.observations.len() / self.environments.len();
        let action_count = arrays.masks.len() / self.environments.len();
        let observations = arrays.observations.chunks_exact_mut(size);
        let rows = observations.zip(arrays.masks.chunks_exact_mut(action_count));

        let environments = self.environments.iter_mut().zip(steps);
        for (index, ((environment, step), (observation, mask))) in
            environments.zip(rows).enumerate()
        {
            step.clear();
            if let (Some(actions), Some(seat)) = (actions, environment.turn) {
                let action = actions[index] as usize;
                let mv = (encoding.action_move)(&rules.game, &environment.state, seat, action);
                environment.play(rules, seat, mv, step, cancel)?;
            } else {
                environment.deal(&self.dealer, step, cancel)?;
            }

            if environment.turn.is_none() && autoreset == Autoreset::SameStep {
                if let Some(last) =
                    arrays.final_observations.get_mut(index * size..(index + 1) * size)
                {
                    (encoding.observe)(&rules.game, &environment.state, step.seat, last);
                }
                environment.deal(&self.dealer, step, cancel)?;
            }

            step.seat = environment.turn.unwrap_or(step.seat);
            (encoding.observe)(&rules.game, &environment.state, step.seat, observation);
            match environment.turn {
                Some(seat) => (encoding.mask)(&rules.game, &environment.state, seat, mask),
                None => mask.fill(u8::from(autoreset == Autoreset::NextStep)),
            }
        }
        Ok(())
    }

    /// Draws a uniform legal action for each environment whose game goes on.
    pub fn sample(&self, rng: &mut Rng, actions: &mut [i64]) {
        let game = &self.dealer.rules.game;
        let action_of = self.dealer.rules.encoding().action;
        for (environment, action) in self.environments.iter().zip(actions) {
            if let Some(seat) = environment.turn {
                let mv = game.random_move(game.view(&environment.state, seat), rng);
                *action = action_of(game, &environment.state, seat, mv) as i64;
            }
        }
    }

    /// A copy of one environment's game, and the chance to come.
    pub fn state(&self, index: usize) -> (G::State, Rng) {
        let Environment { state, world, .. } = &self.environments[index];
        (state.clone(), world.clone())
    }
}

impl Step {
    #[inline]
    fn clear(&mut self) {
        self.reward = 0.0;
        self.rewards.fill(0.0);
        self.terminated = false;
        self.truncated = false;
        self.illegal = false;
    }
}

impl<G: Game> Environment<G> {
    /// Deals the next game in which the learner has a move.
    fn deal(
        &mut self,
        dealer: &Dealer<G>,
        step: &mut Step,
        cancel: &AtomicBool,
    ) -> Result<(), Error> {
        let Dealer { rules, conditions, stride } = dealer;
        for _ in 0..MAX_SKIPPED_GAMES {
            step.run = self.next_run;
            self.next_run += stride;
            self.state = rules.deal_into(conditions, step.run, &mut self.world);
            self.paid = rules.game.outcome(&self.state).score;
            if let Some(opponent) = &mut self.opponent {
                opponent
                    .start(&rules.game, conditions, step.run, cancel)
                    .map_err(opponent_failed)?;
                opponent.answer(&rules.game, &mut self.state, &mut self.world, cancel)?;
            }

            self.turn = rules.game.turn(&self.state);
            if self.turn.is_some() {
                return Ok(());
            }
        }

        let message = "the games end before the learner has a move; change the set-up or `seat`";
        Err(Error::Usage(message.to_owned()))
    }

    /// Makes the learner's move, which loses if it is not legal, and lets the opponent answer.
    #[inline]
    fn play(
        &mut self,
        rules: &TypedRules<G>,
        seat: Seat,
        mv: G::Move,
        step: &mut Step,
        cancel: &AtomicBool,
    ) -> Result<(), Error> {
        let game = &rules.game;
        if !game.is_legal(game.view(&self.state, seat), mv) {
            step.illegal = true;
            self.end(rules, seat, step);
            return Ok(());
        }

        game.play(&mut self.state, mv, &mut self.world);
        if let Some(opponent) = &mut self.opponent {
            opponent.answer(game, &mut self.state, &mut self.world, cancel)?;
        }

        self.turn = game.turn(&self.state);
        if self.turn.is_none() {
            self.end(rules, seat, step);
        } else if rules.contest == Contest::Solo {
            let outcome = game.outcome(&self.state);
            step.reward = self.reward(rules, outcome);
            step.rewards[0] = step.reward;
            self.paid = outcome.score;
        }
        Ok(())
    }

    /// A match for points pays 1, 0 or -1. A solo game pays what it has not paid yet.
    #[inline]
    fn reward(&self, rules: &TypedRules<G>, outcome: Outcome) -> f32 {
        let units = match rules.contest {
            Contest::Points => return (outcome.score - 1) as f32,
            Contest::Stakes => outcome.score,
            Contest::Solo => outcome.score - self.paid,
        };
        units as f32 / rules.definition.facts.scoring.denominator() as f32
    }

    /// Reports a game that has ended after a move of `mover`.
    fn end(&mut self, rules: &TypedRules<G>, mover: Seat, step: &mut Step) {
        let game = &rules.game;
        let state = &self.state;
        let outcome =
            if step.illegal { rules.forfeit(state, Side::of(mover)) } else { game.outcome(state) };
        let of_side = |seat| outcome.seen_by(Side::of(seat), rules.contest);
        let of_seat =
            |seat| if step.illegal { of_side(seat) } else { rules.seat_outcome(state, seat) };

        // With three seats or more, who would have been the offender's partner may still be open.
        let blames_mover = step.illegal && self.opponent.is_none() && game.seats() > 2;
        for (seat, reward) in step.rewards.iter_mut().enumerate() {
            *reward =
                if blames_mover && seat != mover { 0.0 } else { self.reward(rules, of_seat(seat)) };
        }
        step.outcome = if self.opponent.is_some() { of_side(mover) } else { of_seat(mover) };
        step.reward = self.reward(rules, step.outcome);
        step.truncated = rules.encoding().cut_short.contains(&step.outcome.ending);
        step.terminated = !step.truncated;
        self.turn = None;

        if let Some(opponent) = &mut self.opponent {
            for seat in 0..game.seats() {
                if let Some(agent) = agent_in(&mut opponent.agents, opponent.side, seat) {
                    agent.finish(game, of_seat(seat));
                }
            }
        }
    }
}

impl<G: Game> Opponent<G> {
    fn new(game: &G, make: &AgentFactory<G>) -> Self {
        let agents = (1..game.seats()).map(|_| make(game)).collect();
        Self { side: Side::Second, agents, rng: Rng::from_seed(0) }
    }

    fn start(
        &mut self,
        game: &G,
        conditions: &Conditions,
        run: u64,
        cancel: &AtomicBool,
    ) -> Result<(), Fault> {
        self.side = conditions.seating.side(run).other();
        self.rng = conditions.agents_stream(run);
        let mut context = Context::new(&mut self.rng, cancel);
        for seat in 0..game.seats() {
            match agent_in(&mut self.agents, self.side, seat) {
                Some(agent) => agent.start(game, seat, &mut context)?,
                // In a run an outside agent takes its seed here, before the opponent draws.
                None => _ = context.rng().next_u32(),
            }
        }
        Ok(())
    }

    /// Plays until it is the learner's turn, or the game is over.
    fn answer(
        &mut self,
        game: &G,
        state: &mut G::State,
        world: &mut Rng,
        cancel: &AtomicBool,
    ) -> Result<(), Error> {
        let mut context = Context::new(&mut self.rng, cancel);
        while let Some(seat) = game.turn(state)
            && let Some(agent) = agent_in(&mut self.agents, self.side, seat)
        {
            let chosen = agent.choose(game, game.view(state, seat), &mut context);
            if context.cancelled() {
                return Err(Error::Interrupted);
            }
            game.play(state, chosen.map_err(opponent_failed)?, world);
        }
        Ok(())
    }
}

/// The agent in a seat, if `side` holds that.
#[inline]
fn agent_in<G: Game>(
    agents: &mut [BoxedAgent<G>],
    side: Side,
    seat: Seat,
) -> Option<&mut BoxedAgent<G>> {
    agents.get_mut(seat.saturating_sub(1)).filter(|_| Side::of(seat) == side)
}

#[cold]
fn opponent_failed(fault: Fault) -> Error {
    Error::Failed(format!("the opponent failed: {fault}"))
}
