//! An agent of any type, as the play loops hold it.

use super::illegal_move;
use crate::model::{Agent, Context, Fault, Game, Outcome, Position, Seat};

/// An agent of any type. The uniformly random one has no box, so that loops can inline it.
pub struct BoxedAgent<G: Game>(pub(crate) Option<Box<dyn Agent<G>>>);

impl<G: Game> BoxedAgent<G> {
    pub(crate) const RANDOM: Self = Self(None);

    pub(crate) fn new(agent: impl Agent<G> + 'static) -> Self {
        Self(Some(Box::new(agent)))
    }

    pub(crate) fn into_box(self) -> Box<dyn Agent<G>> {
        self.0.unwrap_or_else(|| Box::new(Self::RANDOM))
    }

    pub(crate) fn is_random(&self) -> bool {
        self.0.is_none()
    }
}

impl<G: Game> Agent<G> for BoxedAgent<G> {
    #[inline]
    fn start(&mut self, game: &G, seat: Seat, context: &mut Context) -> Result<(), Fault> {
        self.0.as_mut().map_or(Ok(()), |agent| agent.start(game, seat, context))
    }

    /// A move that is not legal is a fault.
    #[inline]
    fn choose(
        &mut self,
        game: &G,
        view: G::View<'_>,
        context: &mut Context,
    ) -> Result<G::Move, Fault> {
        let Some(agent) = &mut self.0 else {
            return Ok(game.random_move(view, context.rng()));
        };
        let mv = agent.choose(game, view, context)?;
        if game.is_legal(view, mv) { Ok(mv) } else { Err(illegal_move(mv)) }
    }

    #[inline]
    fn finish(&mut self, game: &G, outcome: Outcome) {
        if let Some(agent) = &mut self.0 {
            agent.finish(game, outcome);
        }
    }

    #[inline]
    fn report(&mut self, context: &mut Context) {
        if let Some(agent) = &mut self.0 {
            agent.report(context);
        }
    }

    fn explain(&self, answer: &mut Position) {
        if let Some(agent) = &self.0 {
            agent.explain(answer);
        }
    }

    fn set_training(&mut self, training: bool) {
        if let Some(agent) = &mut self.0 {
            agent.set_training(training);
        }
    }

    fn observe(&mut self, game: &G, view: G::View<'_>, score: f64) {
        if let Some(agent) = &mut self.0 {
            agent.observe(game, view, score);
        }
    }
}
