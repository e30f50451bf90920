//! The trait that a player implements, and what it is handed at each move.

use std::sync::atomic::{AtomicBool, Ordering};

use super::play::{Solo, play_alone};
use super::{Game, Outcome, Position, Problem, Rng, Seat};

/// The stack of a thread on which agents play. Searches recurse, and the usual stack is small on
/// some platforms.
pub const STACK_BYTES: usize = 64 << 20;

/// How many work counters an agent may report.
pub const MAX_COUNTERS: usize = 2;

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

    /// Adds what it knows about its last choice to an answer of `arena analyze`, such as `value`.
    fn explain(&self, _answer: &mut Position) {}

    /// Hears, in a cell where an outside agent learns, whether the coming games are its training.
    fn set_training(&mut self, _training: bool) {}

    /// Sees, in such a cell, its view and its score so far: before each move and at the end.
    fn observe(&mut self, _game: &G, _view: G::View<'_>, _score: i32) {}

    /// The play loop of a solo game. As a provided method it is compiled for each agent, with
    /// [`Agent::choose`] inlined. Other crates cannot name its argument, so they cannot replace it.
    fn play_alone(&mut self, game: &G, solo: Solo<G>, context: &mut Context) -> Result<(), Fault> {
        play_alone(self, game, solo.state, solo.world, context)
    }
}

/// What an agent may use besides its view.
pub struct Context<'a> {
    rng: &'a mut Rng,
    cancel: &'a AtomicBool,
    counters: &'a mut [u64; MAX_COUNTERS],
}

impl<'a> Context<'a> {
    #[inline]
    pub fn new(
        rng: &'a mut Rng,
        cancel: &'a AtomicBool,
        counters: &'a mut [u64; MAX_COUNTERS],
    ) -> Self {
        Self { rng, cancel, counters }
    }

    /// The agents' random stream for this game.
    #[inline]
    pub fn rng(&mut self) -> &mut Rng {
        self.rng
    }

    /// Whether the game is being abandoned. Its result will not be kept.
    #[inline]
    pub fn cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    /// The flag behind [`Context::cancelled`], for a search to hold while it draws from the stream.
    #[inline]
    pub fn cancel_flag(&self) -> &'a AtomicBool {
        self.cancel
    }

    /// Adds to one of the counters that the agent's type declares, by position.
    #[inline]
    pub fn count(&mut self, counter: usize, amount: u64) {
        self.counters[counter] += amount;
    }
}

/// The parts of a [`Context`], for calling an agent outside a run, as a unit test does.
pub struct OwnedContext {
    rng: Rng,
    cancel: AtomicBool,
    counters: [u64; MAX_COUNTERS],
}

impl OwnedContext {
    /// Parts whose random stream starts from `seed`.
    pub fn new(seed: u64) -> Self {
        let (cancel, counters) = Default::default();
        Self { rng: Rng::from_seed(seed), cancel, counters }
    }

    /// What [`Agent::start`] and [`Agent::choose`] take.
    pub fn context(&mut self) -> Context<'_> {
        Context::new(&mut self.rng, &self.cancel, &mut self.counters)
    }

    /// What [`Context::count`] has added up.
    pub fn counters(&self) -> [u64; MAX_COUNTERS] {
        self.counters
    }

    /// Makes [`Context::cancelled`] true from now on.
    pub fn cancel(&self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}

/// The ways in which an agent can fail to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// It exited or broke the protocol, and loses the game.
    Crash,
    /// It took too long, and loses the game.
    Timeout,
    /// It chose a move that is not legal, and loses the game.
    IllegalMove,
    /// It cannot play at all, so its cell fails.
    Unusable,
}

impl FaultKind {
    /// The number under which a lost game's fault is counted and saved.
    pub fn index(self) -> usize {
        match self {
            Self::Crash | Self::Unusable => 0,
            Self::Timeout => 1,
            Self::IllegalMove => 2,
        }
    }
}

/// Why an agent did not move.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Fault(Box<Cause>);

#[derive(Clone, Debug)]
struct Cause {
    kind: FaultKind,
    message: String,
    /// The message with nothing cut short, if something was.
    full_text: Option<String>,
    lacking: Option<&'static str>,
}

/// Parameters that turn out to be wrong when an agent is prepared make it unusable.
impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        Self::new(FaultKind::Unusable, problem.message)
    }
}

impl Fault {
    /// A fault, with a message that gives the cause.
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self(Box::new(Cause { kind, message: message.into(), full_text: None, lacking: None }))
    }

    /// The machine has run out of something, which costs no agent a game.
    pub fn shortage(lacking: &'static str) -> Self {
        let mut fault = Self::new(FaultKind::Unusable, format!("arena has run out of {lacking}"));
        fault.0.lacking = Some(lacking);
        fault
    }

    /// What the machine has run out of, if that is the cause.
    pub fn lacking(&self) -> Option<&'static str> {
        self.0.lacking
    }

    pub fn of_kind(mut self, kind: FaultKind) -> Self {
        self.0.kind = kind;
        self
    }

    pub fn with_full_text(mut self, text: String) -> Self {
        self.0.full_text = Some(text);
        self
    }

    /// The message, with all that is known of a program's stderr.
    pub fn full_text(&self) -> &str {
        self.0.full_text.as_ref().unwrap_or(&self.0.message)
    }

    /// What to return after [`Context::cancelled`] when there is no move at hand.
    pub fn cancelled() -> Self {
        Self::new(FaultKind::Timeout, "the game was cancelled")
    }

    /// The kind of failure.
    pub fn kind(&self) -> FaultKind {
        self.0.kind
    }
}
