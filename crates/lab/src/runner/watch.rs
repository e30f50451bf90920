//! The calling thread's part of a run: progress, interrupts, and games that do not end.

use std::sync::PoisonError;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::{Duration, Instant};

use arena_agents::process::clock;

use super::{Incident, Observer, Shared, lock};

const TICK: Duration = Duration::from_millis(10);
/// How long workers get to notice an interrupt before they are left behind.
const GRACE: Duration = Duration::from_millis(700);
/// A cell is named once it has been worked on for this long without a finished deal.
const NO_HEADWAY_SECONDS: f64 = 4.0;

/// When a worker or a cell last showed a sign of life, by a clock that skips suspensions.
#[derive(Clone, Copy)]
struct LastActivity {
    beats: u64,
    since: Duration,
}

impl LastActivity {
    /// The seconds since `beats` last changed.
    fn silence(&mut self, beats: u64, now: Duration) -> f64 {
        if beats != self.beats {
            *self = Self { beats, since: now };
        }
        (now - self.since).as_secs_f64()
    }
}

/// Returns when the workers have left, or have had their time to after a halt.
pub(super) fn watch(
    shared: &Shared,
    interrupt: &AtomicBool,
    time_limit: Option<Duration>,
    observer: &mut dyn Observer,
) {
    let start = Instant::now();
    let activity = LastActivity { beats: 0, since: clock::now() };
    let mut worker_activity = vec![activity; shared.signals.len()];
    let mut cell_activity = vec![activity; shared.plan.cells.len()];
    let mut named = vec![false; shared.plan.cells.len()];
    let mut halted_at = None;
    loop {
        let mut schedule = lock(&shared.schedule);
        if schedule.workers_left > 0 {
            let woken = shared.departure.wait_timeout(schedule, TICK);
            schedule = woken.unwrap_or_else(PoisonError::into_inner).0;
        }

        let (now, awake) = (Instant::now(), clock::now());
        schedule.halted |=
            interrupt.load(Relaxed) || time_limit.is_some_and(|limit| now - start >= limit);
        if schedule.halted {
            halted_at.get_or_insert(now);
            shared.work.notify_all();
        }

        let mut incidents = std::mem::take(&mut schedule.incidents);
        for ((signals, activity), claim) in
            shared.signals.iter().zip(&mut worker_activity).zip(&schedule.claims)
        {
            let Some(cell) = *claim else { continue };
            let silence = activity.silence(signals.beats.load(Relaxed), awake);
            let seconds = if schedule.is_prepared(cell) { silence } else { 0.0 };
            if schedule.halted || schedule.should_abandon(cell, seconds) {
                signals.cancel.store(true, Relaxed);
            }
            // One long game is no alarm while other workers finish theirs.
            let stalled = seconds.min(cell_activity[cell].silence(schedule.played(cell), awake));
            if stalled + schedule.tried_seconds(cell) >= NO_HEADWAY_SECONDS && !named[cell] {
                named[cell] = true;
                incidents.push((cell, Incident::NoHeadway));
            }
        }

        let (done, total) = schedule.progress();
        let task = schedule.task.clone();
        let is_over = schedule.workers_left == 0 || halted_at.is_some_and(|at| now - at >= GRACE);
        drop(schedule);
        shared.looks.fetch_add(1, SeqCst);
        incidents.into_iter().for_each(|(cell, incident)| observer.incident(cell, incident));
        observer.progress(done, total, &task);

        if is_over {
            return;
        }
    }
}
