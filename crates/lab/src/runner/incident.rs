//! What goes wrong during a run.

use arena_core::model::{Listener, Team};

use super::{Failure, ForfeitCause};

/// Something about a cell that the user should hear of at once.
#[derive(Debug)]
pub enum Incident {
    /// An agent lost a game through a fault.
    Forfeit(ForfeitCause),
    /// A game panicked, and has no record.
    Panic {
        /// The game's number.
        run: u64,
        /// The panic's message.
        message: String,
    },
    /// A game is left unplayed, as an agent kept putting its move off.
    Postponed {
        /// The game's number.
        run: u64,
        /// Whose agent it was.
        team: Team,
        /// Why it was given up on.
        message: String,
    },
    /// The cell cannot be played.
    Failure {
        /// Why, and through whose fault.
        failure: Failure,
        /// Its message with nothing cut short.
        full_message: String,
    },
    /// A new process played a game differently.
    Unrepeatable {
        /// The game's number.
        run: u64,
    },
    /// Something went wrong that cost no game.
    Warning(String),
    /// No game of the cell has finished for a while.
    Stalled,
}

impl From<Failure> for Incident {
    fn from(failure: Failure) -> Self {
        Self::Failure { full_message: failure.message.clone(), failure }
    }
}

/// A [`Listener`] that also hears a run's incidents, on the calling thread.
pub trait IncidentListener: Listener {
    /// Something went wrong in a cell.
    fn incident(&mut self, _cell: usize, _incident: Incident) {}
}

/// Hears nothing.
impl IncidentListener for () {}
