//! A clock that stands still while this process is suspended, so that Ctrl-Z costs no agent time.
//!
//! It needs no signal handler, which a library must leave to its host. A thread that waits by this
//! clock reads it many times a second, so a long gap between readings means a suspension.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// The longest gap between two readings that counts in full.
const MAX_GAP: Duration = Duration::from_millis(200);
/// What a longer gap counts as. It is not zero, so that every wait ends on any machine.
const SUSPENSION: Duration = Duration::from_millis(1);

#[derive(Clone, Copy)]
struct Reading {
    /// By the system's clock.
    instant: Instant,
    /// By this clock.
    time: Duration,
}

thread_local! {
    static LAST_READING: Cell<Reading> =
        Cell::new(Reading { instant: Instant::now(), time: Duration::ZERO });
}

/// The time on this thread's clock.
pub fn now() -> Duration {
    let last = LAST_READING.get();
    let instant = Instant::now();
    let gap = instant.saturating_duration_since(last.instant);
    let time = last.time + if gap > MAX_GAP { SUSPENSION } else { gap };

    LAST_READING.set(Reading { instant, time });
    time
}
