//! Playing the games of one claim.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use arena_core::catalogue::AnyPlayers;
use arena_core::model::move_codes::MoveCodes;
use arena_core::model::{Fault, FaultKind, Forfeit, Record, Team};
use arena_core::play::{Cost, Halt};

use super::{Abort, Worker};
use crate::runner::recheck::{self, RecentGames};
use crate::runner::round::{Round, WorkerStatus};
use crate::runner::schedule::{Claim, ClaimResult};
use crate::runner::{Failure, FailureKind, ForfeitCause, Incident};
use crate::spec::Cell;
use crate::stats::{self, InvalidOutcome};

impl Worker<'_> {
    /// Plays a claim into the batch. The incident, if there is one, is what cut it short.
    pub(super) fn play(&mut self, claim: Claim) -> (ClaimResult, Option<Incident>) {
        let cell = &self.round.plan.cells[claim.cell];
        match claim.half_deal {
            Some(first_game) => self.batch = first_game,
            None => self.batch.restart(claim.games.start),
        }

        let mut result = ClaimResult { unplayed: claim.games, ..ClaimResult::default() };
        let mut start = Instant::now();
        let mut has_begun = false;
        let ended = catch_unwind(AssertUnwindSafe(|| {
            self.seat(claim.cell)?;
            start = Instant::now();
            has_begun = true;
            self.play_deals(cell, &mut result)
        }));
        result.seconds = start.elapsed().as_secs_f64();
        result.recent_games = self.recent_games.clone();
        // Players that were cut off in the middle of a game are not trusted with another.
        result.keeps_players = matches!(ended, Ok(Ok(())));

        let run = self.batch.end();
        let half_deal = self.batch.split_off(result.unplayed.start);
        let incident = match ended {
            Ok(Ok(())) => None,
            Ok(Err(Abort::Halt(halt))) => self.incident_of(halt, cell, &mut result),
            Ok(Err(Abort::Game(failure))) => Some(failure.into()),
            Err(panic) if has_begun => {
                result.unplayed.start += cell.games_per_deal();
                Some(Incident::Panic { run, message: panic_message(&*panic).to_owned() })
            }
            Err(panic) => {
                let message = format!("its set-up panicked: {}", panic_message(&*panic));
                Some(Failure::of_game(message).into())
            }
        };

        // Without a sink, the batch has neither its moves nor its costs.
        if incident.is_none() && self.round.sink.is_some() {
            result.half_deal = half_deal;
        }
        (result, incident)
    }

    /// A halt is no incident if the machine or an interrupt is to blame.
    fn incident_of(&self, halt: Halt, cell: &Cell, result: &mut ClaimResult) -> Option<Incident> {
        let Halt::Unusable { team, fault } = halt else { return None };
        result.shortage = self.round.shortage_behind(&fault);
        if result.shortage.is_some() {
            return None;
        }
        if cell.is_sequential() && self.round.is_being_cancelled(self.status) {
            return None;
        }

        let failure = Failure::of_team(team, FailureKind::Unusable, fault.to_string());
        Some(Incident::Failure { failure, full_message: fault.full_text().to_owned() })
    }

    /// Plays `result.unplayed` away. This loop runs tens of millions of times a second.
    fn play_deals(&mut self, cell: &Cell, result: &mut ClaimResult) -> Result<(), Abort> {
        let Self { round, status, seated: Some(seated), batch, recent_games, .. } = self else {
            return Ok(());
        };
        let players = &mut *seated.players;
        let scoring = &round.plan.scoring;
        let games_per_deal = cell.games_per_deal();
        let saves = round.sink.is_some();
        let saves_moves = saves && round.plan.conditions(cell).keep_moves;
        let saves_costs = saves && round.plan.cost;
        // A clock or another program may vary in ways that the streams do not show.
        let is_unseeded = !cell.is_repeatable() || cell.is_outside();
        let is_rechecked = recheck::applies_to(cell);

        let repetition = cell.repetition();
        if let Some(repetition) = &repetition
            && let Some(first_game) = batch.records.first()
        {
            let no_moves = MoveCodes::default();
            let moves = batch.moves.first().unwrap_or(&no_moves);
            result.tally.repeats.add(repetition, batch.start, first_game, moves);
        }

        while !result.unplayed.is_empty() {
            let deal_end = result.unplayed.start + games_per_deal;
            for run in batch.end()..deal_end {
                let mut record = players.play(run, &status.cancel)?;
                record.random |= is_unseeded;
                stats::check_outcome(&record.outcome, scoring)
                    .map_err(|cause| invalid_outcome(run, cause))?;

                if let Some(forfeit) = record.forfeit {
                    let fault = fault_of(forfeit, players, round, status)?;
                    batch.causes.push(ForfeitCause { run, team: forfeit.team, fault });
                    *recent_games = RecentGames::default();
                } else if is_rechecked {
                    recent_games.add(run, players.moves());
                }
                if let Some(repetition) = &repetition {
                    result.tally.repeats.add(repetition, run, &record, players.moves());
                }

                if saves_moves {
                    batch.moves.push(players.moves().clone());
                }
                if saves_costs {
                    batch.costs.push(costs_of(&record, players, cell));
                }
                batch.records.push(record);
            }

            result.tally.add(&batch.records[batch.records.len() - games_per_deal as usize..]);
            result.unplayed.start = deal_end;
            status.heartbeat();
            if !saves {
                batch.records.clear();
                batch.start = deal_end;
            }
        }

        Ok(())
    }
}

/// The fault behind a forfeit. It fails if the agent is not to blame, so that the game is dropped.
#[cold]
fn fault_of(
    forfeit: Forfeit,
    players: &mut dyn AnyPlayers,
    round: &Round,
    status: &WorkerStatus,
) -> Result<Fault, Halt> {
    if forfeit.kind == FaultKind::Crash && round.is_being_cancelled(status) {
        return Err(Halt::Cancelled);
    }

    let fault = players.take_fault().unwrap_or_else(|| Fault::new(forfeit.kind, ""));
    if round.shortage_behind(&fault).is_some() {
        return Err(Halt::Unusable { team: forfeit.team, fault });
    }
    Ok(fault)
}

#[cold]
fn invalid_outcome(run: u64, cause: InvalidOutcome) -> Abort {
    Abort::Game(Failure::of_game(format!("run {run} {cause}")))
}

/// The agent's cost and the opponent's in the game that `players` have just played.
fn costs_of(record: &Record, players: &dyn AnyPlayers, cell: &Cell) -> [Cost; 2] {
    let mut costs = players.costs();
    for (team, agent) in Team::BOTH.into_iter().zip(cell.agents()) {
        if let Some(counter) = agent.nodes_counter() {
            costs[team.index()].nodes = record.measures.get(team, counter).unsigned_abs();
        }
    }
    costs
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}
