//! The loop of environments, in which a caller makes the moves of one side by their numbers.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

use super::{Conditions, Lineup, Seating, TypedRules};
use crate::model::{
    Agent, AgentFactory, BoxedAgent, Contest, Context, Error, Fault, Game, Outcome, Position, Rng,
    RngMark, Seat, Team,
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
    /// In a match, for each seat.
    pub rewards: Box<[f32]>,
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
    /// The game that ended, if it did so under [`Autoreset::SameStep`].
    pub replaced: Box<ReplacedGame>,
}

/// What a step would have shown of a game that it ended, had it not dealt the next one.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReplacedGame {
    /// What `seat` sees at the end.
    pub observation: Vec<u8>,
    /// The learner's seat that moved last.
    pub seat: Seat,
    /// The number that `arena run` gives the game.
    pub run: u64,
}

/// Where a step writes, with a row for each environment. Every byte arrives as 0.
pub struct Arrays<'a> {
    /// What the seat to move sees or, once the game is over, the seat that moved.
    pub observations: &'a mut [u8],
    /// A 1 for each legal action.
    pub masks: &'a mut [u8],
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

/// The games that an environment is to play.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Schedule {
    /// Decides their chance.
    pub seed: u64,
    /// The number of the next one.
    pub next_run: u64,
    /// What each game adds to that number.
    pub stride: u64,
}

/// How far an environment has come.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    /// The games to come. Its seed is also that of the game in play.
    pub schedule: Schedule,
    /// The number of the game in play.
    pub run: u64,
    /// Against an opponent, the legal actions of all seats so far. A replay of them also brings
    /// back what it remembers.
    pub actions: Vec<u32>,
    /// Without one, the whole position and the chance to come, as a log would slow every step.
    pub position: Option<(Position, RngMark)>,
    /// Whether the learner is to move. An illegal action ends a game that its rules have not.
    pub is_playing: bool,
}

/// The environments of one thread.
pub(crate) struct EnvironmentGroup<G: Game> {
    rules: Arc<TypedRules<G>>,
    seating: Seating,
    environments: Vec<Environment<G>>,
}

struct Environment<G: Game> {
    table: Table<G>,
    /// The learner's seat to move, until the game has ended.
    turn: Option<Seat>,
    /// A solo game's score when the last reward was paid.
    paid: i64,
    run: u64,
    schedule: Schedule,
    opponent: Option<Box<Opponent<G>>>,
}

/// A game in play, with the chance to come.
struct Table<G: Game> {
    state: G::State,
    world: Rng,
}

struct Opponent<G: Game> {
    /// That of this game, in which the learner is the agent.
    lineup: Lineup,
    /// One for each seat of the larger side.
    agents: Vec<BoxedAgent<G>>,
    /// The legal actions of all seats in this game.
    actions: Vec<u32>,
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
            Environment {
                table: Table { state, world },
                turn: None,
                paid: 0,
                run: 0,
                schedule: Schedule::default(),
                opponent: opponent.map(|make| Box::new(Opponent::new(&rules.game, make))),
            }
        };
        let environments = (0..count).map(environment).collect();
        Self { rules, seating: conditions.seating, environments }
    }

    pub fn rules(&self) -> &Arc<TypedRules<G>> {
        &self.rules
    }

    pub fn reschedule(&mut self, index: usize, schedule: Schedule) {
        self.environments[index].schedule = schedule;
    }

    pub fn step(&mut self, request: StepRequest) -> Result<(), Error> {
        let StepRequest { actions, arrays, steps, autoreset, cancel } = request;
        let rules = &*self.rules;
        let observe = rules.encoding().observe;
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
                step.seat = seat;
                environment.play(rules, seat, actions[index] as usize, step, cancel)?;
            } else {
                environment.deal(rules, self.seating, cancel)?;
            }

            if environment.turn.is_none() && autoreset == Autoreset::SameStep {
                let replaced = &mut *step.replaced;
                replaced.seat = step.seat;
                replaced.run = environment.run;
                replaced.observation.clear();
                replaced.observation.resize(size, 0);
                let state = &environment.table.state;
                observe(&rules.game, state, step.seat, &mut replaced.observation);
                environment.deal(rules, self.seating, cancel)?;
            }

            step.run = environment.run;
            step.seat = environment.turn.unwrap_or(step.seat);
            observe(&rules.game, &environment.table.state, step.seat, observation);
            environment.mask(rules, autoreset, mask);
        }
        Ok(())
    }

    pub fn has_ended_game(&self) -> bool {
        self.environments.iter().any(|environment| environment.turn.is_none())
    }

    pub fn masks(&self, autoreset: Autoreset, masks: &mut [u8]) {
        let rows = masks.chunks_exact_mut(masks.len() / self.environments.len());
        for (environment, mask) in self.environments.iter().zip(rows) {
            environment.mask(&self.rules, autoreset, mask);
        }
    }

    /// Draws a uniform legal action for each environment whose game goes on.
    pub fn sample(&self, rng: &mut Rng, actions: &mut [i64]) {
        let game = &self.rules.game;
        let action_of = self.rules.encoding().action;
        for (environment, action) in self.environments.iter().zip(actions) {
            if let Some(seat) = environment.turn {
                let state = &environment.table.state;
                let mv = game.random_move(game.view(state, seat), rng);
                *action = action_of(game, state, seat, mv) as i64;
            }
        }
    }

    /// A copy of one environment's game, and the chance to come.
    pub fn state(&self, index: usize) -> (G::State, Rng) {
        let Table { state, world, .. } = &self.environments[index].table;
        (state.clone(), world.clone())
    }

    pub fn progress(&self) -> Vec<Progress> {
        self.environments.iter().map(|environment| environment.progress(&self.rules)).collect()
    }

    pub fn restore(&mut self, saved: &[Progress], cancel: &AtomicBool) -> Result<(), Error> {
        for (environment, progress) in self.environments.iter_mut().zip(saved) {
            environment.restore(&self.rules, self.seating, progress, cancel)?;
        }
        Ok(())
    }
}

impl Step {
    /// Whether the step ended a game.
    #[inline]
    pub fn has_ended(&self) -> bool {
        self.terminated | self.truncated
    }

    #[inline]
    fn clear(&mut self) {
        self.reward = 0.0;
        // Only the end of a game sets the rest.
        if self.has_ended() {
            self.rewards.fill(0.0);
            self.terminated = false;
            self.truncated = false;
            self.illegal = false;
        }
    }
}

impl<G: Game> Table<G> {
    #[inline]
    fn deal(&mut self, rules: &TypedRules<G>, conditions: &Conditions, run: u64) {
        self.state = rules.deal_into(conditions, run, &mut self.world);
    }

    /// The move of an action, if that is legal.
    #[inline]
    fn legal_move(&self, rules: &TypedRules<G>, seat: Seat, action: usize) -> Option<G::Move> {
        let game = &rules.game;
        let mv = (rules.encoding().action_move)(game, &self.state, seat, action);
        game.is_legal(game.view(&self.state, seat), mv).then_some(mv)
    }

    #[inline]
    fn play(&mut self, game: &G, mv: G::Move) {
        game.play(&mut self.state, mv, &mut self.world);
    }

    fn save(&self, rules: &TypedRules<G>) -> (Position, RngMark) {
        let game = &rules.game;
        let view = game.view_json(game.view(&self.state, 0));
        let mut position = view.as_object().cloned().unwrap_or_default();
        position.extend((rules.encoding().beyond_view)(game, &self.state));
        (position, self.world.mark())
    }
}

impl<G: Game> Environment<G> {
    /// Deals the next game in which the learner has a move.
    fn deal(
        &mut self,
        rules: &TypedRules<G>,
        seating: Seating,
        cancel: &AtomicBool,
    ) -> Result<(), Error> {
        let conditions = &Conditions::new(self.schedule.seed, seating);
        for _ in 0..MAX_SKIPPED_GAMES {
            self.run = self.schedule.next_run;
            self.schedule.next_run += self.schedule.stride;
            self.table.deal(rules, conditions, self.run);
            self.paid = rules.game.outcome(&self.table.state).score;
            if let Some(opponent) = &mut self.opponent {
                opponent.actions.clear();
                opponent.start(&rules.game, conditions, self.run, cancel)?;
                opponent.answer(rules, &mut self.table, cancel)?;
            }

            self.turn = rules.game.turn(&self.table.state);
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
        action: usize,
        step: &mut Step,
        cancel: &AtomicBool,
    ) -> Result<(), Error> {
        let game = &rules.game;
        let Some(mv) = self.table.legal_move(rules, seat, action) else {
            step.illegal = true;
            self.end(rules, seat, step);
            return Ok(());
        };

        self.table.play(game, mv);
        if let Some(opponent) = &mut self.opponent {
            opponent.actions.push(action as u32);
            opponent.answer(rules, &mut self.table, cancel)?;
        }

        self.turn = game.turn(&self.table.state);
        if self.turn.is_none() {
            self.end(rules, seat, step);
        } else if rules.contest == Contest::Solo {
            let outcome = game.outcome(&self.table.state);
            step.reward = self.reward(rules, outcome);
            self.paid = outcome.score;
        }
        Ok(())
    }

    #[inline]
    fn mask(&self, rules: &TypedRules<G>, autoreset: Autoreset, mask: &mut [u8]) {
        match self.turn {
            Some(seat) => (rules.encoding().mask)(&rules.game, &self.table.state, seat, mask),
            None => mask.fill(u8::from(autoreset == Autoreset::NextStep)),
        }
    }

    fn progress(&self, rules: &TypedRules<G>) -> Progress {
        let actions = self.opponent.as_ref().map(|opponent| opponent.actions.clone());
        Progress {
            schedule: self.schedule,
            run: self.run,
            position: actions.is_none().then(|| self.table.save(rules)),
            actions: actions.unwrap_or_default(),
            is_playing: self.turn.is_some(),
        }
    }

    /// Brings a game back. The opponent is asked for each of its moves, so that it remembers and
    /// draws as it did. One that now chooses otherwise starts afresh in the saved position.
    fn restore(
        &mut self,
        rules: &TypedRules<G>,
        seating: Seating,
        progress: &Progress,
        cancel: &AtomicBool,
    ) -> Result<(), Error> {
        let game = &rules.game;
        let conditions = &Conditions::new(progress.schedule.seed, seating);
        self.schedule = progress.schedule;
        self.run = progress.run;
        self.table.deal(rules, conditions, self.run);
        if let Some((position, world)) = &progress.position {
            let state = (rules.encoding().read_view)(game, position);
            self.table.state = state.map_err(|_| Progress::misfit())?;
            self.table.world = Rng::at_mark(*world);
        }
        if let Some(opponent) = &mut self.opponent {
            opponent.actions.clone_from(&progress.actions);
        }

        let mut opponent = self.opponent.as_mut().filter(|_| progress.is_playing);
        if let Some(opponent) = &mut opponent {
            opponent.start(game, conditions, self.run, cancel)?;
        }

        let action_count = (rules.encoding().action_count)(game);
        let mut has_diverged = false;
        for action in progress.actions.iter().map(|&action| action as usize) {
            let seat = game.turn(&self.table.state).filter(|_| action < action_count);
            let mv = seat.and_then(|seat| self.table.legal_move(rules, seat, action));
            let mv = mv.ok_or_else(Progress::misfit)?;
            if !has_diverged && let Some(opponent) = &mut opponent {
                let choice = opponent.choose(game, &self.table.state, cancel)?;
                has_diverged = choice.is_some_and(|(_, chosen)| chosen != mv);
            }
            self.table.play(game, mv);
        }
        if has_diverged && let Some(opponent) = opponent {
            opponent.start(game, conditions, self.run, cancel)?;
        }

        self.paid = game.outcome(&self.table.state).score;
        self.turn = game.turn(&self.table.state).filter(|_| progress.is_playing);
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
        let state = &self.table.state;
        let forfeiter = step.illegal.then_some(mover);
        let of_seat = |seat| rules.result(state, seat, forfeiter);

        // With three seats or more, who would have been the offender's partner may still be open.
        let blames_mover = step.illegal && self.opponent.is_none() && game.seats() > 2;
        for (seat, reward) in step.rewards.iter_mut().enumerate() {
            *reward =
                if blames_mover && seat != mover { 0.0 } else { self.reward(rules, of_seat(seat)) };
        }
        step.outcome = match &self.opponent {
            Some(opponent) => rules.agents_result(state, opponent.lineup, forfeiter),
            None => of_seat(mover),
        };
        step.reward = self.reward(rules, step.outcome);
        step.truncated = rules.encoding().cut_short.contains(&step.outcome.ending);
        step.terminated = !step.truncated;
        self.turn = None;

        if let Some(opponent) = &mut self.opponent {
            for seat in 0..game.seats() {
                if let Some(agent) = agent_in(&mut opponent.agents, opponent.lineup, seat) {
                    agent.finish(game, of_seat(seat));
                }
            }
        }
    }
}

impl<G: Game> Opponent<G> {
    fn new(game: &G, make: &AgentFactory<G>) -> Self {
        let agents = (1..game.seats()).map(|_| make(game)).collect();
        Self {
            lineup: Seating::First.lineup(0),
            agents,
            actions: Vec::new(),
            rng: Rng::from_seed(0),
        }
    }

    fn start(
        &mut self,
        game: &G,
        conditions: &Conditions,
        run: u64,
        cancel: &AtomicBool,
    ) -> Result<(), Error> {
        self.lineup = conditions.seating.lineup(run);
        self.rng = conditions.agents_stream(run);
        let mut context = Context::new(&mut self.rng, cancel);
        for seat in 0..game.seats() {
            match agent_in(&mut self.agents, self.lineup, seat) {
                Some(agent) => agent.start(game, seat, &mut context).map_err(opponent_failed)?,
                // In a run an outside agent takes its seed here, before the opponent draws.
                None => _ = context.rng().next_u32(),
            }
        }
        Ok(())
    }

    /// Plays until it is the learner's turn, or the game is over.
    fn answer(
        &mut self,
        rules: &TypedRules<G>,
        table: &mut Table<G>,
        cancel: &AtomicBool,
    ) -> Result<(), Error> {
        let game = &rules.game;
        while let Some((seat, mv)) = self.choose(game, &table.state, cancel)? {
            let action = (rules.encoding().action)(game, &table.state, seat, mv);
            self.actions.push(action as u32);
            table.play(game, mv);
        }
        Ok(())
    }

    /// The seat to move and its move, if that seat is the opponent's.
    fn choose(
        &mut self,
        game: &G,
        state: &G::State,
        cancel: &AtomicBool,
    ) -> Result<Option<(Seat, G::Move)>, Error> {
        let Some(seat) = game.turn(state) else { return Ok(None) };
        let Some(agent) = agent_in(&mut self.agents, self.lineup, seat) else { return Ok(None) };

        let mut context = Context::new(&mut self.rng, cancel);
        let chosen = agent.choose(game, game.view(state, seat), &mut context);
        if context.cancelled() {
            return Err(Error::Interrupted);
        }
        Ok(Some((seat, chosen.map_err(opponent_failed)?)))
    }
}

impl Progress {
    /// The error for one that is not of these rules.
    pub(crate) fn misfit() -> Error {
        let cause = "the saved games do not fit this set-up";
        Error::Usage(format!("{cause}; put back any file of it that has changed, such as a maze"))
    }
}

/// The agent in a seat, if the opponent holds that.
#[inline]
fn agent_in<G: Game>(
    agents: &mut [BoxedAgent<G>],
    lineup: Lineup,
    seat: Seat,
) -> Option<&mut BoxedAgent<G>> {
    agents.get_mut(lineup.copy(seat)).filter(|_| lineup.team(seat) == Team::Opponent)
}

#[cold]
fn opponent_failed(fault: Fault) -> Error {
    Error::Failed(format!("the opponent failed: {fault}"))
}
