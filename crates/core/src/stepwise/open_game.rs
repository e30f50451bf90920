//! A game of a run that waits for its caller whenever one of the caller's seats is to move.
//!
//! So a caller can keep many games open, and answer them together or in any order. The games are
//! those that [`AnyPlayers`](crate::play::AnyPlayers) would play with the same moves.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::state::{State, extend_history};
use crate::catalogue::{AnyAgent, AnyMeasurer, AnyState, PreparedAgent, Rules};
use crate::model::{Context, FaultKind, Forfeit, Json, Measures, Outcome, Record, Rng, Seat, Team};
use crate::play::{Conditions, Cost, Lineup, SeatFault};

/// One game after another, between built-in agents and the caller.
pub struct OpenGame {
    rules: Arc<dyn Rules>,
    conditions: Conditions,
    /// By team, a copy for each seat that it can hold. A team without copies is the caller's.
    agents: [Vec<Box<dyn AnyAgent>>; 2],
    run: u64,
    lineup: Lineup,
    position: Box<dyn AnyState>,
    world: Rng,
    rng: Rng,
    /// A hash of the run and its moves.
    history: u64,
    measures: Measures,
    costs: [Cost; 2],
    /// The seat that has given the game up through a fault.
    forfeiter: Option<Seat>,
}

impl OpenGame {
    /// Deals game number `run`. The caller plays the teams that have no agent.
    pub fn new(
        rules: Arc<dyn Rules>,
        agents: &[Option<PreparedAgent>; 2],
        conditions: Conditions,
        run: u64,
    ) -> Self {
        let team_size = (rules.seats() - 1).max(1);
        let copies = |agent: &PreparedAgent| {
            (0..team_size).map(|_| rules.clone().agent(agent)).collect::<Vec<_>>()
        };
        let agents = agents.each_ref().map(|agent| agent.as_ref().map_or(Vec::new(), copies));

        let (position, world) = rules.clone().deal(conditions, run);
        Self {
            rules,
            conditions,
            agents,
            run,
            lineup: conditions.seating.lineup(run),
            position,
            world,
            rng: conditions.agents_stream(run),
            history: run,
            measures: Measures::default(),
            costs: Default::default(),
            forfeiter: None,
        }
    }

    /// Deals another game to the same agents.
    pub fn deal(&mut self, run: u64) {
        (self.position, self.world) = self.rules.clone().deal(self.conditions, run);
        self.run = run;
        self.lineup = self.conditions.seating.lineup(run);
        self.rng = self.conditions.agents_stream(run);
        self.history = run;
        self.measures.clear();
        self.costs = Default::default();
        self.forfeiter = None;
    }

    /// The team that holds a seat in this game.
    #[inline]
    pub fn team(&self, seat: Seat) -> Team {
        self.lineup.team(seat)
    }

    /// Who sits where in this game.
    #[inline]
    pub fn lineup(&self) -> Lineup {
        self.lineup
    }

    /// Starts the built-in agents, and returns each of the caller's seats with its seed.
    pub fn start(&mut self, cancel: &AtomicBool) -> Result<Vec<(Seat, u32)>, SeatFault> {
        let mut seeds = Vec::new();
        for seat in 0..self.rules.seats() {
            let team = self.team(seat);
            let Some(agent) = self.agents[team.index()].get_mut(self.lineup.copy(seat)) else {
                seeds.push((seat, self.rng.next_u32()));
                continue;
            };
            let mut context =
                Context::new(&mut self.rng, cancel).counting(&mut self.measures, team);
            agent.start(seat, &mut context).map_err(|fault| SeatFault { seat, fault })?;
        }
        Ok(seeds)
    }

    /// Lets the built-in agents move, and returns the caller's seat to move, or `None` at the end.
    /// `on_move` hears the code of each move.
    #[inline]
    pub fn advance(
        &mut self,
        cancel: &AtomicBool,
        mut on_move: impl FnMut(u64),
    ) -> Result<Option<Seat>, SeatFault> {
        while let Some(seat) = self.position.turn() {
            let team = self.team(seat);
            let Some(agent) = self.agents[team.index()].get_mut(self.lineup.copy(seat)) else {
                return Ok(Some(seat));
            };

            let mut context =
                Context::new(&mut self.rng, cancel).counting(&mut self.measures, team);
            let began = self.conditions.timed.then(Instant::now);
            let played = agent.take_turn(&mut *self.position, seat, &mut self.world, &mut context);
            if let Some(began) = began {
                self.add_cost(seat, began.elapsed());
            }

            let code = played.map_err(|fault| SeatFault { seat, fault })?;
            self.history = extend_history(self.history, code);
            on_move(code);
        }
        Ok(None)
    }

    /// A copy of the position for `seat`. Most agents never use a state's seed, which may take
    /// longer to find than their move. So it is left to the caller to [draw the
    /// guesses](State::draw_guesses), before anyone looks at what is hidden or plays on.
    #[inline]
    pub fn unguessed_state(&self, seat: Seat) -> State {
        State::unguessed(self.position.duplicate(), seat, self.history)
    }

    /// The same, in the memory of one that it gave earlier.
    #[inline]
    pub fn reuse_state(&self, state: &mut State, seat: Seat) {
        state.reset_to(&*self.position, seat, self.history);
    }

    /// The real position.
    #[inline]
    pub fn position(&self) -> &dyn AnyState {
        &*self.position
    }

    /// Makes the caller's move and returns its code, if it is legal.
    #[inline]
    pub fn play(&mut self, mv: &Json) -> Option<u64> {
        let code = self.position.play(mv, &mut self.world)?;
        self.history = extend_history(self.history, code);
        Some(code)
    }

    /// Makes the move that has this code, if it is legal.
    pub fn play_code(&mut self, code: u64) -> Option<()> {
        self.history = extend_history(self.history, code);
        self.position.play_code(code, &mut self.world)
    }

    /// Adds to a counter of the team in `seat`.
    pub fn count(&mut self, seat: Seat, counter: usize, amount: u64) {
        self.measures.add(self.team(seat), counter, amount.try_into().unwrap_or(i64::MAX));
    }

    /// Adds a move of `seat` that took so long.
    pub fn add_cost(&mut self, seat: Seat, time: Duration) {
        self.costs[self.team(seat).index()].add_move(time);
    }

    /// What the moves took the agent and the opponent, if the conditions time them.
    pub fn costs(&self) -> [Cost; 2] {
        self.costs
    }

    /// Ends the game, which is over unless a seat has had a fault, and tells the built-in agents.
    pub fn finish(
        &mut self,
        fault: Option<(Seat, FaultKind)>,
        measurer: &mut dyn AnyMeasurer,
    ) -> Record {
        self.forfeiter = fault.map(|(seat, _)| seat);
        if let (None, Some(sum)) = (fault, self.conditions.score_sum) {
            self.position.check_mirrored(sum);
        }
        let never = AtomicBool::new(false);
        for seat in 0..self.rules.seats() {
            let outcome = self.outcome(seat);
            let team = self.team(seat);
            if let Some(agent) = self.agents[team.index()].get_mut(self.lineup.copy(seat)) {
                agent.finish(outcome);
                let context = Context::new(&mut self.rng, &never);
                agent.report(&mut context.counting(&mut self.measures, team));
            }
        }
        measurer.measure(&*self.position, self.run, &mut self.measures);

        Record {
            outcome: self.position.agents_result(self.lineup, self.forfeiter),
            forfeit: fault.map(|(seat, kind)| Forfeit { kind, team: self.team(seat) }),
            random: self.world.was_used() || self.rng.was_used(),
            measures: std::mem::take(&mut self.measures),
        }
    }

    /// A seat's result in a finished game.
    pub fn outcome(&self, seat: Seat) -> Outcome {
        self.position.result(seat, self.forfeiter)
    }
}
