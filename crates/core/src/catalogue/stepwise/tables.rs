//! The games of one thread's environments, with their types still known.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::position::PositionOf;
use super::{Arrays, Autoreset, State, Step};
use crate::catalogue::typed::RulesOf;
use crate::model::play::{Conditions, ask};
use crate::model::{Agent, Context, Encoding, Error, Fault, Maker, Outcome, Rng, Seat, Side};

/// How many games in a row may end before the learner has a move.
const MAX_SKIPPED_GAMES: usize = 1000;

/// One step or reset of some environments.
pub struct Order<'a> {
    /// `None` deals the next games.
    pub actions: Option<&'a [i64]>,
    pub arrays: Arrays<'a>,
    pub steps: &'a mut [Step],
    pub autoreset: Autoreset,
    pub cancel: &'a AtomicBool,
}

pub trait AnyTables: Send {
    /// Makes `first` the number of the first table's next game, and `stride` what each game adds.
    fn number(&mut self, seed: Option<u64>, first: u64, stride: u64);
    fn advance(&mut self, order: Order) -> Result<(), Error>;
    fn sample(&self, rng: &mut Rng, actions: &mut [i64]);
    fn state(&self, index: usize) -> State;
}

pub(super) struct TablesOf<G: Encoding> {
    rules: Arc<RulesOf<G>>,
    conditions: Conditions,
    stride: u64,
    tables: Vec<Table<G>>,
}

/// One environment's game.
struct Table<G: Encoding> {
    state: G::State,
    /// The learner's seat to move, until the game has ended.
    turn: Option<Seat>,
    /// A solo game's score when the last reward was paid.
    paid: i32,
    next_run: u64,
    opponent: Option<Box<Opponent<G>>>,
    world: Rng,
}

struct Opponent<G: Encoding> {
    side: Side,
    /// One for each seat of the larger side.
    agents: Vec<Option<Box<dyn Agent<G>>>>,
    rng: Rng,
}

impl<G: Encoding> TablesOf<G> {
    pub fn new(
        rules: Arc<RulesOf<G>>,
        opponent: Option<&Maker<G>>,
        count: usize,
        conditions: Conditions,
    ) -> Self {
        let game = &rules.game;
        let table = |_| {
            let (state, world) = conditions.deal(game, 0);
            let opponent = opponent.map(|make| {
                let agents = (1..game.seats()).map(|_| make(game)).collect();
                Box::new(Opponent { side: Side::Second, agents, rng: world.clone() })
            });
            Table { state, turn: None, paid: 0, next_run: 0, opponent, world }
        };
        Self { tables: (0..count).map(table).collect(), rules, conditions, stride: 1 }
    }
}

impl<G: Encoding> AnyTables for TablesOf<G> {
    fn number(&mut self, seed: Option<u64>, first: u64, stride: u64) {
        self.conditions.seed = seed.unwrap_or(self.conditions.seed);
        self.stride = stride;
        self.tables.iter_mut().zip(first..).for_each(|(table, run)| table.next_run = run);
    }

    fn advance(&mut self, order: Order) -> Result<(), Error> {
        let Order { actions, arrays, steps, autoreset, cancel } = order;
        let game = &self.rules.game;
        let conditions = &self.conditions;
        let stride = self.stride;
        let size = arrays.observations.len() / self.tables.len();
        let rows = arrays.observations.chunks_exact_mut(size);
        let rows = rows.zip(arrays.masks.chunks_exact_mut(game.action_count()));

        for (index, ((table, step), (observation, mask))) in
            self.tables.iter_mut().zip(steps).zip(rows).enumerate()
        {
            step.reward = 0.0;
            step.terminated = false;
            step.truncated = false;
            step.illegal = false;
            step.rewards.fill(0.0);
            match (actions, table.turn) {
                (Some(actions), Some(seat)) => {
                    table.step(game, seat, actions[index] as usize, step, cancel)?
                }
                _ => table.deal(game, conditions, stride, step, cancel)?,
            }

            if table.turn.is_none() && autoreset == Autoreset::SameStep {
                if let Some(last) =
                    arrays.final_observations.get_mut(index * size..(index + 1) * size)
                {
                    game.observe(game.view(&table.state, step.seat), step.seat, last);
                }
                table.deal(game, conditions, stride, step, cancel)?;
            }

            step.seat = table.turn.unwrap_or(step.seat);
            let view = game.view(&table.state, step.seat);
            game.observe(view, step.seat, observation);
            match table.turn {
                Some(_) => game.mask(view, mask),
                None => mask.fill(u8::from(autoreset == Autoreset::NextStep)),
            }
        }
        Ok(())
    }

    fn sample(&self, rng: &mut Rng, actions: &mut [i64]) {
        let game = &self.rules.game;
        for (table, action) in self.tables.iter().zip(actions) {
            if let Some(seat) = table.turn {
                let view = game.view(&table.state, seat);
                *action = game.action(view, game.random_move(view, rng)) as i64;
            }
        }
    }

    fn state(&self, index: usize) -> State {
        let Table { state, world, .. } = &self.tables[index];
        let position = PositionOf { rules: self.rules.clone(), state: state.clone() };
        State::real(Box::new(position), world.clone())
    }
}

impl<G: Encoding> Table<G> {
    /// Deals the next game in which the learner has a move.
    fn deal(
        &mut self,
        game: &G,
        conditions: &Conditions,
        stride: u64,
        step: &mut Step,
        cancel: &AtomicBool,
    ) -> Result<(), Error> {
        for _ in 0..MAX_SKIPPED_GAMES {
            step.run = self.next_run;
            self.next_run += stride;
            self.state = conditions.deal_from(game, step.run, &mut self.world);
            self.paid = game.outcome(&self.state).score;
            if let Some(opponent) = &mut self.opponent {
                opponent.start(game, conditions, step.run, cancel).map_err(failed)?;
                opponent.answer(game, &mut self.state, &mut self.world, cancel)?;
            }

            self.turn = game.turn(&self.state);
            if self.turn.is_some() {
                return Ok(());
            }
        }

        let message = "the games end before the learner has a move; change the set-up or `seat`";
        Err(Error::Usage(message.to_owned()))
    }

    #[inline]
    fn step(
        &mut self,
        game: &G,
        seat: Seat,
        action: usize,
        step: &mut Step,
        cancel: &AtomicBool,
    ) -> Result<(), Error> {
        let view = game.view(&self.state, seat);
        let mv = game.action_move(view, action);
        if !game.is_legal(view, mv) {
            step.illegal = true;
            self.end(game, seat, step);
            return Ok(());
        }

        game.play(&mut self.state, mv, &mut self.world);
        if let Some(opponent) = &mut self.opponent {
            opponent.answer(game, &mut self.state, &mut self.world, cancel)?;
        }

        self.turn = game.turn(&self.state);
        if self.turn.is_none() {
            self.end(game, seat, step);
        } else if !G::FACTS.contest.is_match() {
            let score = game.outcome(&self.state).score;
            step.reward = (score - std::mem::replace(&mut self.paid, score)) as f32;
            step.rewards[0] = step.reward;
        }
        Ok(())
    }

    /// Reports a game that has ended after a move of `mover`.
    fn end(&mut self, game: &G, mover: Seat, step: &mut Step) {
        let contest = &G::FACTS.contest;
        let state = &self.state;
        let first_sides =
            if step.illegal { game.forfeit(state, Side::of(mover)) } else { game.outcome(state) };
        let of_side = |seat| first_sides.seen_by(Side::of(seat), contest);
        let of_seat =
            |seat| if step.illegal { of_side(seat) } else { game.seat_outcome(state, seat) };
        let reward = |outcome: Outcome| {
            if contest.is_match() {
                (outcome.score - i32::from(contest.is_for_points())) as f32
            } else {
                (outcome.score - self.paid) as f32
            }
        };

        // With three seats or more, who would have been the offender's partner may still be open.
        let blames_mover = step.illegal && self.opponent.is_none() && game.seats() > 2;
        for (seat, paid) in step.rewards.iter_mut().enumerate() {
            *paid = if blames_mover && seat != mover { 0.0 } else { reward(of_seat(seat)) };
        }
        step.outcome = if self.opponent.is_some() { of_side(mover) } else { of_seat(mover) };
        step.reward = reward(step.outcome);
        step.truncated = G::CUT_SHORT.contains(&step.outcome.ending);
        step.terminated = !step.truncated;
        self.turn = None;

        if let Some(opponent) = &mut self.opponent {
            for seat in 0..game.seats() {
                if let Some(Some(agent)) = player(opponent.side, &mut opponent.agents, seat) {
                    agent.finish(game, of_seat(seat));
                }
            }
        }
    }
}

impl<G: Encoding> Opponent<G> {
    fn start(
        &mut self,
        game: &G,
        conditions: &Conditions,
        run: u64,
        cancel: &AtomicBool,
    ) -> Result<(), Fault> {
        self.side = conditions.seating.side(run).other();
        self.rng = conditions.agents_stream(run);
        let mut counters = Default::default();
        let mut context = Context::new(&mut self.rng, cancel, &mut counters);
        for seat in 0..game.seats() {
            match player(self.side, &mut self.agents, seat) {
                Some(Some(agent)) => agent.start(game, seat, &mut context)?,
                Some(None) => {}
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
        let mut counters = Default::default();
        let mut context = Context::new(&mut self.rng, cancel, &mut counters);
        while let Some(seat) = game.turn(state)
            && let Some(agent) = player(self.side, &mut self.agents, seat)
        {
            let chosen = ask(agent, game, game.view(state, seat), &mut context);
            if context.cancelled() {
                return Err(Error::Interrupted);
            }
            game.play(state, chosen.map_err(failed)?, world);
        }
        Ok(())
    }
}

/// The player of a seat, if `side` holds that.
#[inline]
fn player<T>(side: Side, players: &mut [T], seat: Seat) -> Option<&mut T> {
    players.get_mut(seat.saturating_sub(1)).filter(|_| Side::of(seat) == side)
}

#[cold]
fn failed(fault: Fault) -> Error {
    Error::Failed(format!("the opponent failed: {fault}"))
}
