//! Checking a finished game, and adding it to a batch.

use arena_core::catalogue::AnyPlayers;
use arena_core::model::{Fault, FaultKind, Forfeit, MeasureError, Record, Report, Team};
use arena_core::play::{Cost, Halt};

use super::Abort;
use crate::runner::round::{Round, WorkerStatus};
use crate::runner::{Batch, Failure, FailureKind, ForfeitCause};
use crate::spec::Cell;
use crate::stats::{self, InvalidOutcome};

/// What is the same for all the games that one worker records of a cell.
pub(super) struct Recorder<'a> {
    round: &'a Round,
    status: &'a WorkerStatus,
    cell: &'a Cell,
    saves_moves: bool,
    saves_costs: bool,
    is_unseeded: bool,
}

impl<'a> Recorder<'a> {
    pub fn new(round: &'a Round, status: &'a WorkerStatus, cell: &'a Cell) -> Self {
        let saves = round.sink.is_some();
        Self {
            round,
            status,
            cell,
            // A game that waits for the other of its pair needs its moves, to be told from others.
            saves_moves: round.plan.conditions(cell).keep_moves && (saves || cell.is_outside()),
            saves_costs: saves && round.plan.cost,
            // A clock or another program may vary in ways that the streams do not show.
            is_unseeded: !cell.is_repeatable() || cell.is_outside(),
        }
    }

    /// Plays the game that comes next in `batch`.
    #[inline(always)]
    pub fn play(&self, players: &mut dyn AnyPlayers, batch: &mut Batch) -> Result<(), Abort> {
        let run = batch.end();
        let mut record = players.play(run, &self.status.cancel)?;
        record.random |= self.is_unseeded;
        stats::check_outcome(&record.outcome, &self.round.plan.scoring)
            .map_err(|cause| invalid_outcome(run, cause))?;
        if let Some(reports) = record.measures.reports() {
            self.check_measures(run, reports, record.measures.error())?;
        }

        if let Some(forfeit) = record.forfeit {
            let fault = self.fault_of(forfeit, players)?;
            batch.causes.push(ForfeitCause { run, team: forfeit.team, fault });
        }
        if self.saves_moves {
            batch.moves.push(players.moves().clone());
        }
        if self.saves_costs {
            batch.costs.push(self.costs_of(&record, players));
        }
        batch.records.push(record);
        Ok(())
    }

    /// Fails the cell if a measure has no number, or no columns of its own.
    #[cold]
    fn check_measures(
        &self,
        run: u64,
        reports: &[Report; 2],
        error: Option<&MeasureError>,
    ) -> Result<(), Abort> {
        let abort = |team, cause: &str| {
            let message = format!("in run {run}, {cause}");
            Abort::Game(match team {
                Some(team) => Failure::of_team(team, FailureKind::Unusable, message),
                None => Failure::of_game(message),
            })
        };
        if let Some(MeasureError { team, message }) = error {
            return Err(abort(*team, message));
        }

        for (team, report) in Team::BOTH.into_iter().zip(reports) {
            for name in report.amounts.keys() {
                self.round.admit_measure(self.cell, name).map_err(|it| abort(Some(team), &it))?;
            }
        }
        Ok(())
    }

    /// The fault behind a forfeit. It fails if the agent is not to blame, so that the game is
    /// dropped.
    #[cold]
    fn fault_of(&self, forfeit: Forfeit, players: &mut dyn AnyPlayers) -> Result<Fault, Halt> {
        if forfeit.kind == FaultKind::Crash && self.round.is_being_cancelled(self.status) {
            return Err(Halt::Cancelled);
        }

        let fault = players.take_fault().unwrap_or_else(|| Fault::new(forfeit.kind, ""));
        if self.round.shortage_behind(&fault).is_some() {
            return Err(Halt::Unusable { team: forfeit.team, fault });
        }
        Ok(fault)
    }

    /// The agent's cost and the opponent's in the game that `players` have just played.
    fn costs_of(&self, record: &Record, players: &dyn AnyPlayers) -> [Cost; 2] {
        let mut costs = players.costs();
        for (team, agent) in Team::BOTH.into_iter().zip(self.cell.agents()) {
            if let Some(counter) = agent.nodes_counter() {
                costs[team.index()].nodes = record.measures.get(team, counter).unsigned_abs();
            }
        }
        costs
    }
}

#[cold]
fn invalid_outcome(run: u64, cause: InvalidOutcome) -> Abort {
    Abort::Game(Failure::of_game(format!("run {run} {cause}")))
}
