//! A built-in agent that is asked about one state at a time.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::is_same_game;
use super::state::{State, extend_history};
use crate::catalogue::{AnyAgent, Choice, PreparedAgent, Rules};
use crate::model::{Context, Error, Fault, FaultKind, Json, Rng, Seat};

/// An agent, ready to choose in any state of its game. It sees only the view of the seat to move.
pub struct Player {
    rules: Arc<dyn Rules>,
    agent: Box<dyn AnyAgent>,
    /// The history of the state that follows from its last choice, in a game that it plays alone.
    expected: Option<u64>,
}

impl Player {
    /// A copy of an agent that was prepared under these rules.
    pub fn new(rules: Arc<dyn Rules>, agent: &PreparedAgent) -> Self {
        Self { agent: rules.clone().agent(agent), rules, expected: None }
    }

    /// Its move, with randomness from the state's seed. The agent keeps its plans while the states
    /// follow from its own moves, and otherwise starts afresh.
    pub fn choose(&mut self, state: &mut State, cancel: &AtomicBool) -> Result<Json, Error> {
        let Some(seat) = state.seat() else {
            return Err(Error::Usage("the game is over, so there is no move to choose".to_owned()));
        };
        if !is_same_game(&*self.rules, state.position.rules()) {
            return Err(Error::Usage(
                "the state is of another game or set-up than the agent".to_owned(),
            ));
        }

        let mut rng = Rng::from_seed(state.next_seed());
        let mut context = Context::new(&mut rng, cancel);
        let choice = self.ask(state, seat, &mut context).map_err(|fault| match fault.kind() {
            _ if context.cancelled() => Error::Interrupted,
            FaultKind::Unusable => Error::Usage(fault.to_string()),
            _ => Error::Failed(format!("the agent failed: {fault}")),
        })?;

        if self.rules.seats() == 1 {
            self.expected = Some(extend_history(state.history, choice.code));
        }
        Ok(choice.json)
    }

    fn ask(&mut self, state: &State, seat: Seat, context: &mut Context) -> Result<Choice, Fault> {
        if self.expected.take() != Some(state.history) {
            self.agent.start(seat, context)?;
        }
        self.agent.choose(&*state.position, seat, context)
    }
}
