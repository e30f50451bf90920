//! One thread's loop: claim games, play them, save them.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::PoisonError;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use arena_agents::process;
use arena_core::catalogue::AnyPlayers;
use arena_core::model::{Fault, FaultKind, Forfeit, Listener, Record, Team};
use arena_core::play::Halt;

use super::learner::Learners;
use super::recheck::{self, Witness};
use super::schedule::{Claim, Done};
use super::{Batch, Incident, Shared, cost, lock};
use crate::spec::Cell;

/// What a worker and the watcher tell each other without a lock. Each has its own cache lines.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Signals {
    pub cancel: AtomicBool,
    /// Changes with every claim and every finished deal.
    pub beats: AtomicU64,
}

impl Signals {
    pub fn beat(&self) {
        self.beats.store(self.beats.load(Relaxed) + 1, Relaxed);
    }
}

struct Worker<'a> {
    shared: &'a Shared,
    signals: &'a Signals,
    /// The players in use, and their cell.
    seated: Option<(usize, Box<dyn AnyPlayers + 'a>)>,
    batch: Batch,
    witness: Witness,
}

/// Shows how far a cell's preparation has come.
struct PreparationProgress<'a> {
    schedule: &'a std::sync::Mutex<super::Schedule>,
    cell: usize,
}

impl Listener for PreparationProgress<'_> {
    fn progress(&mut self, done: u64, total: u64, task: &str) {
        lock(self.schedule).task = format!("cell {}: {task} {done}/{total}", self.cell);
    }
}

pub(super) fn work(shared: &Shared, index: usize) {
    let signals = &shared.signals[index];
    let batch = Batch::default();
    let witness = Witness::default();
    let mut worker = Worker { shared, signals, seated: None, batch, witness };
    while let Some(claim) = worker.claim(index) {
        let (mut done, warnings) = process::collect_warnings(|| worker.play(&claim));
        done.incidents.extend(warnings.into_iter().map(Incident::Warning));

        let key = shared.plan.cells[claim.cell].journal_key();
        let sink = shared.sink.as_ref().filter(|_| !worker.batch.records.is_empty());
        let sink_error = sink.and_then(|sink| sink.save(key, &worker.batch).err());
        let mut schedule = lock(&shared.schedule);
        let is_over = schedule.settle(index, claim.cell, done);
        if sink_error.is_some() {
            schedule.halted = true;
            schedule.sink_error = sink_error;
        }

        let witness = is_over.then(|| schedule.claim_recheck(index, claim.cell)).flatten();
        drop(schedule);
        if let Some(witness) = witness {
            let difference = worker.recheck(claim.cell, &witness);
            let sink = shared.sink.as_ref().filter(|_| difference.is_some());
            let sink_error = sink.and_then(|sink| sink.mark_unrepeatable(key).err());

            let mut schedule = lock(&shared.schedule);
            schedule.settle_recheck(index, claim.cell, difference);
            schedule.sink_error = schedule.sink_error.take().or(sink_error);
        }

        shared.work.notify_all();
        if is_over {
            lock(&shared.prepared_cells[claim.cell]).take();
            shared.preparations.release(claim.cell, shared.will_replay);
        }
    }

    // Outside programs end with their players, and must be gone before the run is.
    drop(worker);
    lock(&shared.schedule).workers_left -= 1;
    shared.departure.notify_all();
}

impl Worker<'_> {
    fn claim(&self, index: usize) -> Option<Claim> {
        let mut schedule = lock(&self.shared.schedule);
        while !schedule.halted {
            if let Some(claim) = schedule.claim(index, self.seated.as_ref().map(|seated| seated.0))
            {
                self.signals.cancel.store(false, Relaxed);
                self.signals.beat();
                return Some(claim);
            }
            if !schedule.is_busy() {
                break;
            }
            schedule = self.shared.work.wait(schedule).unwrap_or_else(PoisonError::into_inner);
        }

        None
    }

    fn play(&mut self, claim: &Claim) -> Done {
        let cell = &self.shared.plan.cells[claim.cell];
        let mut done = Done { rest: claim.games.clone(), ..Done::default() };
        self.batch.start = claim.games.start;
        self.batch.records.clear();
        self.batch.moves.clear();
        self.batch.costs.clear();

        let mut start = Instant::now();
        let mut current = None;
        let ended = catch_unwind(AssertUnwindSafe(|| {
            self.seat(claim.cell)?;
            start = Instant::now();
            self.play_deals(cell, &mut done, &mut current)
        }));

        done.seconds = start.elapsed().as_secs_f64();
        // The first game of an unfinished pair is not counted, so neither is its fault.
        let counted = done.rest.start;
        done.incidents.retain(|it| !matches!(it, Incident::Forfeit { run, .. } if *run >= counted));
        self.batch.moves.truncate(self.batch.records.len());
        self.batch.costs.truncate(self.batch.records.len());
        if !matches!(ended, Ok(Ok(()))) {
            // Players that were cut off in the middle of a game are not trusted with another.
            self.seated = None;
        }

        done.witness = self.witness.clone();
        done.is_seated = self.seated.is_some();
        if let Ok(Err(Halt::Unusable { fault, .. })) = &ended {
            done.lacking = self.shared.lacking(fault);
        }

        let failure = |message| Fault::new(FaultKind::Unusable, message);
        done.incidents.extend(match (ended, current) {
            _ if done.lacking.is_some() => None,
            (Ok(Ok(()) | Err(Halt::Cancelled)), _) => None,
            (Ok(Err(_)), _) if cell.is_sequential() && self.shared.is_ending(self.signals) => None,
            (Ok(Err(Halt::Unusable { team, fault })), _) => {
                let entrant = cell.entrants().nth(team.index()).unwrap_or(&cell.agent);
                let text = |text: &str| format!("{} cannot play: {text}", entrant.label);
                let short = failure(text(&fault.to_string()));
                Some(Incident::Failure(short.with_full_text(text(fault.full_text()))))
            }
            (Err(panic), None) => {
                Some(Incident::Failure(failure(format!("its set-up panicked: {}", text(&*panic)))))
            }
            (Err(panic), Some(run)) => {
                done.rest.start += cell.games_per_deal();
                Some(Incident::Panic { run, message: text(&*panic).to_owned() })
            }
        });
        done
    }

    /// Has new players play the witness's games, and returns one that goes differently.
    fn recheck(&mut self, cell: usize, witness: &Witness) -> Option<u64> {
        self.seated = None;
        self.seat(cell).ok()?;
        let (_, mut players) = self.seated.take()?;

        // Whatever it has to say was said the first time.
        let check = AssertUnwindSafe(|| witness.first_difference(&mut *players, self.signals));
        process::collect_warnings(|| catch_unwind(check)).0.ok()?
    }

    fn seat(&mut self, index: usize) -> Result<(), Halt> {
        if self.seated.as_ref().is_some_and(|seated| seated.0 == index) {
            return Ok(());
        }

        self.seated = None;
        self.witness = Witness::default();
        let Shared { plan, game, prepared_cells, preparations, schedule, .. } = self.shared;
        let cell = &plan.cells[index];
        let mut slot = lock(&prepared_cells[index]);
        let prepared = match slot.clone() {
            Some(prepared) => prepared,
            None => {
                let mut report = PreparationProgress { schedule, cell: index };
                let prepared =
                    preparations.prepare(&**game, plan, index, &self.signals.cancel, &mut report);
                lock(schedule).task.clear();
                slot.insert(prepared?).clone()
            }
        };

        drop(slot);
        self.signals.beat();
        lock(schedule).mark_prepared(index);

        let conditions = plan.conditions(cell);
        let signals = self.signals;
        let report = move |task: Option<(&str, u64, u64)>| {
            signals.beat();
            let words =
                task.map(|(task, done, total)| format!("cell {index}: {task} {done}/{total}"));
            lock(schedule).task = words.unwrap_or_default();
        };
        let players: Box<dyn AnyPlayers> = if cell.is_sequential() {
            Box::new(Learners::new(cell, prepared, conditions, Box::new(report)))
        } else {
            prepared.players(conditions)
        };
        self.seated = Some((index, players));
        Ok(())
    }

    /// Plays `done.rest` away, keeping the number of the game in play in `current`.
    fn play_deals(
        &mut self,
        cell: &Cell,
        done: &mut Done,
        current: &mut Option<u64>,
    ) -> Result<(), Halt> {
        let Some((_, players)) = &mut self.seated else { return Ok(()) };
        let saves = self.shared.sink.is_some();
        let saves_moves = saves && self.shared.plan.conditions(cell).keep_moves;
        let saves_costs = saves && self.shared.plan.cost;

        // A clock or another program may vary in ways that the streams do not show.
        let is_unseeded = !cell.is_repeatable() || cell.is_outside();
        let is_rechecked = recheck::applies_to(cell);
        let cycle = cell.cycle();
        let mut deal = <[Record; 2]>::default();
        let deal = &mut deal[..cell.games_per_deal() as usize];

        while !done.rest.is_empty() {
            for (run, record) in (done.rest.start..).zip(deal.iter_mut()) {
                *current = Some(run);
                *record = players.play(run, &self.signals.cancel)?;
                record.random |= is_unseeded;
                if saves_moves {
                    self.batch.moves.push(players.moves().clone());
                }
                if saves_costs {
                    self.batch.costs.push(cost::of_game(&**players, cell, record));
                }

                if let Some(Forfeit { kind, team }) = record.forfeit {
                    if kind == FaultKind::Crash && self.shared.is_ending(self.signals) {
                        return Err(Halt::Cancelled);
                    }

                    let fault = players.take_fault().unwrap_or_else(|| Fault::new(kind, ""));
                    if self.shared.lacking(&fault).is_some() {
                        return Err(Halt::Unusable { team, fault });
                    }
                    done.incidents.push(Incident::Forfeit {
                        run,
                        by_opponent: team == Team::Opponent,
                        fault,
                    });
                    self.witness = Witness::default();
                } else if is_rechecked {
                    self.witness.add(run, players.moves());
                }

                if let Some(cycle) = &cycle {
                    done.tally.repeats.add(cycle, run, record, players.moves());
                }
            }

            done.tally.add(deal);
            if saves {
                self.batch.records.extend_from_slice(deal);
            }

            done.rest.start += deal.len() as u64;
            self.signals.beat();
        }

        Ok(())
    }
}

fn text(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}
