//! What an agent type is handed while it prepares or trains.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::model::{CheckpointStore, Facts, Fault, FaultKind, Listener, Params};

/// What a long preparation, such as training, uses to report progress and to stop early.
pub struct Preparation<'a> {
    facts: &'a Facts,
    setup: &'a Params,
    cancel: &'a AtomicBool,
    listener: RefCell<&'a mut dyn Listener>,
    checkpoints: Option<RefCell<&'a mut dyn CheckpointStore>>,
}

impl<'a> Preparation<'a> {
    pub(crate) fn new(
        facts: &'a Facts,
        setup: &'a Params,
        cancel: &'a AtomicBool,
        listener: &'a mut dyn Listener,
    ) -> Self {
        Self { facts, setup, cancel, listener: RefCell::new(listener), checkpoints: None }
    }

    pub(crate) fn with_checkpoints(self, store: &'a mut dyn CheckpointStore) -> Self {
        Self { checkpoints: Some(RefCell::new(store)), ..self }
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

    /// The state that an interrupted training gave to [`Preparation::checkpoint`], if this one
    /// goes on from it.
    pub fn resumed<S: DeserializeOwned>(&self) -> Result<Option<S>, Fault> {
        let saved = self.checkpoints.as_ref().and_then(|store| store.borrow_mut().take_saved());
        saved.map(|bytes| postcard::from_bytes(&bytes)).transpose().map_err(|error| {
            let message = format!("the checkpoint does not fit ({error}); train without --resume");
            Fault::new(FaultKind::Unusable, message)
        })
    }

    /// [`Preparation::progress`] for a training that could go on from here. Now and then, and
    /// before it fails, it saves what `state` returns.
    pub fn checkpoint<S: Serialize>(
        &self,
        done: u64,
        total: u64,
        state: impl FnOnce() -> S,
    ) -> Result<(), Fault> {
        let progress = self.progress("training", done, total);
        if let Some(store) = &self.checkpoints
            && (progress.is_err() || store.borrow().is_due())
        {
            let saved = match postcard::to_stdvec(&state()) {
                Ok(bytes) => store.borrow_mut().save(&bytes).map_err(|error| error.to_string()),
                Err(error) => Err(error.to_string()),
            };
            // The training itself may still succeed.
            if let Err(cause) = saved {
                self.listener.borrow_mut().warn(&format!("no checkpoint was saved: {cause}"));
            }
        }
        progress
    }

    /// The flag that cancels the work, for other threads to poll.
    pub fn cancel_flag(&self) -> &'a AtomicBool {
        self.cancel
    }
}
