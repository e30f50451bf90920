//! The play loop.

mod cost;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

pub use cost::Cost;

use super::move_codes::MoveCodes;
use super::rng::Purpose;
use super::{
    Agent, Context, Fault, FaultKind, Forfeit, Game, Maker, Outcome, Params, Record, Rng, Seat,
    Side, Value,
};

/// Which side a cell's agent takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seating {
    /// Games 2k and 2k + 1 share a deal, with the sides swapped.
    Both,
    First,
    Second,
}

impl Seating {
    /// What a set-up's `seat` asks for.
    pub fn of(setup: &Params) -> Self {
        match setup.get("seat") {
            Some(Value::Text(seat)) if seat == "both" => Self::Both,
            Some(Value::Text(seat)) if seat == "second" => Self::Second,
            _ => Self::First,
        }
    }

    /// The agent's side in a game.
    #[inline]
    pub fn side(self, run: u64) -> Side {
        match self {
            Self::Both if run % 2 == 1 => Side::Second,
            Self::Second => Side::Second,
            _ => Side::First,
        }
    }

    /// How many games share a deal and count as one observation.
    #[inline]
    pub fn games_per_deal(self) -> u64 {
        if self == Self::Both { 2 } else { 1 }
    }

    #[inline]
    fn deal(self, run: u64) -> u64 {
        if self == Self::Both { run / 2 } else { run }
    }
}

/// What is the same for all the games of a cell.
#[derive(Clone, Copy, Debug)]
pub struct Conditions {
    pub seed: u64,
    pub seating: Seating,
    /// No agent has memory or randomness.
    pub memoryless: bool,
    pub keep_moves: bool,
    /// Each move is timed.
    pub timed: bool,
}

impl Conditions {
    /// Whether each move has to pass through the general loop.
    #[inline]
    fn watches_moves(&self) -> bool {
        self.keep_moves | self.timed
    }

    /// The first position of a game, and the world's stream from there on.
    pub fn deal<G: Game>(&self, game: &G, run: u64) -> (G::State, Rng) {
        let mut world = self.agents_stream(run);
        (self.deal_from(game, run, &mut world), world)
    }

    /// The agents' stream for a game.
    pub fn agents_stream(&self, run: u64) -> Rng {
        Rng::for_game(self.seed, Purpose::Agents, run)
    }

    /// The first position of a game, with `world` turned into its stream.
    #[inline]
    pub fn deal_from<G: Game>(&self, game: &G, run: u64, world: &mut Rng) -> G::State {
        let deal = self.seating.deal(run);
        world.restart(self.seed, Purpose::World, deal);
        let mut state = game.start(deal, world);
        if self.memoryless {
            game.watch_for_loops(&mut state);
        }
        state
    }
}

/// What the coming games of a cell with an outside learner are.
#[derive(Clone, Copy, Debug)]
pub struct Lesson {
    pub seed: u64,
    /// Whether they are training for the agent, and for the opponent.
    pub training: [bool; 2],
}

/// Why a game has no record.
#[derive(Debug)]
pub enum Halt {
    Cancelled,
    /// The agent or its opponent cannot play at all.
    Unusable {
        by_opponent: bool,
        fault: Fault,
    },
}

impl Halt {
    /// Why an agent could not be prepared. Once a run is cancelled, any fault is due to that.
    pub fn unprepared(fault: Fault, by_opponent: bool, cancel: &AtomicBool) -> Self {
        if cancel.load(Ordering::Relaxed) {
            Self::Cancelled
        } else {
            Self::Unusable { by_opponent, fault }
        }
    }
}

/// The players of one cell on one thread. They are reused from game to game.
pub struct Players<G: Game> {
    conditions: Conditions,
    /// The agent's players, then the opponent's: one for each seat that a side can hold.
    teams: [Vec<Option<Box<dyn Agent<G>>>>; 2],
    all_random: bool,
    /// Whether there has been a [`Lesson`].
    learns: bool,
    world: Rng,
    rng: Rng,
    /// The codes of the last game's moves, if the conditions keep them.
    pub moves: MoveCodes,
    /// What the last game's moves took the agent and the opponent, if they are timed.
    pub costs: [Cost; 2],
    /// Why the last game was forfeited, if it was.
    pub fault: Option<Fault>,
}

impl<G: Game> Players<G> {
    /// `makers` holds the agent's, then in a match the opponent's.
    pub fn new(game: &G, conditions: Conditions, makers: &[Maker<G>]) -> Self {
        let team_size = (game.seats() - 1).max(1);
        let team = |index: usize| -> Vec<_> {
            let make = makers.get(index).into_iter();
            make.flat_map(|make| (0..team_size).map(move |_| make(game))).collect()
        };
        let teams = [team(0), team(1)];
        let all_random = teams.iter().flatten().all(Option::is_none);
        let world = conditions.agents_stream(0);
        let rng = conditions.agents_stream(0);
        Self {
            conditions,
            teams,
            all_random,
            learns: false,
            world,
            rng,
            moves: MoveCodes::default(),
            costs: Default::default(),
            fault: None,
        }
    }

    pub fn teach(&mut self, lesson: Lesson) {
        self.learns = true;
        self.conditions.seed = lesson.seed;
        for (team, training) in self.teams.iter_mut().zip(lesson.training) {
            team.iter_mut().flatten().for_each(|agent| agent.set_training(training));
        }
    }

    /// Plays game number `run`.
    #[inline]
    pub fn play(&mut self, game: &G, run: u64, cancel: &AtomicBool) -> Result<Record, Halt> {
        let side = self.conditions.seating.side(run);
        let mut state = self.conditions.deal_from(game, run, &mut self.world);
        self.rng.restart(self.conditions.seed, Purpose::Agents, run);
        self.moves.clear();

        let mut record = Record::default();
        let ended = if self.all_random && !self.conditions.watches_moves() {
            Ok(self.play_at_random(game, &mut state, cancel))
        } else {
            self.play_agents(game, &mut state, side, cancel, &mut record)
                .map(|()| game.outcome(&state))
        };

        if cancel.load(Ordering::Relaxed) {
            return Err(Halt::Cancelled);
        }

        let outcome = match ended {
            Ok(outcome) => outcome,
            Err((seat, fault)) => {
                let by_opponent = Side::of(seat) != side;
                if fault.kind() == FaultKind::Unusable {
                    return Err(Halt::Unusable { by_opponent, fault });
                }
                record.forfeit = Some(Forfeit { kind: fault.kind(), by_opponent });
                self.fault = Some(fault);
                game.forfeit(&state, Side::of(seat))
            }
        };

        if !self.all_random {
            for seat in 0..game.seats() {
                if let Some(agent) = player(&mut self.teams, side, seat).1 {
                    let own = match record.forfeit {
                        Some(_) => outcome.seen_by(Side::of(seat), &G::FACTS.contest),
                        None => game.seat_outcome(&state, seat),
                    };
                    if self.learns {
                        agent.observe(game, game.view(&state, seat), own.score);
                    }
                    agent.finish(game, own);
                }
            }
        }

        record.outcome = outcome.seen_by(side, &G::FACTS.contest);
        record.random = self.world.was_used() || self.rng.was_used();
        Ok(record)
    }

    /// The same moves as the general loop makes, without its dispatch, which would cost as much
    /// as the rules do.
    #[inline]
    fn play_at_random(&mut self, game: &G, state: &mut G::State, cancel: &AtomicBool) -> Outcome {
        if let Some(outcome) = game.random_outcome(state, &mut self.rng) {
            return outcome;
        }

        while let Some(seat) = game.turn(state)
            && !cancel.load(Ordering::Relaxed)
        {
            let mv = game.random_move(game.view(state, seat), &mut self.rng);
            game.play(state, mv, &mut self.world);
        }

        game.outcome(state)
    }

    fn play_agents(
        &mut self,
        game: &G,
        state: &mut G::State,
        side: Side,
        cancel: &AtomicBool,
        record: &mut Record,
    ) -> Result<(), (Seat, Fault)> {
        self.costs = Default::default();
        for seat in 0..game.seats() {
            if let (team, Some(agent)) = player(&mut self.teams, side, seat) {
                let mut context = Context::new(&mut self.rng, cancel, &mut record.counters[team]);
                agent.start(game, seat, &mut context).map_err(|fault| (seat, fault))?;
            }
        }

        if !G::FACTS.contest.is_match()
            && !self.conditions.watches_moves()
            && let (team, Some(agent)) = player(&mut self.teams, side, 0)
        {
            let mut context = Context::new(&mut self.rng, cancel, &mut record.counters[team]);
            let solo = Solo { state, world: &mut self.world };
            return agent.play_alone(game, solo, &mut context).map_err(|fault| (0, fault));
        }

        while let Some(seat) = game.turn(state)
            && !cancel.load(Ordering::Relaxed)
        {
            let (team, agent) = player(&mut self.teams, side, seat);
            if self.learns
                && let Some(agent) = agent
            {
                // A match has no score until it ends.
                let score = if G::FACTS.contest.is_match() { 0 } else { game.outcome(state).score };
                agent.observe(game, game.view(state, seat), score);
            }

            let mut context = Context::new(&mut self.rng, cancel, &mut record.counters[team]);
            let began = self.conditions.timed.then(Instant::now);
            let mv = ask(agent, game, game.view(state, seat), &mut context);
            if let Some(began) = began {
                self.costs[team].add_move(began.elapsed());
            }

            let mv = mv.map_err(|fault| (seat, fault))?;
            if self.conditions.keep_moves {
                self.moves.push(game.move_code(mv));
            }
            game.play(state, mv, &mut self.world);
        }

        Ok(())
    }
}

/// A solo game in play, sealed from the agent that [`Agent::play_alone`] hands it to.
pub struct Solo<'a, G: Game> {
    pub(super) state: &'a mut G::State,
    pub(super) world: &'a mut Rng,
}

/// The same moves as the general loop makes, for one agent whose type is known.
#[inline(never)]
pub(super) fn play_alone<G: Game, A: Agent<G> + ?Sized>(
    agent: &mut A,
    game: &G,
    state: &mut G::State,
    world: &mut Rng,
    context: &mut Context,
) -> Result<(), Fault> {
    while let Some(seat) = game.turn(state)
        && !context.cancelled()
    {
        let view = game.view(state, seat);
        let mv = agent.choose(game, view, context)?;
        if !game.is_legal(view, mv) {
            return Err(illegal(mv));
        }
        game.play(state, mv, world);
    }
    Ok(())
}

/// The team (0 the agent's, 1 the opponent's) and the player in a seat, with the agent on `side`.
#[inline]
fn player<T>(teams: &mut [Vec<T>; 2], side: Side, seat: Seat) -> (usize, &mut T) {
    let team = usize::from(Side::of(seat) != side);
    (team, &mut teams[team][seat.saturating_sub(1)])
}

/// Gets a legal move from a player. `None` plays at random.
#[inline]
pub fn ask<G: Game>(
    agent: &mut Option<Box<dyn Agent<G>>>,
    game: &G,
    view: G::View<'_>,
    context: &mut Context,
) -> Result<G::Move, Fault> {
    let Some(agent) = agent else {
        return Ok(game.random_move(view, context.rng()));
    };
    let mv = agent.choose(game, view, context)?;
    if game.is_legal(view, mv) { Ok(mv) } else { Err(illegal(mv)) }
}

#[cold]
fn illegal(mv: impl std::fmt::Debug) -> Fault {
    Fault::new(FaultKind::IllegalMove, format!("chose {mv:?}, which is not a legal move"))
}
