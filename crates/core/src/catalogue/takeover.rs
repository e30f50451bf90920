//! A finished game that a judge takes over at some move, to see how else it could have gone.

use std::sync::atomic::AtomicBool;

use super::PreparedAgent;
use super::playback::PlaybackOf;
use crate::model::play::ask;
use crate::model::{Agent, Context, Ending, Fault, Game, Json, Maker, Rng, Seat, Side};

/// A move that can be told from the others, and shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub code: u64,
    pub json: Json,
}

/// How a game went once the judge had taken over.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    /// For the seat that was taken over, or `None` if the game was cut short.
    pub ending: Option<Ending>,
    /// Whether anything was drawn at random. If not, every trial goes the same way.
    pub random: bool,
}

/// The terms on which a judge takes a game over.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    /// The side whose seats the judge takes.
    pub side: Side,
    /// Decides all chance in the trials. It is not the seed of the game itself.
    pub seed: u64,
    /// The step at which a trial is cut short.
    pub last_step: usize,
    pub cancel: &'a AtomicBool,
}

/// A judge at one finished game. `step` counts the moves that stand, and a seat must be to move.
pub trait Takeover {
    /// What the judge would play.
    fn advise(&mut self, step: usize) -> Result<Choice, Fault>;
    /// Makes the move with the code `first`, and plays on. What the seat could not see, and all
    /// chance to come, is drawn afresh for each `trial`, and alike whatever the first move.
    fn try_move(&mut self, step: usize, first: u64, trial: u64) -> Result<Trial, Fault>;
}

pub(super) struct TakeoverOf<'a, G: Game> {
    playback: &'a PlaybackOf<G>,
    terms: Terms<'a>,
    /// One for each seat.
    players: Vec<Option<Box<dyn Agent<G>>>>,
}

impl<'a, G: Game> TakeoverOf<'a, G> {
    pub fn new(playback: &'a PlaybackOf<G>, agents: &[PreparedAgent; 2], terms: Terms<'a>) -> Self {
        let game = playback.game();
        let player = |seat| {
            let agent = &agents[usize::from(Side::of(seat) != terms.side)];
            agent.downcast_ref::<Maker<G>>().expect("it is of this game")(game)
        };
        let players = (0..game.seats()).map(player).collect();
        Self { playback, terms, players }
    }

    /// One of a step's random streams. The first is for advice, and each trial has two more.
    fn stream(&self, step: usize, number: u64) -> Rng {
        Rng::from_seed(self.terms.seed ^ (step as u64) << 32 ^ number)
    }

    fn position(&self, step: usize) -> (G::State, Seat) {
        let state = self.playback.state(step);
        let seat = self.playback.game().turn(&state).expect("a seat is to move");
        (state, seat)
    }

    fn start(&mut self, seat: Seat, context: &mut Context) -> Result<(), Fault> {
        let game = self.playback.game();
        self.players[seat].as_mut().map_or(Ok(()), |agent| agent.start(game, seat, context))
    }

    fn finish(&mut self, seat: Seat, state: &G::State) {
        let game = self.playback.game();
        if let Some(agent) = &mut self.players[seat] {
            agent.finish(game, game.seat_outcome(state, seat));
        }
    }
}

impl<G: Game> Takeover for TakeoverOf<'_, G> {
    fn advise(&mut self, step: usize) -> Result<Choice, Fault> {
        let game = self.playback.game();
        let (state, seat) = self.position(step);
        let mut rng = self.stream(step, 0);
        let mut counters = Default::default();
        let mut context = Context::new(&mut rng, self.terms.cancel, &mut counters);

        self.start(seat, &mut context)?;
        let mv = ask(&mut self.players[seat], game, game.view(&state, seat), &mut context)?;
        self.finish(seat, &state);
        Ok(Choice { code: game.move_code(mv), json: game.move_json(mv) })
    }

    fn try_move(&mut self, step: usize, first: u64, trial: u64) -> Result<Trial, Fault> {
        let game = self.playback.game();
        let (mut state, seat) = self.position(step);
        let mut world = self.stream(step, 2 * trial + 1);
        let mut rng = self.stream(step, 2 * trial + 2);
        let mut counters = Default::default();
        let mut context = Context::new(&mut rng, self.terms.cancel, &mut counters);
        (0..game.seats()).try_for_each(|seat| self.start(seat, &mut context))?;

        let mut legal = Vec::new();
        game.redraw(&mut state, seat, &mut world);
        game.legal_moves(game.view(&state, seat), &mut legal);
        let first = legal.into_iter().find(|&mv| game.move_code(mv) == first);
        game.play(&mut state, first.expect("a redraw keeps the seat's moves"), &mut world);

        for _ in step + 1..self.terms.last_step {
            let Some(mover) = game.turn(&state).filter(|_| !context.cancelled()) else { break };
            let mv = ask(&mut self.players[mover], game, game.view(&state, mover), &mut context)?;
            game.play(&mut state, mv, &mut world);
        }
        if context.cancelled() {
            return Err(Fault::cancelled());
        }

        (0..game.seats()).for_each(|seat| self.finish(seat, &state));
        let outcome = game.seat_outcome(&state, seat);
        let ending = game.turn(&state).is_none().then_some(outcome.ending);
        Ok(Trial { ending, random: world.was_used() || rng.was_used() })
    }
}
