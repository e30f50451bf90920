//! A game under one set-up, with its types hidden. Dispatch happens once a game, not once a move.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::playback::{Playback, PlaybackOf};
use super::session::{Session, SessionOf};
use super::typed::RulesOf;
use crate::model::play::{Conditions, Halt, Players, ask};
use crate::model::{
    Context, Fault, FaultKind, Game, Lookup, Maker, Params, Position, Preparation, Problem, Record,
    Rng, Side,
};

/// A game under one set-up.
pub(crate) trait Rules: Send + Sync {
    /// See [`Game::distinct_deals`].
    fn distinct_deals(&self) -> Option<u64>;

    /// Completes and checks an agent's parameters.
    fn resolve_agent(
        &self,
        agent: &str,
        params: &mut Params,
        lookup: &mut Lookup,
    ) -> Result<(), Problem>;

    /// Builds what a cell's games share. `entrants` are the agent's type and parameters, then in
    /// a match the opponent's.
    fn prepare(
        self: Arc<Self>,
        entrants: &[(&str, &Params)],
        cancel: &AtomicBool,
        report: &dyn Fn(&str, u64, u64),
    ) -> Result<Arc<dyn PreparedCell>, Halt>;

    /// Follows a game's moves, given as codes, and checks that they lead to `record`.
    fn playback(
        self: Arc<Self>,
        conditions: Conditions,
        run: u64,
        moves: &[u64],
        record: &Record,
    ) -> Result<Box<dyn Playback>, String>;
}

/// A game with its agents, ready to play on any thread.
pub(crate) trait PreparedCell: Send + Sync {
    /// Seats a fresh set of players.
    fn players(self: Arc<Self>, conditions: Conditions) -> Box<dyn AnyPlayers>;

    /// Seats a person on `side`, and the first agent in any other seats.
    fn session(&self, side: Side, seed: u64) -> Box<dyn Session>;

    /// Answers for one position, with the first agent's move if there is an agent.
    fn analyze(
        &self,
        position: &Position,
        rng: &mut Rng,
        cancel: &AtomicBool,
    ) -> Result<Position, String>;
}

/// One thread's players.
pub(crate) trait AnyPlayers {
    /// Plays game number `run`.
    fn play(&mut self, run: u64, cancel: &AtomicBool) -> Result<Record, Halt>;
    /// The codes of the last game's moves, if the conditions keep them.
    fn moves(&self) -> &[u64];
    /// Why the last game was forfeited.
    fn take_fault(&mut self) -> Option<Fault>;
}

impl<G: Game> Rules for RulesOf<G> {
    fn distinct_deals(&self) -> Option<u64> {
        self.game.distinct_deals()
    }

    fn resolve_agent(
        &self,
        agent: &str,
        params: &mut Params,
        lookup: &mut Lookup,
    ) -> Result<(), Problem> {
        let agent = self.agent(agent).map_err(|message| Problem::new("type", message))?;
        (agent.resolve)(&self.game, params, lookup)
    }

    fn prepare(
        self: Arc<Self>,
        entrants: &[(&str, &Params)],
        cancel: &AtomicBool,
        report: &dyn Fn(&str, u64, u64),
    ) -> Result<Arc<dyn PreparedCell>, Halt> {
        let preparation = Preparation { setup: &self.setup, cancel, report };
        let mut makers = Vec::new();
        for (name, params) in entrants {
            let agent = self.agent(name).map_err(|cause| Fault::new(FaultKind::Unusable, cause));
            let maker = agent.and_then(|agent| {
                (agent.prepare)(&self.game, &params.completed(&agent.info.params), &preparation)
            });
            makers.push(maker.map_err(|fault| match cancel.load(Ordering::Relaxed) {
                true => Halt::Cancelled,
                false => Halt::Unusable { by_opponent: !makers.is_empty(), fault },
            })?);
        }

        Ok(Arc::new(PreparedCellOf { rules: self, makers }))
    }

    fn playback(
        self: Arc<Self>,
        conditions: Conditions,
        run: u64,
        moves: &[u64],
        record: &Record,
    ) -> Result<Box<dyn Playback>, String> {
        Ok(Box::new(PlaybackOf::follow(self, conditions, run, moves, record)?))
    }
}

struct PreparedCellOf<G: Game> {
    rules: Arc<RulesOf<G>>,
    makers: Vec<Maker<G>>,
}

impl<G: Game> PreparedCell for PreparedCellOf<G> {
    fn players(self: Arc<Self>, conditions: Conditions) -> Box<dyn AnyPlayers> {
        let players = Players::new(&self.rules.game, conditions, &self.makers);
        Box::new(PlayersOf { rules: self.rules.clone(), players })
    }

    fn session(&self, side: Side, seed: u64) -> Box<dyn Session> {
        Box::new(SessionOf::new(self.rules.clone(), self.makers.first(), side, seed))
    }

    fn analyze(
        &self,
        position: &Position,
        rng: &mut Rng,
        cancel: &AtomicBool,
    ) -> Result<Position, String> {
        let game = &self.rules.game;
        let analysis = game.analyze(position)?;
        let mut answer = analysis.answer;
        if let Ok(state) = &analysis.state {
            game.solve(state, &mut answer, cancel);
        }
        let Some(make) = self.makers.first() else { return Ok(answer) };

        let state = analysis.state?;
        let Some(seat) = game.turn(&state) else {
            answer.insert("move".to_owned(), ().into());
            return Ok(answer);
        };

        let mut counters = Default::default();
        let mut context = Context::new(rng, cancel, &mut counters);
        let mut player = make(game);
        let failed = |fault: Fault| format!("the agent failed: {fault}");
        if let Some(agent) = &mut player {
            agent.start(game, seat, &mut context).map_err(failed)?;
        }

        let mv = ask(&mut player, game, game.view(&state, seat), &mut context).map_err(failed)?;
        answer.insert("move".to_owned(), game.move_json(mv));
        if let Some(agent) = &player {
            agent.explain(&mut answer);
        }
        Ok(answer)
    }
}

struct PlayersOf<G: Game> {
    rules: Arc<RulesOf<G>>,
    players: Players<G>,
}

impl<G: Game> AnyPlayers for PlayersOf<G> {
    fn play(&mut self, run: u64, cancel: &AtomicBool) -> Result<Record, Halt> {
        self.players.play(&self.rules.game, run, cancel)
    }

    fn moves(&self) -> &[u64] {
        &self.players.moves
    }

    fn take_fault(&mut self) -> Option<Fault> {
        self.players.fault.take()
    }
}
