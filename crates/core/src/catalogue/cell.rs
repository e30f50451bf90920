//! A game with its prepared agents.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{AnyAgent, AnyState, FinalMeasures, PreparedAgent, Rules, Session};
use crate::model::{Context, Fault, InputError, Json, Listener, Params, Position, Rng, Side, Team};
use crate::play::{AnyPlayers, Conditions, Halt};

/// A game with its agents, ready to play on any thread.
pub struct PreparedCell {
    /// The game under its set-up.
    pub rules: Arc<dyn Rules>,
    /// The agent, then in a match the opponent, as far as there are any.
    pub agents: Vec<PreparedAgent>,
    /// What its players measure at the end of each game.
    pub measures: FinalMeasures,
}

impl PreparedCell {
    /// Prepares the `configs`, each an agent's type and its parameters.
    pub fn prepare(
        rules: Arc<dyn Rules>,
        configs: &[(&str, &Params)],
        cancel: &AtomicBool,
        listener: &mut dyn Listener,
    ) -> Result<Self, Halt> {
        let mut agents = Vec::new();
        for ((name, params), team) in configs.iter().zip(Team::BOTH) {
            let mut prepare = rules.clone().preparer(name, params);
            let prepared = prepare(None, cancel, listener);
            agents.push(prepared.map_err(|fault| Halt::unprepared(fault, team, cancel))?);
        }
        Ok(Self { rules, agents, measures: FinalMeasures::default() })
    }

    /// Seats a fresh set of players.
    pub fn players(&self, conditions: Conditions) -> Box<dyn AnyPlayers> {
        self.rules.clone().players(&self.agents, &self.measures, conditions)
    }

    /// A copy of the first agent, if there is one.
    pub fn agent(&self) -> Option<Box<dyn AnyAgent>> {
        self.agents.first().map(|agent| self.rules.clone().agent(agent))
    }

    /// Seats a person on `side`, and the first agent in any other seats.
    pub fn session(&self, side: Side, seed: u64) -> Session {
        Session::new(self, side, seed)
    }

    /// Answers for one position, with the first agent's move if there is an agent.
    pub fn analyze(
        &self,
        position: &Position,
        rng: &mut Rng,
        cancel: &AtomicBool,
    ) -> Result<Position, InputError> {
        let analysis = self.rules.clone().analyze(position, cancel)?;
        let mut answer = analysis.answer;
        let terms = match &analysis.state {
            Ok(state) => state.terms(state.turn().unwrap_or(0)),
            Err(_) => Position::new(),
        };

        if let Some(mut agent) = self.agent() {
            let mut context = Context::new(rng, cancel);
            add_move(&mut *agent, &*analysis.state?, &mut context, &mut answer)
                .map_err(|fault| format!("the agent failed: {fault}"))?;
        }
        if !terms.is_empty() {
            answer.insert("terms".to_owned(), terms.into());
        }
        Ok(answer)
    }
}

/// Adds an agent's move to an answer, and what it has to say about it.
fn add_move(
    agent: &mut dyn AnyAgent,
    state: &dyn AnyState,
    context: &mut Context,
    answer: &mut Position,
) -> Result<(), Fault> {
    let Some(seat) = state.turn() else {
        answer.insert("move".to_owned(), Json::Null);
        return Ok(());
    };

    agent.start(seat, context)?;
    answer.insert("move".to_owned(), agent.choose(state, seat, context)?.json);
    agent.explain(answer);
    Ok(())
}
