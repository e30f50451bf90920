//! One thread's loop: claim games, play them, save them.

mod concurrent;
mod learner;
mod play;
mod recorder;
mod seat;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::PoisonError;
use std::sync::atomic::Ordering::Relaxed;

use arena_agents::process;
use arena_core::model::Error;
use arena_core::play::Halt;
use seat::Players;

use super::recheck::RecentGames;
use super::round::{Round, WorkerStatus};
use super::schedule::{Claim, ClaimResult};
use super::{Batch, Failure, Incident, lock};
use crate::host::{IdleHost, Pace};

struct Worker<'a> {
    round: &'a Round,
    index: usize,
    status: &'a WorkerStatus,
    seated: Option<Seated<'a>>,
    idle_host: IdleHost,
    /// The finished games of the claim in hand.
    batch: Batch,
    /// Those of the players in use.
    recent_games: RecentGames,
}

/// The players that a worker has, and their cell.
struct Seated<'a> {
    cell: usize,
    players: Players<'a>,
}

/// Why a claim was not played to its end, short of a panic.
enum Abort {
    /// A cancellation, or an agent that cannot play.
    Halt(Halt),
    /// The game is at fault, or its record cannot be counted.
    Game(Failure),
}

impl From<Halt> for Abort {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

/// Plays as worker number `index` until the round has no more games.
pub(super) fn work(round: &Round, index: usize) {
    let mut worker = Worker {
        round,
        index,
        status: &round.workers[index],
        seated: None,
        idle_host: IdleHost::default(),
        batch: Batch::default(),
        recent_games: RecentGames::default(),
    };
    while let Some(claim) = worker.next_claim() {
        match claim.pace {
            Some(Pace::Concurrent(games)) => worker.serve_concurrently(claim, games),
            _ => worker.serve(claim),
        }
    }

    // Outside programs end with their players, and must be gone before the run is.
    drop(worker);
    lock(&round.schedule).active_workers -= 1;
    round.worker_left.notify_all();
}

impl Worker<'_> {
    fn next_claim(&self) -> Option<Claim> {
        let current = self.seated.as_ref().map(|seated| seated.cell);
        let mut schedule = lock(&self.round.schedule);
        while !schedule.is_halted {
            if let Some(claim) = schedule.claim(self.index, current) {
                self.status.cancel.store(false, Relaxed);
                self.status.heartbeat();
                return Some(claim);
            }
            if !schedule.is_busy() {
                break;
            }
            let woken = self.round.work_changed.wait(schedule);
            schedule = woken.unwrap_or_else(PoisonError::into_inner);
        }

        None
    }

    /// Plays a claim, saves its games, and hands it back.
    fn serve(&mut self, claim: Claim) {
        let cell = claim.cell;
        let saved_runs: Vec<_> = claim.half_deal.iter().map(|game| game.start).collect();
        let ((result, incident), warnings) = process::collect_warnings(|| self.play(claim));

        if !self.batch.causes.is_empty() {
            let admitted = lock(&self.round.schedule).admit_forfeits(cell, self.batch.causes.len());
            self.batch.causes.truncate(admitted);
        }
        let half_deal = result.half_deal.iter().filter(|game| !saved_runs.contains(&game.start));
        let saved = self.save(cell, half_deal);

        let mut incidents: Vec<_> = self.batch.causes.drain(..).map(Incident::Forfeit).collect();
        incidents.extend(incident);
        incidents.extend(warnings.into_iter().map(Incident::Warning));
        self.hand_back(cell, result, incidents, saved);
    }

    /// Settles a claim whose games have been `saved`, and lets go of what is then no longer needed.
    fn hand_back(
        &mut self,
        cell: usize,
        result: ClaimResult,
        incidents: Vec<Incident>,
        saved: Result<(), Error>,
    ) {
        let round = self.round;
        let keeps_players = result.keeps_players;

        let mut schedule = lock(&round.schedule);
        let is_over = schedule.settle(self.index, cell, result, incidents);
        if let Err(error) = saved {
            schedule.halt_for(error);
        }
        let to_recheck = if is_over { schedule.claim_recheck(self.index, cell) } else { None };
        drop(schedule);

        // Ending a program can take longer than an interrupt waits, so the games come first.
        if !keeps_players {
            self.seated = None;
        }
        if let Some(games) = to_recheck {
            self.recheck(cell, &games);
        }

        round.work_changed.notify_all();
        if is_over {
            lock(&round.prepared_cells[cell]).take();
            round.preparations.release(cell, round.will_replay);
        }
    }

    fn save<'b>(
        &self,
        cell: usize,
        half_deal: impl IntoIterator<Item = &'b Batch>,
    ) -> Result<(), Error> {
        let Some(sink) = &self.round.sink else { return Ok(()) };
        let key = self.round.plan.cells[cell].journal_key();
        if !self.batch.records.is_empty() {
            sink.save(key, &self.batch)?;
        }
        for game in half_deal {
            sink.save_half_deal(key, game)?;
        }
        Ok(())
    }

    /// Has new players play some games again, and marks the cell if one goes differently.
    fn recheck(&mut self, cell: usize, games: &RecentGames) {
        let difference = self.first_difference(cell, games);
        let marked = match (&self.round.sink, difference) {
            (Some(sink), Some(_)) => {
                sink.mark_unrepeatable(self.round.plan.cells[cell].journal_key())
            }
            _ => Ok(()),
        };

        let mut schedule = lock(&self.round.schedule);
        schedule.settle_recheck(self.index, cell, difference);
        if let Err(error) = marked {
            schedule.halt_for(error);
        }
    }

    fn first_difference(&mut self, cell: usize, games: &RecentGames) -> Option<u64> {
        self.seated = None;
        let check = AssertUnwindSafe(|| {
            self.seat(cell).ok()?;
            games.first_difference(self.seated.take()?.players.as_any(), self.status)
        });

        // Any warning or panic was reported the first time.
        let (checked, _) = process::collect_warnings(|| catch_unwind(check));
        checked.ok()?
    }
}
