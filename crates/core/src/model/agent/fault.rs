//! Why an agent did not move.

use serde::{Deserialize, Serialize};

use crate::model::Problem;

/// The ways in which an agent can fail to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FaultKind {
    /// It exited or broke the protocol, and loses the game.
    Crash,
    /// It took too long, and loses the game.
    Timeout,
    /// It chose a move that is not legal, and loses the game.
    IllegalMove,
    /// It cannot play at all, so its cell fails.
    Unusable,
    /// What it relies on, such as a server, does not answer. The game is left unplayed.
    Unavailable,
}

impl FaultKind {
    /// Whether the game counts, as a loss.
    pub fn loses_the_game(self) -> bool {
        !matches!(self, Self::Unusable | Self::Unavailable)
    }

    /// The number under which a lost game's fault is counted and saved.
    pub fn index(self) -> usize {
        match self {
            Self::Crash | Self::Unusable | Self::Unavailable => 0,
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
    suspected_shortage: Option<&'static str>,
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
        Self(Box::new(Cause {
            kind,
            message: message.into(),
            full_text: None,
            lacking: None,
            suspected_shortage: None,
        }))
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

    /// Notes that the machine may have run out of something. Only playing the game again can tell.
    pub fn with_suspected_shortage(mut self, resource: &'static str) -> Self {
        self.0.suspected_shortage = Some(resource);
        self
    }

    /// What the machine may have run out of.
    pub fn suspected_shortage(&self) -> Option<&'static str> {
        self.0.suspected_shortage
    }

    /// The same fault, as another kind.
    pub fn of_kind(mut self, kind: FaultKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Adds the message with nothing cut short, for the log.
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
