//! From a plan to records, on all cores.
//!
//! Workers take batches of games from a [`schedule`], while the calling thread watches over them:
//! it reports progress, passes on an interrupt, and sets slow cells aside. A cell for which the
//! machine lacks files, processes or memory waits for another round, with half the threads.

mod cost;
mod failure;
mod learner;
mod preparations;
mod progress;
mod queue;
mod recheck;
mod schedule;
mod watch;
mod worker;

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use arena_agents::process::shortage;
use arena_core::catalogue::{AnyGame, PreparedCell};
use arena_core::model::move_codes::MoveCodes;
use arena_core::model::{Error, Fault, Record, STACK_BYTES};
use arena_core::play::Cost;
pub use failure::{Failure, FailureKind};
pub use preparations::Preparations;
pub use progress::{CellProgress, SavedWindow, Status};
use rayon::{ThreadPool, ThreadPoolBuilder};
use schedule::Schedule;
use worker::Signals;

use crate::spec::Plan;

/// How long the threads of one round get to end, as they count against a limit on processes.
const BETWEEN_ROUNDS: Duration = Duration::from_millis(50);

/// Consecutive games of one cell, in whole deals.
#[derive(Debug, Default)]
pub struct Batch {
    pub start: u64,
    pub records: Vec<Record>,
    /// Each game's move codes, or nothing if the cell keeps none.
    pub moves: Vec<MoveCodes>,
    /// What each game took the agent and the opponent, or nothing if that is not measured.
    pub costs: Vec<[Cost; 2]>,
}

/// Where finished games go. An error ends the run.
pub trait Sink: Send + Sync {
    fn save(&self, key: u64, batch: &Batch) -> Result<(), String>;
    fn mark_unrepeatable(&self, key: u64) -> Result<(), String>;
}

/// Something that the user should hear of at once.
#[derive(Debug)]
pub enum Incident {
    /// An agent lost a game through a fault.
    Forfeit { run: u64, by_opponent: bool, fault: Fault },
    /// A game panicked, and has no record.
    Panic { run: u64, message: String },
    /// The cell cannot be played.
    Failure(Fault),
    /// A new process played this game differently.
    Unrepeatable { run: u64 },
    /// Something went wrong that cost no game.
    Warning(String),
    /// No game of the cell has finished for a while.
    NoHeadway,
}

/// Hears how a run is going, on the calling thread.
pub trait Observer {
    /// `task` describes a preparation that is under way, or is empty.
    fn progress(&mut self, done: u64, total: u64, task: &str);
    fn incident(&mut self, cell: usize, incident: Incident);
    /// The run goes on with fewer threads.
    fn shortage(&mut self, _lacking: &str, _threads: usize) {}
}

/// What to play, and with what.
pub struct Job<'a> {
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
pub struct Finish {
    pub cells: Vec<CellProgress>,
    /// For each cell, the seconds that its finished games took.
    pub seconds: Vec<f64>,
    /// Why the sink refused games, if it did.
    pub sink_error: Option<String>,
    /// What the machine has too little of for some games, even with one thread.
    pub lacking: Option<&'static str>,
}

struct Shared {
    plan: Arc<Plan>,
    game: Arc<dyn AnyGame>,
    sink: Option<Arc<dyn Sink>>,
    preparations: Arc<Preparations>,
    will_replay: bool,
    /// Whether the cells are getting their second chance, with the machine to themselves.
    is_last_round: bool,
    schedule: Mutex<Schedule>,
    /// Wakes idle workers when there is new work, or none left.
    work: Condvar,
    /// Wakes the watcher when a worker leaves.
    departure: Condvar,
    /// What each cell's games share, from its first game to its last.
    prepared_cells: Vec<Mutex<Option<Arc<PreparedCell>>>>,
    signals: Vec<Signals>,
    /// Counts the times that the watcher has looked for an interrupt and passed it on.
    looks: AtomicU64,
}

impl Shared {
    /// What the machine lacks, if that and not the agent is to blame for a fault.
    fn lacking(&self, fault: &Fault) -> Option<&'static str> {
        fault.lacking().or_else(|| shortage::suspected(fault).filter(|_| !self.is_last_round))
    }

    /// Whether a worker's game is being cancelled, once the watcher has had a fresh look. A
    /// scheduler's SIGTERM reaches an outside program too, whose death is then no fault of its own.
    fn is_ending(&self, signals: &Signals) -> bool {
        let enough = self.looks.load(SeqCst) + 2;
        while self.looks.load(SeqCst) < enough && !signals.cancel.load(SeqCst) {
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
pub fn thread_pool(threads: usize) -> Result<ThreadPool, Error> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    pool.build().map_err(|error| {
        let fix = "ask for fewer with -j, or raise the limits `ulimit -u` and `ulimit -v`";
        Error::Failed(format!("cannot start the threads: {error}; {fix}"))
    })
}

/// Plays what the cells lack.
pub fn run(mut job: Job, observer: &mut dyn Observer) -> Result<Finish, Error> {
    let mut is_retry = false;
    loop {
        let pool = start_pool(job.threads, observer)?;
        let threads = pool.current_num_threads();
        let is_last = is_retry && threads == 1;
        let mut finish = play_round(&mut job, pool, is_last, observer);

        let goes_on = !is_last && finish.sink_error.is_none() && !job.interrupt.load(SeqCst);
        let Some(lacking) = finish.lacking.filter(|_| goes_on) else {
            finish.lacking = finish.lacking.filter(|_| is_last);
            for (cell, progress) in job.plan.cells.iter().zip(&mut finish.cells) {
                progress.count_ahead(&job.plan, cell);
            }
            return Ok(finish);
        };

        job.cells = finish.cells;
        job.threads = (threads / 2).max(1);
        is_retry = true;
        observer.shortage(lacking, job.threads);
        shortage::raise_limits();
        std::thread::sleep(BETWEEN_ROUNDS);
    }
}

/// As many of the `wanted` threads as the machine allows.
fn start_pool(wanted: usize, observer: &mut dyn Observer) -> Result<ThreadPool, Error> {
    if let Ok(pool) = thread_pool(wanted) {
        return Ok(pool);
    }

    shortage::raise_limits();
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let wanted = if wanted == 0 { cores() } else { wanted };
    let mut threads = wanted;
    loop {
        std::thread::sleep(BETWEEN_ROUNDS);
        match thread_pool(threads) {
            Ok(pool) => {
                if threads < wanted {
                    observer.shortage("processes or memory", threads);
                }
                return Ok(pool);
            }
            Err(_) if threads > 1 => threads /= 2,
            Err(error) => return Err(error),
        }
    }
}

fn play_round(
    job: &mut Job,
    pool: ThreadPool,
    is_last_round: bool,
    observer: &mut dyn Observer,
) -> Finish {
    let threads = pool.current_num_threads();
    let cells = std::mem::take(&mut job.cells);
    let slots = job.preparations.slots_by_cell(&*job.game, &job.plan);
    let shared = Arc::new(Shared {
        schedule: Mutex::new(Schedule::new(job.plan.clone(), cells, slots, threads)),
        prepared_cells: job.plan.cells.iter().map(|_| Mutex::default()).collect(),
        signals: (0..threads).map(|_| Signals::default()).collect(),
        plan: job.plan.clone(),
        game: job.game.clone(),
        preparations: job.preparations.clone(),
        will_replay: job.will_replay,
        sink: job.sink.clone(),
        is_last_round,
        looks: AtomicU64::new(0),
        work: Condvar::new(),
        departure: Condvar::new(),
    });

    // The workers are not scoped, so that one that ignores an interrupt can be left behind.
    let for_workers = shared.clone();
    pool.spawn_broadcast(move |thread| worker::work(&for_workers, thread.index()));
    watch::watch(&shared, job.interrupt, job.time_limit, observer);
    lock(&shared.schedule).finish()
}
