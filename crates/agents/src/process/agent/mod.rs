//! The `command` agent: a program that plays any game over JSON lines.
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
use client::{Client, GameResult, Observation};
use launcher::Launcher;

use super::Program;

/// The `command` agent type, for any game.
pub fn command<G: Game>() -> AgentType<G> {
    let help = "Runs a program of yours, which plays over JSON lines";
    AgentType::prepared("command", help, |_: &G, params, preparation| {
        let facts = preparation.facts();
        let launcher = Arc::new(Launcher::new(&facts.name, preparation.setup(), params)?);
        let scoring = facts.scoring.clone();
        Ok(move |_: &G| CommandAgent::<G> {
            client: Client::new(launcher.clone()),
            scoring: scoring.clone(),
            legal: Vec::new(),
        })
    })
    .params(Program::params())
    .params([
        Param::table("params", "Values that the program gets in the start message"),
        Program::time_param("move_timeout", "Seconds that it may take for a move").default(10),
        Program::time_param("game_timeout", "Seconds that it may take for all its moves in a game"),
        Param::int("episodes", 0..=1_000_000_000, "Games that it learns from before any count"),
        Param::int("training_seed", 0..=i64::MAX, "Seeds those games").computed_default("1"),
    ])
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
        let state = || game.view_json(view);
        let read_move =
            |json: &Json| game.read_move(view, json).filter(|mv| self.legal.contains(mv));
        let choice = self.client.choose(state, &legal, read_move, context.cancel_flag())?;
        context.count(0, choice.nodes);
        Ok(choice.chosen)
    }

    fn finish(&mut self, _: &G, outcome: Outcome) {
        self.client.finish(GameResult {
            outcome: self.scoring.verdict(outcome),
            score: self.scoring.score(outcome),
            ending: self.scoring.ending_name(outcome.ending),
            steps: outcome.steps,
        });
    }

    fn set_training(&mut self, training: bool) {
        self.client.set_training(training);
    }

    fn observe(&mut self, game: &G, view: G::View<'_>, score: f64) {
        if self.client.is_learner() {
            self.client.observe(Observation { state: game.view_json(view), score });
        }
    }
}
