//! arena's own agents in a game in Python, and the terms that they rate positions by.

use std::borrow::Cow;
use std::sync::Arc;

use arena::model::{
    AgentType, Ending, Game, Outcome, Params, Problem, Rng, Scene, Seat, Term, Terms,
};
use arena_agents::learn::general::{self, GeneralLearnable};
use arena_agents::learn::{Defaults, StateKey};
use arena_agents::search::{Algorithm, ismcts, lookahead};
use arena_agents::{Foresight, formula, process};
use pyo3::prelude::*;

use super::moves::hash_of;
use super::rules::{View, bad_value, shown};
use super::{Position, PythonGame};

const SIMULATIONS: i64 = 200;
const DEPTH: i64 = 4;

/// Every agent of a match or of a solo game.
pub(super) fn all(is_match: bool) -> Vec<AgentType<PythonGame>> {
    let algorithms = [Algorithm::Minimax, Algorithm::AlphaBeta, Algorithm::Expectimax];
    let searches = algorithms.map(|algorithm| lookahead::agent_type(algorithm, DEPTH));
    let looking_ahead = [ismcts::agent_type(SIMULATIONS), formula::imagining_agent_type()];
    let looking_ahead = looking_ahead.into_iter().chain(searches);

    let mut agents = vec![AgentType::random()];
    agents.extend(
        looking_ahead.map(|agent| agent.requiring(|game: &PythonGame, _| game.check_foresight())),
    );

    let death_price = (!is_match).then_some(0.0);
    let defaults = Defaults { features: "table", discount: 0.99, exploration: 0.1, death_price };
    let opponents = if is_match { agents.clone() } else { Vec::new() };
    agents.push(general::agent_type(&defaults, &opponents).requiring(check_learnable));
    agents.extend([
        process::command(),
        process::python_seeing(|game: &PythonGame, view| game.worker_view(view)),
    ]);
    agents
}

/// A table needs only the seat's view, and features are measured after each move.
fn check_learnable(game: &PythonGame, params: &Params) -> Result<(), Problem> {
    if params.text("features") == "table" { Ok(()) } else { game.check_foresight() }
}

impl PythonGame {
    fn check_foresight(&self) -> Result<(), Problem> {
        if self.traits.is_hidden && !self.traits.can_redraw {
            return Err(Problem::new("type", self.lacks_redraw()));
        }
        Ok(())
    }

    fn term(&self, position: &Position, seat: Seat, name: &str) -> f64 {
        Python::attach(|py| {
            let value = position.terms(py, self, seat).get_item(name).ok();
            let number = value.as_ref().and_then(|value| value.extract::<f64>().ok());
            number.unwrap_or_else(|| {
                let value = value.as_ref().map_or("missing".to_owned(), shown);
                let problem =
                    format!("`{name}` is {value}; every position needs a number for each term");
                self.checked(&position.history, bad_value("terms", problem))
            })
        })
    }
}

/// The terms of every game, and those with these `names` in its own `terms(seat)`.
pub(super) fn terms(names: &[String]) -> Vec<Term<PythonGame>> {
    let mut terms = PythonGame::terms();
    terms.retain(|term| !names.contains(&term.info.name));
    for name in names {
        let key = name.clone();
        let value = move |scene: &Scene<PythonGame>| scene.game.term(scene.state, scene.seat, &key);
        terms.push(Term::from_closure(name, "From the game's `terms`", Arc::new(value)));
    }
    terms
}

fn outcome(scene: &Scene<PythonGame>) -> Outcome {
    scene.game.seat_outcome(scene.state, scene.seat)
}

fn has_ended_in(scene: &Scene<PythonGame>, ending: Ending) -> f64 {
    let is_decided = scene.state.seat().is_none() && scene.game.scoring.has_goal();
    (is_decided && outcome(scene).ending == ending).into()
}

impl Terms for PythonGame {
    fn terms() -> Vec<Term<Self>> {
        let score = "The seat's score; in a match 0 until the game is over";
        vec![
            Term::new("score", score, |scene| scene.game.scoring.score(outcome(scene))),
            Term::new("steps", "The moves so far", |scene| scene.state.steps.into()),
            Term::new("won", "Whether the seat has won", |scene| has_ended_in(scene, Ending::WIN)),
            Term::new("lost", "Whether the seat has lost", |scene| {
                has_ended_in(scene, Ending::LOSS)
            }),
        ]
    }

    fn terms_in_setup(&self) -> Vec<Term<Self>> {
        terms(&self.traits.terms)
    }
}

impl Foresight for PythonGame {
    fn imagine<'a>(&self, view: &'a View<'_>, rng: &mut Rng) -> Cow<'a, Position> {
        Cow::Owned(self.guess(view.position, view.seat, rng))
    }

    fn outcome_for(&self, position: &Position, seat: Seat) -> Outcome {
        self.seat_outcome(position, seat)
    }

    /// To take the GIL anew for each call would cost more than most calls do.
    fn searching<T>(&self, work: impl FnOnce() -> T) -> T {
        Python::attach(|_| work())
    }
}

impl GeneralLearnable for PythonGame {
    fn name(&self) -> String {
        self.traits.name.clone()
    }

    fn table_key(&self, position: &Position, key: &mut StateKey) {
        let view = View { position, seat: position.seat().unwrap_or(0) };
        let mut moves = Vec::new();
        self.legal_moves(view, &mut moves);
        let seen = Python::attach(|py| self.view_value(py, view));

        let codes: Vec<_> = moves.iter().map(|mv| mv.0).collect();
        key.push(hash_of(&serde_json::json!([view.seat, seen, codes])), 64);
    }

    fn table_scope(&self) -> String {
        Python::attach(|py| self.helper.bind(py).to_string())
    }
}
