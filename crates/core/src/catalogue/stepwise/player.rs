//! A built-in agent that is asked about one state at a time.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::position::{AnyPosition, PositionOf, is_same_setup};
use super::state::{State, extend_trail};
use crate::catalogue::typed::RulesOf;
use crate::model::play::ask;
use crate::model::{Agent, Context, Encoding, Error, Fault, FaultKind, Json, Maker, Rng, Seat};

/// An agent, ready to choose in any state of its game. It sees only the view of the seat to move.
pub struct Player {
    agent: Box<dyn AnyPlayer>,
    /// The trail of the state that follows from its last choice, in a game that it plays alone.
    expected: Option<u64>,
}

impl Player {
    pub fn new(agent: Box<dyn AnyPlayer>) -> Self {
        Self { agent, expected: None }
    }

    /// Its move, with randomness from the state's seed. The agent keeps its plans while the states
    /// follow from its own moves, and otherwise starts afresh.
    pub fn choose(&mut self, state: &mut State, cancel: &AtomicBool) -> Result<Json, Error> {
        let over = || Error::Usage("the game is over, so there is no move to choose".to_owned());
        let seat = state.seat().ok_or_else(over)?;
        let goes_on = self.expected.take() == Some(state.trail);

        let mut rng = Rng::from_seed(state.next_seed());
        let mut counters = Default::default();
        let mut context = Context::new(&mut rng, cancel, &mut counters);
        let chosen = self.agent.choose(&*state.position, seat, goes_on, &mut context);
        let (mv, code) = chosen.map_err(|fault| match fault.kind() {
            _ if context.cancelled() => Error::Interrupted,
            FaultKind::Unusable => Error::Usage(fault.to_string()),
            _ => Error::Failed(format!("the agent failed: {fault}")),
        })?;

        self.expected = (state.position.seats() == 1).then(|| extend_trail(state.trail, code));
        Ok(mv)
    }
}

pub trait AnyPlayer: Send {
    /// The move and its code.
    fn choose(
        &mut self,
        position: &dyn AnyPosition,
        seat: Seat,
        goes_on: bool,
        context: &mut Context,
    ) -> Result<(Json, u64), Fault>;
}

pub(super) struct PlayerOf<G: Encoding> {
    rules: Arc<RulesOf<G>>,
    agent: Option<Box<dyn Agent<G>>>,
}

impl<G: Encoding> PlayerOf<G> {
    pub fn new(rules: Arc<RulesOf<G>>, make: Option<&Maker<G>>) -> Self {
        Self { agent: make.and_then(|make| make(&rules.game)), rules }
    }
}

impl<G: Encoding> AnyPlayer for PlayerOf<G> {
    fn choose(
        &mut self,
        position: &dyn AnyPosition,
        seat: Seat,
        goes_on: bool,
        context: &mut Context,
    ) -> Result<(Json, u64), Fault> {
        let game = &self.rules.game;
        let setup = &self.rules.setup;
        let is_own = |other: &&PositionOf<G>| is_same_setup(&other.rules.setup, setup);
        let Some(position) = (position as &dyn Any).downcast_ref().filter(is_own) else {
            let message = "the state is of another game or set-up than the agent";
            return Err(Fault::new(FaultKind::Unusable, message));
        };

        if let Some(agent) = self.agent.as_mut().filter(|_| !goes_on) {
            agent.start(game, seat, context)?;
        }
        let mv = ask(&mut self.agent, game, game.view(&position.state, seat), context)?;
        Ok((game.move_json(mv), game.move_code(mv)))
    }
}
