//! What an agent type is handed while it prepares or trains.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::model::{Facts, Fault, Listener, Params};

/// What a long preparation, such as training, uses to report progress and to stop early.
pub struct Preparation<'a> {
    facts: &'a Facts,
    setup: &'a Params,
    cancel: &'a AtomicBool,
    listener: RefCell<&'a mut dyn Listener>,
}

impl<'a> Preparation<'a> {
    pub(crate) fn new(
        facts: &'a Facts,
        setup: &'a Params,
        cancel: &'a AtomicBool,
        listener: &'a mut dyn Listener,
    ) -> Self {
        Self { facts, setup, cancel, listener: RefCell::new(listener) }
    }

    /// The game's name, and what it counts.
    pub fn facts(&self) -> &Facts {
        self.facts
    }

    /// The resolved set-up.
    pub fn setup(&self) -> &Params {
        self.setup
    }

    /// Shows that `done` of `total` units of `task` are done. It fails once the work is cancelled.
    pub fn progress(&self, task: &str, done: u64, total: u64) -> Result<(), Fault> {
        self.listener.borrow_mut().progress(done, total, task);
        if self.cancel.load(Ordering::Relaxed) { Err(Fault::cancelled()) } else { Ok(()) }
    }

    /// The flag that cancels the work, for other threads to poll.
    pub fn cancel_flag(&self) -> &'a AtomicBool {
        self.cancel
    }
}
