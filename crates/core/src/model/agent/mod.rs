//! The trait that a player implements.

pub(super) mod agent_type;
pub(super) mod boxed;
pub(super) mod context;
pub(super) mod fault;
pub(super) mod preparation;
pub(super) mod training;

use super::{Context, Fault, FaultKind, Game, Outcome, Position, Rng, Seat};

/// The stack of a thread on which agents play. Searches recurse, and the usual stack is small on
/// some platforms.
pub const STACK_BYTES: usize = 64 << 20;

/// A player of one seat.
///
/// One value plays many games, on whichever thread is free. So that results do not depend on
/// that, nothing that affects its moves or counters may outlive [`Agent::start`].
pub trait Agent<G: Game>: Send {
    /// Forgets the previous game.
    fn start(&mut self, _game: &G, _seat: Seat, _context: &mut Context) -> Result<(), Fault> {
        Ok(())
    }

    /// Picks a legal move. A long search polls [`Context::cancelled`] and then returns anything.
    fn choose(
        &mut self,
        game: &G,
        view: G::View<'_>,
        context: &mut Context,
    ) -> Result<G::Move, Fault>;

    /// Hears its own seat's result.
    fn finish(&mut self, _game: &G, _outcome: Outcome) {}

    /// Gets a last chance, in a run and after [`Agent::finish`], to [report](Context::report).
    fn report(&mut self, _context: &mut Context) {}

    /// Adds what it knows about its last choice to an answer of `arena analyze`, such as `value`.
    fn explain(&self, _answer: &mut Position) {}

    /// Hears, in a cell where an outside agent learns, whether the coming games are its training.
    fn set_training(&mut self, _training: bool) {}

    /// Sees, in such a cell, its view and its score so far: before each move and at the end.
    fn observe(&mut self, _game: &G, _view: G::View<'_>, _score: f64) {}

    /// Plays a solo game to its end. It is a provided method so that the loop is compiled for each
    /// agent, with [`Agent::choose`] inlined. A [`SoloGame`] is opaque, so there is no use in
    /// replacing it.
    fn play_alone(
        &mut self,
        game: &G,
        solo: SoloGame<G>,
        context: &mut Context,
    ) -> Result<(), Fault> {
        play_alone(self, game, solo.state, solo.world, context)
    }
}

/// A solo game in play, whose chance the agent cannot look at.
pub struct SoloGame<'a, G: Game> {
    pub(crate) state: &'a mut G::State,
    pub(crate) world: &'a mut Rng,
}

// As arguments of their own, the references are known not to overlap, which makes the loop faster.
#[inline(never)]
fn play_alone<G: Game, A: Agent<G> + ?Sized>(
    agent: &mut A,
    game: &G,
    state: &mut G::State,
    world: &mut Rng,
    context: &mut Context,
) -> Result<(), Fault> {
    while let Some(seat) = game.turn(state)
        && !context.cancelled()
    {
        let view = game.view(state, seat);
        let mv = agent.choose(game, view, context)?;
        if !game.is_legal(view, mv) {
            return Err(illegal_move(mv));
        }
        game.play(state, mv, world);
    }
    Ok(())
}

#[cold]
fn illegal_move(mv: impl std::fmt::Debug) -> Fault {
    Fault::new(FaultKind::IllegalMove, format!("chose {mv:?}, which is not a legal move"))
}
