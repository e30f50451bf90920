//! The calling thread's part of a run: progress, interrupts, and games that do not end.

use std::sync::PoisonError;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::{Duration, Instant};

use arena_agents::process::clock;

use super::round::Round;
use super::schedule::Schedule;
use super::{Incident, IncidentListener, lock};

const TICK: Duration = Duration::from_millis(10);
/// The time left is worked out so rarely, as that takes a look at every cell.
const TICKS_PER_ESTIMATE: u64 = 20;
/// How long workers get to notice an interrupt before they are left behind.
const GRACE_PERIOD: Duration = Duration::from_millis(700);
/// A cell is reported once it has been worked on for this long without a finished deal.
const STALL_SECONDS: f64 = 4.0;

/// Returns when the workers have left, or have had their time to after a halt.
pub(super) fn supervise(
    round: &Round,
    interrupt: &AtomicBool,
    time_limit: Option<Duration>,
    listener: &mut dyn IncidentListener,
) {
    let start = Instant::now();
    let mut monitor = Monitor::new(round);
    let mut halted_at = None;
    loop {
        let mut schedule = lock(&round.schedule);
        if schedule.active_workers > 0 {
            let woken = round.worker_left.wait_timeout(schedule, TICK);
            schedule = woken.unwrap_or_else(PoisonError::into_inner).0;
        }

        let now = Instant::now();
        let is_out_of_time = time_limit.is_some_and(|limit| now - start >= limit);
        schedule.is_halted |= interrupt.load(Relaxed) || is_out_of_time;
        if schedule.is_halted {
            halted_at.get_or_insert(now);
            round.work_changed.notify_all();
        }
        monitor.check_workers(round, &mut schedule);

        let incidents = std::mem::take(&mut schedule.incidents);
        let counted = schedule.counted_games();
        let expected = schedule.expected_games();
        let task = schedule.task.clone();
        let is_over =
            schedule.active_workers == 0 || halted_at.is_some_and(|at| now - at >= GRACE_PERIOD);
        let wants_estimate = round.ticks.load(SeqCst).is_multiple_of(TICKS_PER_ESTIMATE);
        let time_left = wants_estimate.then(|| schedule.time_left());
        drop(schedule);
        round.ticks.fetch_add(1, SeqCst);

        for (cell, incident) in incidents {
            listener.incident(cell, incident);
        }
        listener.progress(counted, expected, &task);
        if let Some(time) = time_left {
            listener.time_left(time);
        }
        if is_over {
            return;
        }
    }
}

/// Notices workers and cells that make no progress.
struct Monitor {
    workers: Vec<IdleTimer>,
    cells: Vec<IdleTimer>,
    /// By cell, whether it has been reported as stalled.
    is_reported: Vec<bool>,
}

impl Monitor {
    fn new(round: &Round) -> Self {
        let timer = IdleTimer { count: 0, changed_at: clock::now() };
        let cells = round.plan.cells.len();
        Self {
            workers: vec![timer; round.workers.len()],
            cells: vec![timer; cells],
            is_reported: vec![false; cells],
        }
    }

    /// Cancels the games that should not go on, and reports the cells that have stalled.
    fn check_workers(&mut self, round: &Round, schedule: &mut Schedule) {
        let now = clock::now();
        for (worker, status) in round.workers.iter().enumerate() {
            let Some(cell) = schedule.cell_of(worker) else { continue };
            let idle = self.workers[worker].idle_seconds(status.heartbeats.load(Relaxed), now);
            let in_game = if schedule.is_prepared(cell) { idle } else { 0.0 };
            if schedule.is_halted || schedule.should_abandon(cell, in_game) {
                status.cancel.store(true, Relaxed);
            }

            // One long game is no alarm while other workers finish theirs.
            let stalled = in_game.min(self.cells[cell].idle_seconds(schedule.played(cell), now));
            schedule.time_game(cell, stalled);
            if stalled + schedule.abandoned_seconds(cell) >= STALL_SECONDS
                && !self.is_reported[cell]
            {
                self.is_reported[cell] = true;
                schedule.incidents.push((cell, Incident::Stalled));
            }
        }
    }
}

/// Times how long a count has stood still, by a clock that skips suspensions.
#[derive(Clone, Copy)]
struct IdleTimer {
    count: u64,
    changed_at: Duration,
}

impl IdleTimer {
    fn idle_seconds(&mut self, count: u64, now: Duration) -> f64 {
        if count != self.count {
            *self = Self { count, changed_at: now };
        }
        (now - self.changed_at).as_secs_f64()
    }
}
