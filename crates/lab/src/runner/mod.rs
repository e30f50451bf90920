//! From a plan to records, on all cores.
//!
//! Workers take batches of games from a schedule, while the calling thread supervises them: it
//! reports progress, passes on an interrupt, and sets slow cells aside. A cell for which the
//! machine lacks files, processes or memory waits for another round, with half the threads.

mod batch;
mod failure;
mod incident;
mod preparations;
mod progress;
mod recheck;
mod round;
mod schedule;
mod supervisor;
mod threads;
mod worker;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use arena_core::catalogue::AnyGame;
use arena_core::model::Error;
pub use batch::{Batch, ForfeitCause, Sink};
pub use failure::{Failure, FailureKind};
pub use incident::{Incident, IncidentListener};
pub use preparations::Preparations;
pub(crate) use progress::SavedStop;
pub use progress::{CellProgress, SavedWindow, Status};
use rayon::ThreadPool;
use round::Round;
pub use threads::thread_pool;

use crate::spec::Plan;

/// What to play, and with what.
pub struct RunRequest<'a> {
    /// The cells and their agents.
    pub plan: Arc<Plan>,
    /// The plan's game.
    pub game: Arc<dyn AnyGame>,
    /// What each cell has so far.
    pub cells: Vec<CellProgress>,
    /// The agents that have been prepared so far.
    pub preparations: Arc<Preparations>,
    /// Whether games may be played again for a report, which then needs their agents.
    pub will_replay: bool,
    /// Where finished games go, if anywhere.
    pub sink: Option<Arc<dyn Sink>>,
    /// 0 means one for each core.
    pub threads: usize,
    /// Ends the run within a second once it is set.
    pub interrupt: &'a AtomicBool,
    /// Stops as an interrupt does, after this long.
    pub time_limit: Option<Duration>,
}

/// What came of a [`RunRequest`].
pub struct RunReport {
    /// What each cell has now.
    pub cells: Vec<CellProgress>,
    /// For each cell, the seconds that its finished games took.
    pub seconds: Vec<f64>,
    /// Why the sink refused games, if it did.
    pub sink_error: Option<Error>,
    /// What the machine has too little of for some games, even with one thread.
    pub shortage: Option<&'static str>,
}

/// Plays what the cells lack.
pub fn run(
    mut request: RunRequest,
    listener: &mut dyn IncidentListener,
) -> Result<RunReport, Error> {
    let mut is_retry = false;
    loop {
        let pool = threads::largest_pool(request.threads, listener)?;
        let threads = pool.current_num_threads();
        let is_last_round = is_retry && threads == 1;
        let mut report = play_round(&mut request, &pool, is_last_round, listener);
        drop(pool);

        let may_retry =
            !is_last_round && report.sink_error.is_none() && !request.interrupt.load(SeqCst);
        if may_retry && let Some(resource) = report.shortage {
            request.cells = report.cells;
            request.threads = (threads / 2).max(1);
            is_retry = true;
            threads::warn_of_shortage(resource, request.threads, listener);
            threads::make_room();
            continue;
        }

        // A shortage is only certain once one thread has had it.
        if !is_last_round {
            report.shortage = None;
        }
        for (cell, progress) in request.plan.cells.iter().zip(&mut report.cells) {
            progress.count_later_windows(&request.plan, cell);
        }
        return Ok(report);
    }
}

fn play_round(
    request: &mut RunRequest,
    pool: &ThreadPool,
    is_last_round: bool,
    listener: &mut dyn IncidentListener,
) -> RunReport {
    let round = Arc::new(Round::new(request, pool.current_num_threads(), is_last_round));

    // The workers are not scoped, so that one that ignores an interrupt can be left behind.
    let for_workers = round.clone();
    pool.spawn_broadcast(move |thread| worker::work(&for_workers, thread.index()));
    supervisor::supervise(&round, request.interrupt, request.time_limit, listener);
    lock(&round.schedule).take_report()
}

/// A panic in a game leaves nothing half-changed behind these locks.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
