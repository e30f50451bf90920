//! From a plan to records, on all cores.
//!
//! Workers take batches of games from a [`schedule`], while the calling thread watches over them:
//! it reports progress, passes on an interrupt, and sets slow cells aside.

mod preparations;
mod progress;
mod schedule;
mod watch;
mod worker;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::catalogue::{AnyGame, PreparedCell};
use crate::model::{Error, Record};
use crate::spec::Plan;
pub(crate) use preparations::Preparations;
pub(crate) use progress::{CellProgress, Status};
use schedule::Schedule;
use worker::Signals;

/// Searches recurse, and a default stack differs between platforms.
const STACK_BYTES: usize = 64 << 20;

/// Consecutive games of one cell, in whole deals.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub start: u64,
    pub records: Vec<Record>,
    /// Each game's move codes, or nothing if the cell keeps none.
    pub moves: Vec<Vec<u64>>,
}

/// Where finished games go. An error ends the run.
pub(crate) trait Sink: Send + Sync {
    fn save(&self, key: u64, batch: &Batch) -> Result<(), String>;
}

/// Something that the user should hear of at once.
#[derive(Debug)]
pub(crate) enum Incident {
    /// An agent lost a game through a fault.
    Forfeit { run: u64, by_opponent: bool, message: String },
    /// A game panicked, and has no record.
    Panic { run: u64, message: String },
    /// The cell cannot be played.
    Failure(String),
    /// No game of the cell has finished for a while.
    NoHeadway,
}

/// Hears how a run is going, on the calling thread.
pub(crate) trait Observer {
    /// `task` describes a preparation that is under way, or is empty.
    fn progress(&mut self, done: u64, total: u64, task: &str);
    fn incident(&mut self, cell: usize, incident: Incident);
}

/// What to play, and with what.
pub(crate) struct Job<'a> {
    pub plan: Arc<Plan>,
    pub game: Arc<dyn AnyGame>,
    pub cells: Vec<CellProgress>,
    pub preparations: Arc<Preparations>,
    /// Whether games may be played again for a report, which then needs their agents.
    pub will_replay: bool,
    pub sink: Option<Arc<dyn Sink>>,
    /// 0 means one for each core.
    pub threads: usize,
    pub interrupt: &'a AtomicBool,
    /// Stops as an interrupt does, after this long.
    pub time_limit: Option<Duration>,
}

/// What came of a job.
pub(crate) struct Finish {
    pub cells: Vec<CellProgress>,
    /// For each cell, the seconds that its finished games took.
    pub seconds: Vec<f64>,
    /// Why the sink refused games, if it did.
    pub sink_error: Option<String>,
}

struct Shared {
    plan: Arc<Plan>,
    game: Arc<dyn AnyGame>,
    sink: Option<Arc<dyn Sink>>,
    preparations: Arc<Preparations>,
    will_replay: bool,
    schedule: Mutex<Schedule>,
    /// Wakes idle workers when there is new work, or none left.
    work: Condvar,
    /// Wakes the watcher when a worker leaves.
    departure: Condvar,
    /// What each cell's games share, from its first game to its last.
    prepared_cells: Vec<Mutex<Option<Arc<dyn PreparedCell>>>>,
    signals: Vec<Signals>,
    /// Counts the times that the watcher has looked for an interrupt and passed it on.
    rounds: AtomicU64,
}

impl Shared {
    /// Whether a worker's game is being cancelled, once the watcher has had a fresh look. A
    /// scheduler's SIGTERM reaches an outside program too, whose death is then no fault of its own.
    fn is_ending(&self, signals: &Signals) -> bool {
        let enough = self.rounds.load(SeqCst) + 2;
        while self.rounds.load(SeqCst) < enough && !signals.cancel.load(SeqCst) {
            std::thread::sleep(Duration::from_millis(1));
        }
        signals.cancel.load(SeqCst)
    }
}

/// A panic in a game leaves nothing half-changed behind these locks.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Threads on which agents can play. 0 means one for each core.
pub(crate) fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    pool.build().map_err(|error| {
        Error::Failed(format!("cannot start the threads: {error}; ask for fewer with -j"))
    })
}

/// Plays what the cells lack.
pub(crate) fn run(job: Job, observer: &mut dyn Observer) -> Result<Finish, Error> {
    let pool = thread_pool(job.threads)?;
    let threads = pool.current_num_threads();
    let slots = job.preparations.slots_by_cell(&*job.game, &job.plan);
    let shared = Arc::new(Shared {
        schedule: Mutex::new(Schedule::new(job.plan.clone(), job.cells, slots, threads)),
        prepared_cells: job.plan.cells.iter().map(|_| Mutex::default()).collect(),
        signals: (0..threads).map(|_| Signals::default()).collect(),
        plan: job.plan,
        game: job.game,
        preparations: job.preparations,
        will_replay: job.will_replay,
        sink: job.sink,
        rounds: AtomicU64::new(0),
        work: Condvar::new(),
        departure: Condvar::new(),
    });

    // The workers are not scoped, so that one that ignores an interrupt can be left behind.
    let for_workers = shared.clone();
    pool.spawn_broadcast(move |thread| worker::work(&for_workers, thread.index()));
    watch::watch(&shared, job.interrupt, job.time_limit, observer);
    Ok(lock(&shared.schedule).finish())
}
