//! Giving a worker the players of a cell.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use arena_agents::process::sources;
use arena_core::catalogue::{AnyPlayers, PreparedCell};
use arena_core::model::Listener;
use arena_core::play::Halt;

use super::learner::Learners;
use super::{Abort, Seated, Worker};
use crate::host::{HostedPlayers, Pace, can_be_hosted};
use crate::runner::recheck::RecentGames;
use crate::runner::round::{Round, WorkerStatus};
use crate::runner::{Failure, lock};
use crate::spec::Cell;

/// A cell's players, by where its games are played.
pub(super) enum Players<'a> {
    Local(Box<dyn AnyPlayers + 'a>),
    Hosted(Box<HostedPlayers>),
}

impl Players<'_> {
    pub fn as_any(&mut self) -> &mut dyn AnyPlayers {
        match self {
            Self::Local(players) => &mut **players,
            Self::Hosted(players) => &mut **players,
        }
    }

    pub fn pace(&self) -> Pace {
        match self {
            Self::Local(_) => Pace::OneByOne,
            Self::Hosted(players) => players.pace(),
        }
    }
}

/// Shows beside the run's progress how far a cell's preparation or training has come.
#[derive(Clone, Copy)]
struct TaskDisplay<'a> {
    round: &'a Round,
    status: &'a WorkerStatus,
    cell: usize,
}

impl Listener for TaskDisplay<'_> {
    fn progress(&mut self, done: u64, total: u64, task: &str) {
        self.status.heartbeat();
        lock(&self.round.schedule).task = format!("cell {}: {task} {done}/{total}", self.cell);
    }

    fn progress_ended(&mut self) {
        self.status.heartbeat();
        lock(&self.round.schedule).task.clear();
    }
}

impl Worker<'_> {
    /// Makes the worker's players those of cell `index`.
    pub(super) fn seat(&mut self, index: usize) -> Result<(), Abort> {
        if self.seated.as_ref().is_some_and(|seated| seated.cell == index) {
            return Ok(());
        }
        self.seated = None;
        self.recent_games = RecentGames::default();

        let display = TaskDisplay { round: self.round, status: self.status, cell: index };
        let prepared = self.prepare(index, display)?;
        self.status.heartbeat();
        lock(&self.round.schedule).mark_prepared(index);

        let cell = &self.round.plan.cells[index];
        if let Some(sink) = self.round.sink.as_ref().filter(|_| cell.is_outside()) {
            sources::set_environment(sink.environment(cell.journal_key()));
        }
        let conditions = self.round.plan.conditions(cell);
        let players = if cell.is_sequential() {
            Players::Local(Box::new(Learners::new(cell, prepared, conditions, Box::new(display))))
        } else if let Some(hosted) = self.host(cell, &prepared)? {
            Players::Hosted(Box::new(hosted))
        } else {
            Players::Local(prepared.players(conditions))
        };
        self.seated = Some(Seated { cell: index, players });
        Ok(())
    }

    /// The cell's players in a host. Agents that one cannot load are tried over the protocol, which
    /// tells whose fault that is.
    fn host(&self, cell: &Cell, prepared: &PreparedCell) -> Result<Option<HostedPlayers>, Halt> {
        if !can_be_hosted(&self.round.plan, cell) {
            return Ok(None);
        }

        let Round { plan, game, .. } = self.round;
        let cancel = &self.status.cancel;
        match HostedPlayers::new(plan, cell, game.info(), prepared, &self.idle_host, cancel) {
            Ok(hosted) => Ok(hosted),
            Err(_) if cancel.load(Relaxed) => Err(Halt::Cancelled),
            Err(_) => Ok(None),
        }
    }

    /// The first worker to come prepares the cell, while the others wait.
    fn prepare(&self, index: usize, mut display: TaskDisplay) -> Result<Arc<PreparedCell>, Abort> {
        let Round { plan, game, preparations, prepared_cells, .. } = self.round;
        let mut shared = lock(&prepared_cells[index]);
        if let Some(prepared) = &*shared {
            return Ok(prepared.clone());
        }

        let rules = game.rules(&plan.cells[index].setup).map_err(|problem| {
            Abort::Game(Failure::of_game(format!("its set-up is refused: {}", problem.message)))
        })?;
        let cancel = &self.status.cancel;
        let prepared =
            preparations.prepare_under(rules, &**game, plan, index, cancel, &mut display);
        display.progress_ended();
        let measures = plan.final_measures(&plan.cells[index]);
        Ok(shared.insert(Arc::new(PreparedCell { measures, ..prepared? })).clone())
    }
}
