//! A clock that stands still while this process is suspended, so that Ctrl-Z costs no agent time.
//!
//! It needs no signal handler, which would be the host's to set where arena is a library. Whoever
//! waits by this clock reads it many times a second, so a long gap between readings is a pause.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// The longest gap between two readings that counts as time.
const MAX_GAP: Duration = Duration::from_millis(200);
/// What a longer gap counts as. It is not zero, so that every wait ends on any machine.
const PAUSE: Duration = Duration::from_millis(1);

thread_local! {
    /// The last reading, by the system's clock and by this one.
    static LAST: Cell<(Instant, Duration)> = Cell::new((Instant::now(), Duration::ZERO));
}

/// The time on this thread's clock.
pub fn now() -> Duration {
    let (then, before) = LAST.get();
    let instant = Instant::now();
    let gap = instant.saturating_duration_since(then);
    let now = before + if gap > MAX_GAP { PAUSE } else { gap };

    LAST.set((instant, now));
    now
}
