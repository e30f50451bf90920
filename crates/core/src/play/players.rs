//! The play loop of a run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::{Conditions, Cost, Lineup, Measurer, TrainingPhase, TypedRules};
use crate::model::move_codes::MoveCodes;
use crate::model::{
    Agent, AgentFactory, BoxedAgent, Context, Fault, Forfeit, Game, Measures, Outcome, Purpose,
    Record, Rng, Seat, SoloGame, Team,
};

/// The players of one cell on one thread. They are reused from game to game.
pub trait AnyPlayers {
    /// Plays game number `run`.
    fn play(&mut self, run: u64, cancel: &AtomicBool) -> Result<Record, Halt>;

    /// Sets what the coming games are, in a cell where an outside agent learns.
    fn set_phase(&mut self, phase: TrainingPhase);

    /// The codes of the last game's moves, if the conditions keep them.
    fn moves(&self) -> &MoveCodes;

    /// What the last game's moves took the agent and the opponent, if the conditions time them.
    fn costs(&self) -> [Cost; 2];

    /// Why the last game was forfeited.
    fn take_fault(&mut self) -> Option<Fault>;
}

/// Why a game has no record.
#[derive(Debug)]
pub enum Halt {
    /// The run is being stopped.
    Cancelled,
    /// The agent or its opponent cannot play, and does not lose by it.
    Unusable {
        /// Which of them.
        team: Team,
        /// Why.
        fault: Fault,
    },
}

impl Halt {
    /// Why an agent could not be prepared. Once a run is cancelled, any fault is due to that.
    pub fn unprepared(fault: Fault, team: Team, cancel: &AtomicBool) -> Self {
        if cancel.load(Ordering::Relaxed) {
            Self::Cancelled
        } else {
            Self::Unusable { team, fault }
        }
    }
}

/// A fault, and the seat whose agent had it.
pub struct SeatFault {
    /// Whose it is.
    pub seat: Seat,
    /// What went wrong.
    pub fault: Fault,
}

/// The agent's copies and the opponent's: one for each seat that a side can hold.
struct Teams<G: Game> {
    agents: [Vec<BoxedAgent<G>>; 2],
    /// That of this game.
    lineup: Lineup,
}

impl<G: Game> Teams<G> {
    #[inline]
    fn team_of(&self, seat: Seat) -> Team {
        self.lineup.team(seat)
    }

    #[inline]
    fn agent_in(&mut self, seat: Seat) -> &mut BoxedAgent<G> {
        &mut self.agents[self.team_of(seat).index()][self.lineup.copy(seat)]
    }
}

pub(crate) struct TypedPlayers<G: Game> {
    rules: Arc<TypedRules<G>>,
    game_loop: GameLoop<G>,
}

/// All that changes from game to game.
struct GameLoop<G: Game> {
    conditions: Conditions,
    teams: Teams<G>,
    measurer: Measurer<G>,
    all_random: bool,
    /// Whether there has been a [`TrainingPhase`].
    has_learner: bool,
    world: Rng,
    rng: Rng,
    moves: MoveCodes,
    costs: [Cost; 2],
    fault: Option<Fault>,
}

impl<G: Game> TypedPlayers<G> {
    /// `factories` holds the agent's, then in a match the opponent's.
    pub fn new(
        rules: Arc<TypedRules<G>>,
        conditions: Conditions,
        factories: &[&AgentFactory<G>],
        measurer: Measurer<G>,
    ) -> Self {
        let team_size = (rules.game.seats() - 1).max(1);
        let mut agents: [Vec<_>; 2] = Default::default();
        for (team, make) in agents.iter_mut().zip(factories) {
            team.resize_with(team_size, || make(&rules.game));
        }

        let game_loop = GameLoop {
            conditions,
            all_random: agents.iter().flatten().all(BoxedAgent::is_random),
            teams: Teams { agents, lineup: conditions.seating.lineup(0) },
            measurer,
            has_learner: false,
            world: Rng::from_seed(0),
            rng: Rng::from_seed(0),
            moves: MoveCodes::default(),
            costs: Default::default(),
            fault: None,
        };
        Self { rules, game_loop }
    }
}

impl<G: Game> AnyPlayers for TypedPlayers<G> {
    fn play(&mut self, run: u64, cancel: &AtomicBool) -> Result<Record, Halt> {
        self.game_loop.play(&self.rules, run, cancel)
    }

    fn set_phase(&mut self, phase: TrainingPhase) {
        self.game_loop.has_learner = true;
        self.game_loop.conditions.seed = phase.seed;
        for (team, training) in self.game_loop.teams.agents.iter_mut().zip(phase.training) {
            for agent in team {
                agent.set_training(training);
            }
        }
    }

    fn moves(&self) -> &MoveCodes {
        &self.game_loop.moves
    }

    fn costs(&self) -> [Cost; 2] {
        self.game_loop.costs
    }

    fn take_fault(&mut self) -> Option<Fault> {
        self.game_loop.fault.take()
    }
}

impl<G: Game> GameLoop<G> {
    #[inline]
    fn play(
        &mut self,
        rules: &TypedRules<G>,
        run: u64,
        cancel: &AtomicBool,
    ) -> Result<Record, Halt> {
        let lineup = self.conditions.seating.lineup(run);
        let mut state = rules.deal_into(&self.conditions, run, &mut self.world);
        self.rng.restart(self.conditions.seed, Purpose::Agents, run);

        let mut record = Record::default();
        let is_plain = self.all_random && lineup.lone_seat == 0 && !self.conditions.watches_moves();
        record.outcome = if is_plain {
            self.play_at_random(rules, &mut state, cancel).seen_by(lineup.side(), rules.contest)
        } else {
            self.teams.lineup = lineup;
            self.play_with_agents(rules, &mut state, cancel, &mut record)?
        };
        if cancel.load(Ordering::Relaxed) {
            return Err(Halt::Cancelled);
        }

        if !self.measurer.is_empty() {
            self.measurer.measure(rules, &self.conditions, run, &state, &mut record.measures);
        }
        record.random = self.world.was_used() || self.rng.was_used();
        Ok(record)
    }

    /// The same moves as the general loop makes, without its dispatch, which would cost as much
    /// as the rules do.
    #[inline]
    fn play_at_random(
        &mut self,
        rules: &TypedRules<G>,
        state: &mut G::State,
        cancel: &AtomicBool,
    ) -> Outcome {
        let game = &rules.game;
        // The shortcut leaves no final position to measure.
        if let Some(shortcut) = rules.definition.random_outcome
            && self.measurer.is_empty()
            && let Some(outcome) = shortcut(game, state, &mut self.rng)
        {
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

    /// Plays the game, tells the agents how it ended, and returns the agent's result.
    #[inline(never)]
    fn play_with_agents(
        &mut self,
        rules: &TypedRules<G>,
        state: &mut G::State,
        cancel: &AtomicBool,
        record: &mut Record,
    ) -> Result<Outcome, Halt> {
        let played = self.make_moves(rules, state, cancel, &mut record.measures);
        if cancel.load(Ordering::Relaxed) {
            return Err(Halt::Cancelled);
        }

        let Err(SeatFault { seat, fault }) = played else {
            if let Some(sum) = self.conditions.score_sum {
                rules.check_mirrored(state, sum);
            }
            return Ok(self.finish(rules, state, None, cancel, &mut record.measures));
        };

        let team = self.teams.team_of(seat);
        if !fault.kind().loses_the_game() {
            return Err(Halt::Unusable { team, fault });
        }
        record.forfeit = Some(Forfeit { kind: fault.kind(), team });
        self.fault = Some(fault);
        Ok(self.finish(rules, state, Some(seat), cancel, &mut record.measures))
    }

    fn make_moves(
        &mut self,
        rules: &TypedRules<G>,
        state: &mut G::State,
        cancel: &AtomicBool,
        measures: &mut Measures,
    ) -> Result<(), SeatFault> {
        let game = &rules.game;
        self.moves.clear();
        self.costs = Default::default();
        for seat in 0..game.seats() {
            let mut context =
                Context::new(&mut self.rng, cancel).counting(measures, self.teams.team_of(seat));
            let started = self.teams.agent_in(seat).start(game, seat, &mut context);
            started.map_err(|fault| SeatFault { seat, fault })?;
        }

        if !rules.contest.is_match()
            && !self.conditions.watches_moves()
            && let Some(agent) = &mut self.teams.agent_in(0).0
        {
            let mut context = Context::new(&mut self.rng, cancel).counting(measures, Team::Agent);
            let solo = SoloGame { state, world: &mut self.world };
            let played = agent.play_alone(game, solo, &mut context);
            return played.map_err(|fault| SeatFault { seat: 0, fault });
        }

        while let Some(seat) = game.turn(state)
            && !cancel.load(Ordering::Relaxed)
        {
            let team = self.teams.team_of(seat);
            let agent = self.teams.agent_in(seat);
            if self.has_learner {
                // A match has no score until it ends.
                let score =
                    if rules.contest.is_match() { 0.0 } else { rules.score(game.outcome(state)) };
                agent.observe(game, game.view(state, seat), score);
            }

            let mut context = Context::new(&mut self.rng, cancel).counting(measures, team);
            let began = self.conditions.timed.then(Instant::now);
            let chosen = agent.choose(game, game.view(state, seat), &mut context);
            if let Some(began) = began {
                self.costs[team.index()].add_move(began.elapsed());
            }

            let mv = chosen.map_err(|fault| SeatFault { seat, fault })?;
            if self.conditions.keep_moves {
                self.moves.push(game.move_code(mv));
            }
            game.play(state, mv, &mut self.world);
        }
        Ok(())
    }

    /// Tells each seat its result and takes its report. It returns the result of the cell's agent.
    #[inline]
    fn finish(
        &mut self,
        rules: &TypedRules<G>,
        state: &G::State,
        forfeiter: Option<Seat>,
        cancel: &AtomicBool,
        measures: &mut Measures,
    ) -> Outcome {
        let game = &rules.game;
        for seat in 0..game.seats() {
            let outcome = rules.result(state, seat, forfeiter);
            let team = self.teams.team_of(seat);
            let agent = self.teams.agent_in(seat);
            if self.has_learner {
                agent.observe(game, game.view(state, seat), rules.score(outcome));
            }
            agent.finish(game, outcome);
            agent.report(&mut Context::new(&mut self.rng, cancel).counting(measures, team));
        }
        rules.agents_result(state, self.teams.lineup, forfeiter)
    }
}
