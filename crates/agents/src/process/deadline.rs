//! Time limits on waiting for a program.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use arena_core::model::{Fault, FaultKind};

use super::clock;

/// The longest wait between two checks of the cancel flag.
const POLL_INTERVAL: Duration = Duration::from_millis(40);

/// When to stop waiting for a program, by the [`clock`] of the thread that waits.
#[derive(Clone, Copy)]
pub struct Deadline<'a> {
    limit: TimeLimit,
    start: Duration,
    end: Duration,
    cancel: &'a AtomicBool,
}

/// A parameter that limits a program's time, as a message names it.
#[derive(Clone, Copy, Debug)]
pub struct TimeLimit {
    /// The parameter.
    pub key: &'static str,
    /// Its value.
    pub value: Duration,
}

impl TimeLimit {
    /// The fault of a program that has not answered within it.
    pub fn missed(self) -> Fault {
        Fault::new(FaultKind::Timeout, format!("did not answer within {self}"))
    }
}

impl fmt::Display for TimeLimit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "`{}` ({} s)", self.key, self.value.as_secs_f64())
    }
}

/// Why there is no more waiting.
pub(super) enum Expired {
    Cancelled,
    TimedOut(TimeLimit),
}

impl<'a> Deadline<'a> {
    /// `limit` from now. `key` is the parameter that sets it.
    pub fn new(key: &'static str, limit: Duration, cancel: &'a AtomicBool) -> Self {
        let start = clock::now();
        Self { limit: TimeLimit { key, value: limit }, start, end: start + limit, cancel }
    }

    /// The time since it was set.
    pub fn elapsed(&self) -> Duration {
        clock::now() - self.start
    }

    /// The earlier of this and the end of a budget, such as the time for a whole game. The
    /// parameter `key` sets its `total`, of which `left` remains.
    pub fn with_budget(self, key: &'static str, total: Duration, left: Duration) -> Self {
        let end = clock::now() + left;
        if end < self.end {
            Self { limit: TimeLimit { key, value: total }, end, ..self }
        } else {
            self
        }
    }

    /// The earlier of this and `time` from now.
    pub fn within(self, time: Duration) -> Self {
        Self { end: self.end.min(clock::now() + time), ..self }
    }

    /// Whether the time is up or the game is cancelled.
    pub fn has_passed(&self) -> bool {
        self.next_wait().is_err()
    }

    /// Sleeps until it has passed.
    pub(super) fn sleep(&self) {
        while let Ok(wait) = self.next_wait() {
            std::thread::sleep(wait);
        }
    }

    /// How long the next wait may be.
    pub(super) fn next_wait(&self) -> Result<Duration, Expired> {
        if self.cancel.load(Ordering::Relaxed) {
            return Err(Expired::Cancelled);
        }
        match self.end.checked_sub(clock::now()) {
            Some(left) => Ok(left.min(POLL_INTERVAL)),
            None => Err(Expired::TimedOut(self.limit)),
        }
    }
}
