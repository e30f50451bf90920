//! Giving a worker the players of a cell.

use std::sync::Arc;

use arena_agents::process::sources;
use arena_core::catalogue::{AnyPlayers, PreparedCell};
use arena_core::model::Listener;

use super::learner::Learners;
use super::{Abort, Seated, Worker};
use crate::runner::recheck::RecentGames;
use crate::runner::round::{Round, WorkerStatus};
use crate::runner::{Failure, lock};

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
        let players: Box<dyn AnyPlayers> = if cell.is_sequential() {
            Box::new(Learners::new(cell, prepared, conditions, Box::new(display)))
        } else {
            prepared.players(conditions)
        };
        self.seated = Some(Seated { cell: index, players });
        Ok(())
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
        Ok(shared.insert(prepared?).clone())
    }
}
