//! What the workers and the supervisor of one round share.

use std::collections::HashMap;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Condvar, Mutex, OnceLock};
use std::time::Duration;

use arena_core::catalogue::{AnyGame, PreparedCell};
use arena_core::model::Fault;

use super::schedule::Schedule;
use super::{Preparations, RunRequest, Sink, lock};
use crate::spec::{Cell, ColumnNames, Plan};

/// One attempt at a plan's games, with one number of threads.
pub(super) struct Round {
    pub plan: Arc<Plan>,
    pub game: Arc<dyn AnyGame>,
    pub sink: Option<Arc<dyn Sink>>,
    pub preparations: Arc<Preparations>,
    pub will_replay: bool,
    /// Whether the cells are getting their last chance, with the machine to themselves.
    is_last: bool,
    pub schedule: Mutex<Schedule>,
    /// Wakes idle workers when there is new work, or none left.
    pub work_changed: Condvar,
    /// Wakes the supervisor.
    pub worker_left: Condvar,
    /// What each cell's games share, from its first game to its last.
    pub prepared_cells: Vec<Mutex<Option<Arc<PreparedCell>>>>,
    pub workers: Vec<WorkerStatus>,
    /// How often the supervisor has checked for an interrupt and passed it on.
    pub ticks: AtomicU64,
    /// Those of the plan.
    columns: OnceLock<ColumnNames>,
    /// By its key, those of each cell whose agents have reported measures.
    cell_columns: Mutex<HashMap<u64, ColumnNames>>,
}

/// What a worker and the supervisor tell each other without a lock. Each has its own cache lines.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct WorkerStatus {
    pub cancel: AtomicBool,
    /// Changes with every claim and every finished deal.
    pub heartbeats: AtomicU64,
}

impl WorkerStatus {
    #[inline]
    pub fn heartbeat(&self) {
        self.heartbeats.store(self.heartbeats.load(Relaxed) + 1, Relaxed);
    }
}

impl Round {
    /// It takes the request's cells.
    pub fn new(request: &mut RunRequest, threads: usize, is_last: bool) -> Self {
        let plan = &request.plan;
        let cells = std::mem::take(&mut request.cells);
        let slots = request.preparations.slots_by_cell(&*request.game, plan);
        Self {
            plan: plan.clone(),
            game: request.game.clone(),
            sink: request.sink.clone(),
            preparations: request.preparations.clone(),
            will_replay: request.will_replay,
            is_last,
            schedule: Mutex::new(Schedule::new(plan.clone(), cells, slots, threads)),
            work_changed: Condvar::new(),
            worker_left: Condvar::new(),
            prepared_cells: plan.cells.iter().map(|_| Mutex::default()).collect(),
            workers: (0..threads).map(|_| WorkerStatus::default()).collect(),
            ticks: AtomicU64::new(0),
            columns: OnceLock::new(),
            cell_columns: Mutex::default(),
        }
    }

    /// Fails if a measure that is reported in a cell cannot have columns of its own.
    pub fn admit_measure(&self, cell: &Cell, name: &str) -> Result<(), String> {
        let of_plan = || self.columns.get_or_init(|| ColumnNames::of(&self.plan)).clone();
        lock(&self.cell_columns)
            .entry(cell.journal_key())
            .or_insert_with(of_plan)
            .add_reported(name)
    }

    /// What the machine is short of, if that and not the agent is to blame for a fault.
    pub fn shortage_behind(&self, fault: &Fault) -> Option<&'static str> {
        let suspected = fault.suspected_shortage().filter(|_| !self.is_last);
        fault.lacking().or(suspected)
    }

    /// Whether a worker's game is being cancelled, once the supervisor has checked again. A
    /// scheduler's SIGTERM reaches an outside program too, whose death is then no fault of its own.
    pub fn is_being_cancelled(&self, worker: &WorkerStatus) -> bool {
        let after_a_whole_tick = self.ticks.load(SeqCst) + 2;
        while self.ticks.load(SeqCst) < after_a_whole_tick && !worker.cancel.load(SeqCst) {
            std::thread::sleep(Duration::from_millis(1));
        }
        worker.cancel.load(SeqCst)
    }
}
