//! Telling how long work is going.

use std::time::Duration;

/// Hears how a run, a search or a training is going, on the thread that started it.
pub trait Listener {
    /// Something worth knowing.
    fn note(&mut self, _note: &str) {}

    /// Something that went wrong, without ending the work.
    fn warn(&mut self, _warning: &str) {}

    /// An agent lost games through a fault, or cannot play.
    fn fault(&mut self, warning: &str) {
        self.warn(warning);
    }

    /// The games so far and in all, many times a second. `task` describes a preparation that is
    /// under way, or is empty.
    fn progress(&mut self, _done: u64, _total: u64, _task: &str) {}

    /// How long the games that are left will take, each at the pace of its own cell. It leaves out
    /// what has not been timed, such as a training that is yet to come.
    fn time_left(&mut self, _time: Duration) {}

    /// The work that [`Listener::progress`] counted is over.
    fn progress_ended(&mut self) {}
}

/// Hears nothing.
impl Listener for () {}
