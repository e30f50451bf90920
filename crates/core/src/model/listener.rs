//! Telling how long work is going.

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

    /// The work that [`Listener::progress`] counted is over.
    fn progress_ended(&mut self) {}
}

/// Hears nothing.
impl Listener for () {}
