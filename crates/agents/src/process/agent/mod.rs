//! The agents `command` and `python`: programs that play any game over JSON lines.
//!
//! This file converts a game's views, moves and outcomes. All that is below it knows only JSON.

mod client;
mod launcher;
mod protocol;

use std::sync::Arc;

use arena_core::model::{
    Agent, AgentType, Context, Fault, Game, Json, Lookup, Outcome, Param, Params, Problem, Scoring,
    Seat,
};
use client::{Client, Observation};
use launcher::Launcher;
pub use protocol::{end_message, illegal_move, start_message};

use super::{Program, Retries, python_code};

/// What is counted of a program in each game. The numbers are its places among the saved measures.
#[derive(Clone, Copy, Debug)]
pub enum Counter {
    /// The nodes that it says it searched.
    Nodes = 0,
    /// Its illegal moves that were asked for again.
    Retried = 1,
    /// The times that it put a move off, or else showed that it relies on a server.
    Remote = 2,
}

impl Counter {
    /// The most that one move adds, so that no sum can overflow.
    pub const MAX: u64 = 1_000_000_000_000;
    /// The places that are kept for them. Saved games have a spec's measures from here on.
    pub const PLACES: usize = 4;
}

/// Writes the `state` of a message.
type Describe<G> = for<'a> fn(&G, <G as Game>::View<'a>) -> Json;

/// The `command` agent type, for any game.
pub fn command<G: Game>() -> AgentType<G> {
    let help = "Runs a program of yours, which plays over JSON lines";
    program("command", help, Program::params(), |game, view| game.view_json(view))
}

/// The `python` agent type, for any game.
pub fn python<G: Game>() -> AgentType<G> {
    python_seeing(|game, view| game.view_json(view))
}

/// The same, for a game that tells a worker more of a view than JSON can hold.
pub fn python_seeing<G: Game>(describe: Describe<G>) -> AgentType<G> {
    let [_command, others @ ..] = Program::params();
    let code = Param::text(python_code::KEY, "The file and the name in it, as in `bot.py:MyBot`");
    let help = "Plays a Python class or function of yours; a type such as `bot.py:MyBot` names it";
    let concurrency =
        Param::int("concurrency", 1..=4096, "Games that one process has open at once")
            .computed_default("16 for `async def choose`, 256 for `choose_many`")
            .cosmetic();
    program(python_code::TYPE, help, [code.required()].into_iter().chain(others), describe)
        .params([concurrency])
}

fn program<G: Game>(
    name: &str,
    help: &str,
    own: impl IntoIterator<Item = Param>,
    describe: Describe<G>,
) -> AgentType<G> {
    AgentType::prepared(name, help, move |_: &G, params, preparation| {
        let facts = preparation.facts();
        let launcher = Arc::new(Launcher::new(facts, preparation.setup(), params)?);
        let scoring = facts.scoring.clone();
        Ok(move |_: &G| CommandAgent::<G> {
            client: Client::new(launcher.clone()),
            scoring: scoring.clone(),
            describe,
            legal: Vec::new(),
        })
    })
    .params(own)
    .params([
        Param::table("params", "Values that the program gets in the start message"),
        Program::time_param("move_timeout", "Seconds that it may take for a move").default(10),
        Program::time_param("game_timeout", "Seconds that it may take for all its moves in a game"),
        Param::int("episodes", 0..=1_000_000_000, "Games that it learns from before any count"),
        Param::int("training_seed", 0..=i64::MAX, "Seeds those games").computed_default("1"),
    ])
    .params(Retries::params())
    .resolve(|_, params, lookup| resolve(params, lookup))
    .outside()
}

fn resolve(params: &mut Params, lookup: &mut Lookup) -> Result<(), Problem> {
    if params.get("episodes").is_some() {
        params.set_default("training_seed", 1);
    } else if params.get("training_seed").is_some() {
        let message = "`training_seed` seeds the training, and there is none; add `episodes`";
        return Err(Problem::new("training_seed", message));
    }
    Program::resolve(params, lookup)
}

struct CommandAgent<G: Game> {
    client: Client,
    scoring: Scoring,
    describe: Describe<G>,
    legal: Vec<G::Move>,
}

impl<G: Game> Agent<G> for CommandAgent<G> {
    fn start(&mut self, game: &G, seat: Seat, context: &mut Context) -> Result<(), Fault> {
        self.client.start(seat, game.seats(), context)
    }

    fn choose(
        &mut self,
        game: &G,
        view: G::View<'_>,
        context: &mut Context,
    ) -> Result<G::Move, Fault> {
        self.legal.clear();
        game.legal_moves(view, &mut self.legal);
        let legal: Vec<_> = self.legal.iter().map(|mv| game.move_json(*mv)).collect();
        let state = || (self.describe)(game, view);
        let read_move =
            |json: &Json| game.read_move(view, json).filter(|mv| self.legal.contains(mv));
        self.client.choose(state, &legal, read_move, context)
    }

    fn finish(&mut self, _: &G, outcome: Outcome) {
        self.client.finish(&self.scoring, outcome);
    }

    fn report(&mut self, context: &mut Context) {
        self.client.report(context);
    }

    fn set_training(&mut self, training: bool) {
        self.client.set_training(training);
    }

    fn observe(&mut self, game: &G, view: G::View<'_>, score: f64) {
        if self.client.is_learner() {
            self.client.observe(Observation { state: (self.describe)(game, view), score });
        }
    }
}
