//! A game under one set-up, with its types hidden. Dispatch happens once a game, not once a move.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::playback::{Playback, PlaybackOf};
use super::session::{Session, SessionOf};
use super::typed::RulesOf;
use crate::model::move_codes::MoveCodes;
use crate::model::play::{Conditions, Cost, Halt, Lesson, Players, ask};
use crate::model::{
    Context, Fault, FaultKind, Game, Lookup, Maker, Params, Position, Preparation, Problem, Record,
    Rng, Side, terms_json,
};

/// A game under one set-up.
pub trait Rules: Send + Sync {
    /// See [`Game::distinct_deals`].
    fn distinct_deals(&self) -> Option<u64>;

    /// See [`Game::first_alike_deals`].
    fn first_alike_deals(&self) -> Vec<u64>;

    /// Completes and checks an agent's parameters.
    fn resolve_agent(
        &self,
        agent: &str,
        params: &mut Params,
        lookup: &mut Lookup,
    ) -> Result<(), Problem>;

    /// What prepares an agent, a stage at a time.
    fn preparer(self: Arc<Self>, agent: &str, params: &Params) -> Preparer;

    /// Joins the agent, and then in a match the opponent, which were prepared under this set-up.
    fn seat(self: Arc<Self>, agents: &[PreparedAgent]) -> Arc<dyn PreparedCell>;

    /// Follows a game's moves, given as codes, and checks that they lead to `record`.
    fn playback(
        self: Arc<Self>,
        conditions: Conditions,
        run: u64,
        moves: &MoveCodes,
        record: &Record,
    ) -> Result<Box<dyn Playback>, String>;
}

impl dyn Rules {
    /// Builds what a cell's games share. `entrants` are the agent's type and parameters, then in
    /// a match the opponent's.
    pub fn prepare(
        self: Arc<Self>,
        entrants: &[(&str, &Params)],
        cancel: &AtomicBool,
        report: &dyn Fn(&str, u64, u64),
    ) -> Result<Arc<dyn PreparedCell>, Halt> {
        let mut agents = Vec::new();
        for (name, params) in entrants {
            let prepared = self.clone().preparer(name, params)(None, cancel, report);
            agents.push(
                prepared.map_err(|fault| Halt::unprepared(fault, !agents.is_empty(), cancel))?,
            );
        }

        Ok(self.seat(&agents))
    }
}

/// Takes an agent on to a later stage, or with `None` to the one in its parameters. It is given a
/// flag that cancels it, and a function to which it reports its progress.
pub type Preparer = Box<
    dyn FnMut(Option<u64>, &AtomicBool, &dyn Fn(&str, u64, u64)) -> Result<PreparedAgent, Fault>
        + Send,
>;

/// What builds the copies of an agent: a [`Maker`] without its type.
pub type PreparedAgent = Arc<dyn Any + Send + Sync>;

/// A game with its agents, ready to play on any thread.
pub trait PreparedCell: Any + Send + Sync {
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
pub trait AnyPlayers {
    /// Plays game number `run`.
    fn play(&mut self, run: u64, cancel: &AtomicBool) -> Result<Record, Halt>;
    /// Sets what the coming games are, in a cell where an outside agent learns.
    fn teach(&mut self, lesson: Lesson);
    /// The codes of the last game's moves, if the conditions keep them.
    fn moves(&self) -> &MoveCodes;
    /// What the last game's moves took the agent and the opponent, if the conditions time them.
    fn costs(&self) -> [Cost; 2];
    /// Why the last game was forfeited.
    fn take_fault(&mut self) -> Option<Fault>;
}

impl<G: Game> Rules for RulesOf<G> {
    fn distinct_deals(&self) -> Option<u64> {
        self.game.distinct_deals()
    }

    fn first_alike_deals(&self) -> Vec<u64> {
        self.game.first_alike_deals()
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

    fn preparer(self: Arc<Self>, name: &str, params: &Params) -> Preparer {
        let name = name.to_owned();
        let params = params.clone();
        let mut begun = None;
        Box::new(move |stage, cancel, report| {
            let agent =
                self.agent(&name).map_err(|cause| Fault::new(FaultKind::Unusable, cause))?;
            let game = &self.game;
            let params = params.completed(&agent.info.params);
            let preparation = Preparation { setup: &self.setup, cancel, report };

            let maker: Maker<G> = match (&agent.begin_stages, stage) {
                (Some(begin), Some(stage)) => {
                    let advance = begun.take().map_or_else(|| begin(game, &params), Ok)?;
                    begun.insert(advance)(game, stage, &preparation)?
                }
                _ => (agent.prepare)(game, &params, &preparation)?,
            };
            Ok(Arc::new(maker))
        })
    }

    fn seat(self: Arc<Self>, agents: &[PreparedAgent]) -> Arc<dyn PreparedCell> {
        let maker = |agent: &PreparedAgent| -> Maker<G> {
            let shared = agent.clone().downcast::<Maker<G>>().expect("it is of this game");
            Box::new(move |game| shared(game))
        };
        Arc::new(PreparedCellOf { makers: agents.iter().map(maker).collect(), rules: self })
    }

    fn playback(
        self: Arc<Self>,
        conditions: Conditions,
        run: u64,
        moves: &MoveCodes,
        record: &Record,
    ) -> Result<Box<dyn Playback>, String> {
        Ok(Box::new(PlaybackOf::follow(self, conditions, run, moves, record)?))
    }
}

pub(super) struct PreparedCellOf<G: Game> {
    pub rules: Arc<RulesOf<G>>,
    pub makers: Vec<Maker<G>>,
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
        let terms = analysis.state.as_ref().ok().and_then(|state| terms_json(game, state));

        if let Some(make) = self.makers.first() {
            let mut counters = Default::default();
            let mut context = Context::new(rng, cancel, &mut counters);
            add_move(game, &analysis.state?, make, &mut context, &mut answer)
                .map_err(|fault| format!("the agent failed: {fault}"))?;
        }
        answer.extend(terms.map(|terms| ("terms".to_owned(), terms)));
        Ok(answer)
    }
}

/// Adds an agent's move to an answer, and what it has to say about it.
fn add_move<G: Game>(
    game: &G,
    state: &G::State,
    make: &Maker<G>,
    context: &mut Context,
    answer: &mut Position,
) -> Result<(), Fault> {
    let Some(seat) = game.turn(state) else {
        answer.insert("move".to_owned(), ().into());
        return Ok(());
    };

    let mut player = make(game);
    if let Some(agent) = &mut player {
        agent.start(game, seat, context)?;
    }

    let mv = ask(&mut player, game, game.view(state, seat), context)?;
    answer.insert("move".to_owned(), game.move_json(mv));
    if let Some(agent) = &player {
        agent.explain(answer);
    }
    Ok(())
}

struct PlayersOf<G: Game> {
    rules: Arc<RulesOf<G>>,
    players: Players<G>,
}

impl<G: Game> AnyPlayers for PlayersOf<G> {
    fn play(&mut self, run: u64, cancel: &AtomicBool) -> Result<Record, Halt> {
        self.players.play(&self.rules.game, run, cancel)
    }

    fn teach(&mut self, lesson: Lesson) {
        self.players.teach(lesson);
    }

    fn moves(&self) -> &MoveCodes {
        &self.players.moves
    }

    fn costs(&self) -> [Cost; 2] {
        self.players.costs
    }

    fn take_fault(&mut self) -> Option<Fault> {
        self.players.fault.take()
    }
}
