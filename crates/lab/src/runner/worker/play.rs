//! Playing the games of one claim.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use arena_core::model::move_codes::MoveCodes;
use arena_core::model::{FaultKind, Record, rules_failure};
use arena_core::play::Halt;

use super::recorder::Recorder;
use super::seat::Players;
use super::{Abort, Worker};
use crate::host::Pace;
use crate::runner::recheck;
use crate::runner::schedule::{Claim, ClaimResult};
use crate::runner::{Batch, Failure, FailureKind, Incident};
use crate::spec::Cell;

impl Worker<'_> {
    /// Plays a claim into the batch. The incident, if there is one, is what cut it short.
    pub(super) fn play(&mut self, claim: Claim) -> (ClaimResult, Option<Incident>) {
        let cell = &self.round.plan.cells[claim.cell];
        self.batch.restart(claim.games.start);
        let mut half_deal = claim.half_deal;

        let mut result = ClaimResult { unplayed: claim.games, ..ClaimResult::default() };
        let mut start = Instant::now();
        let mut has_begun = false;
        let ended = catch_unwind(AssertUnwindSafe(|| {
            self.seat(claim.cell)?;
            start = Instant::now();
            has_begun = true;
            if claim.pace.is_some() {
                return self.play_deals(cell, &mut half_deal, &mut result);
            }
            // The size of a claim depends on the pace, so this one goes back.
            result.pace = self.seated.as_ref().map(|seated| seated.players.pace());
            Ok(())
        }));
        result.seconds = start.elapsed().as_secs_f64();
        result.recent_games = self.recent_games.clone();
        // Players that were cut off in the middle of a game are not trusted with another.
        result.keeps_players = matches!(ended, Ok(Ok(())));

        let run = self.batch.end();
        let unfinished = (result.unplayed.start..run).rev();
        half_deal.extend(unfinished.filter_map(|run| self.batch.split_off(run)));
        let incident = match ended.map_err(rules_failure::cause) {
            Ok(Ok(())) => None,
            Ok(Err(Abort::Halt(halt))) => self.incident_of(halt, cell, run, &mut result),
            Ok(Err(Abort::Game(failure))) => Some(failure.into()),
            Err(Ok(error)) => Some(Failure::of_game(error.to_string()).into()),
            Err(Err(panic)) if has_begun => {
                result.unplayed.start += cell.games_per_deal();
                Some(Incident::Panic { run, message: panic_message(&*panic).to_owned() })
            }
            Err(Err(panic)) => {
                let message = format!("its set-up panicked: {}", panic_message(&*panic));
                Some(Failure::of_game(message).into())
            }
        };

        // Without a sink, the batch has neither its moves nor its costs.
        if (incident.is_none() || result.is_postponed) && self.round.sink.is_some() {
            result.half_deal = half_deal;
        }
        (result, incident)
    }

    /// A halt is no incident if the machine or an interrupt is to blame.
    fn incident_of(
        &self,
        halt: Halt,
        cell: &Cell,
        run: u64,
        result: &mut ClaimResult,
    ) -> Option<Incident> {
        let Halt::Unusable { team, fault } = halt else { return None };
        if fault.kind() == FaultKind::Unavailable {
            result.is_postponed = true;
            result.keeps_players = !cell.is_sequential();
            return Some(Incident::Postponed { run, team, message: fault.to_string() });
        }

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

    /// Plays `result.unplayed` away, but for the games in `half_deal`. This loop runs tens of
    /// millions of times a second.
    fn play_deals(
        &mut self,
        cell: &Cell,
        half_deal: &mut Vec<Batch>,
        result: &mut ClaimResult,
    ) -> Result<(), Abort> {
        let Self { round, status, seated: Some(seated), batch, recent_games, .. } = self else {
            return Ok(());
        };
        let pace = seated.players.pace();
        if let Players::Hosted(hosted) = &mut seated.players {
            // A request is for consecutive games, so it cannot leave one out.
            hosted.expect(if half_deal.is_empty() { result.unplayed.clone() } else { 0..0 });
        }
        let players = seated.players.as_any();
        let recorder = Recorder::new(round, status, cell);
        let games_per_deal = cell.games_per_deal();
        let saves = round.sink.is_some();
        let is_rechecked = recheck::applies_to(cell, pace);
        let repetition = cell.repetition();
        let is_batched = matches!(pace, Pace::Batched(_));
        let no_moves = MoveCodes::default();

        while !result.unplayed.is_empty() {
            let deal_end = result.unplayed.start + games_per_deal;
            for run in result.unplayed.start..deal_end {
                if let Some(place) = half_deal.iter().position(|game| game.start == run) {
                    let game = half_deal.swap_remove(place);
                    if let Some(repetition) = &repetition {
                        let moves = game.moves.first().unwrap_or(&no_moves);
                        result.tally.repeats.add(repetition, run, &game.records[0], moves);
                    }
                    batch.append(game);
                    continue;
                }

                recorder.play(players, batch)?;
                let record = &batch.records[batch.records.len() - 1];
                if is_rechecked && recheck::is_cheap(run, pace) {
                    recent_games.add(cell, run, record, players.moves());
                }
                if let Some(repetition) = &repetition {
                    result.tally.repeats.add(repetition, run, record, players.moves());
                }
            }

            let deal = &batch.records[batch.records.len() - games_per_deal as usize..];
            result.tally.add(deal);
            result.unplayed.start = deal_end;
            status.heartbeat();
            // A block is a long time to wait before an agent that always hangs is given up on.
            let ends_claim = is_batched && deal.iter().any(has_timed_out);
            if !saves {
                batch.records.clear();
                batch.moves.clear();
                batch.start = deal_end;
            }
            if ends_claim {
                break;
            }
        }

        Ok(())
    }
}

fn has_timed_out(record: &Record) -> bool {
    record.forfeit.is_some_and(|forfeit| forfeit.kind == FaultKind::Timeout)
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}
