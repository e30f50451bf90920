//! Agents with their game's types hidden: prepared, and then seated.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::state::TypedState;
use super::{AnyState, Rules};
use crate::model::{
    Agent, AgentFactory, BoxedAgent, Context, Fault, Game, Json, Listener, Outcome, Params,
    Position, Preparation, Rng, Seat,
};
use crate::play::TypedRules;

/// What builds the copies of an agent, on any thread.
#[derive(Clone)]
pub struct PreparedAgent(Arc<dyn Any + Send + Sync>);

impl PreparedAgent {
    pub(super) fn factory<G: Game>(&self) -> &AgentFactory<G> {
        self.0.downcast_ref().expect("the agent was prepared for this game")
    }
}

/// Takes an agent on to a later stage, or with `None` to the one in its parameters. It is given a
/// flag that cancels it, and a listener for its progress.
pub type Preparer = Box<
    dyn FnMut(Option<u64>, &AtomicBool, &mut dyn Listener) -> Result<PreparedAgent, Fault> + Send,
>;

pub(super) fn preparer<G: Game>(
    rules: Arc<TypedRules<G>>,
    name: String,
    params: Params,
) -> Preparer {
    let mut begun = None;
    Box::new(move |stage, cancel, listener| {
        let agent = rules.definition.agent_type(&name)?;
        let params = params.completed(&agent.info().params);
        let preparation = Preparation::new(rules.facts(), &rules.setup, cancel, listener);

        let factory = if let (Some(begin), Some(stage)) = (&agent.begin_stages, stage) {
            let advance = match &mut begun {
                Some(advance) => advance,
                None => begun.insert(begin(&rules.game, &params)?),
            };
            advance(&rules.game, stage, &preparation)?
        } else {
            agent.prepare(&rules.game, &params, &preparation)?
        };
        Ok(PreparedAgent(Arc::new(factory)))
    })
}

/// A move that can be told from the others, and shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// See [`Game::move_code`].
    pub code: u64,
    /// See [`Game::move_json`].
    pub json: Json,
}

/// An [`Agent`] with its game's types hidden. The states that it is given must be of its set-up.
pub trait AnyAgent: Send {
    /// Forgets the previous game.
    fn start(&mut self, seat: Seat, context: &mut Context) -> Result<(), Fault>;

    /// Its legal move, from the view of `seat`.
    fn choose(
        &mut self,
        state: &dyn AnyState,
        seat: Seat,
        context: &mut Context,
    ) -> Result<Choice, Fault>;

    /// Chooses a move, makes it, and returns its code.
    fn take_turn(
        &mut self,
        state: &mut dyn AnyState,
        seat: Seat,
        world: &mut Rng,
        context: &mut Context,
    ) -> Result<u64, Fault>;

    /// Hears its own seat's result.
    fn finish(&mut self, outcome: Outcome);

    /// See [`Agent::report`].
    fn report(&mut self, context: &mut Context);

    /// Adds what it knows about its last choice to an answer of `arena analyze`.
    fn explain(&self, answer: &mut Position);
}

pub(super) struct TypedAgent<G: Game> {
    rules: Arc<TypedRules<G>>,
    agent: BoxedAgent<G>,
}

impl<G: Game> TypedAgent<G> {
    pub fn new(rules: Arc<TypedRules<G>>, prepared: &PreparedAgent) -> Self {
        Self { agent: prepared.factory()(&rules.game), rules }
    }
}

const SAME_GAME: &str = "the state is of the agent's game";

impl<G: Game> AnyAgent for TypedAgent<G> {
    fn start(&mut self, seat: Seat, context: &mut Context) -> Result<(), Fault> {
        self.agent.start(&self.rules.game, seat, context)
    }

    fn choose(
        &mut self,
        state: &dyn AnyState,
        seat: Seat,
        context: &mut Context,
    ) -> Result<Choice, Fault> {
        let TypedState::<G> { state, .. } = (state as &dyn Any).downcast_ref().expect(SAME_GAME);
        let game = &self.rules.game;
        let mv = self.agent.choose(game, game.view(state, seat), context)?;
        Ok(Choice { code: game.move_code(mv), json: game.move_json(mv) })
    }

    fn take_turn(
        &mut self,
        state: &mut dyn AnyState,
        seat: Seat,
        world: &mut Rng,
        context: &mut Context,
    ) -> Result<u64, Fault> {
        let TypedState::<G> { state, .. } =
            (state as &mut dyn Any).downcast_mut().expect(SAME_GAME);
        let game = &self.rules.game;
        let mv = self.agent.choose(game, game.view(state, seat), context)?;
        game.play(state, mv, world);
        Ok(game.move_code(mv))
    }

    fn finish(&mut self, outcome: Outcome) {
        self.agent.finish(&self.rules.game, outcome);
    }

    fn report(&mut self, context: &mut Context) {
        self.agent.report(context);
    }

    fn explain(&self, answer: &mut Position) {
        self.agent.explain(answer);
    }
}
