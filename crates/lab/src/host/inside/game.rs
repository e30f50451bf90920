//! One lane of a host: a game after another, with each step noted for the runner.

use std::rc::Rc;
use std::time::{Duration, Instant};

use arena_agents::process::{Counter, Postponement, Retries, end_message, illegal_move};
use arena_core::model::{Error, Fault, Json, Seat, Team};
use arena_core::play::SeatFault;
use arena_core::stepwise::OpenGame;

use super::cell::{HostedCell, NEVER};
use crate::host::messages::{Event, GameEnd, Lane, NotedFault, Stage};

/// A seat that a Python agent holds in a game.
pub struct GuestSeat {
    /// The seat.
    pub seat: Seat,
    /// Whose agent it is.
    pub team: Team,
    /// Which of its team's copies plays it.
    pub copy: usize,
    /// The `seed` of its start message.
    pub seed: u32,
}

/// The move that a Python agent is being asked for.
struct PendingMove {
    seat: Seat,
    retries: Retries,
    /// What was wrong with its last answer.
    illegal: Option<String>,
    /// When it was last asked, if moves are timed.
    asked_at: Option<Instant>,
    /// The time that its answers have taken.
    time: Duration,
}

enum Progress {
    Playing,
    Asking(PendingMove),
    /// It counts. Whoever lost it through a fault is not told the result.
    Finished {
        forfeiter: Option<Seat>,
    },
    Abandoned,
}

/// A game in a host.
pub struct HostedGame {
    cell: Rc<HostedCell>,
    lane: Lane,
    game: OpenGame,
    progress: Progress,
    /// The seat that is being called, and what for.
    call: Option<(Seat, Stage)>,
    calls: u64,
}

impl HostedGame {
    /// Lanes are numbered from 0.
    pub fn new(cell: Rc<HostedCell>, lane: usize) -> Result<Self, Error> {
        let game = OpenGame::new(cell.rules.clone(), cell.built_in_agents()?, cell.conditions, 0);
        Ok(Self { cell, lane, game, progress: Progress::Abandoned, call: None, calls: 0 })
    }

    /// Deals game number `run`, and returns the seats of the Python agents.
    pub fn deal(&mut self, run: u64) -> Vec<GuestSeat> {
        self.cell.note(&Event::Deal { lane: self.lane, run });
        self.call = None;
        self.progress = Progress::Playing;
        self.game.deal(run);

        let seeds = self.game.start(&NEVER).unwrap_or_else(|fault| {
            self.end_with(fault, None);
            Vec::new()
        });
        let lineup = self.game.lineup();
        let guest = |(seat, seed)| GuestSeat {
            seat,
            team: lineup.team(seat),
            copy: lineup.copy(seat),
            seed,
        };
        seeds.into_iter().map(guest).collect()
    }

    /// Notes that a Python agent's code begins to run.
    #[inline]
    pub fn call(&mut self, seat: Seat, stage: Stage) {
        self.call = Some((seat, stage));
        self.calls += 1;
        self.cell.note(&Event::Call { lane: self.lane, seat, stage });
    }

    /// How many calls the lane has had.
    pub fn calls(&self) -> u64 {
        self.calls
    }

    /// Notes that the call goes on, after other games have had their turn.
    pub fn resume(&self) {
        self.cell.note(&Event::Resume { lane: self.lane });
    }

    /// Notes that the call has returned, if there is one.
    #[inline]
    pub fn end_call(&mut self) {
        if self.call.take().is_some() {
            self.cell.note(&Event::Return { lane: self.lane });
        }
    }

    /// Plays on until a Python agent is to move, and notes its call. `None` is the end of the game.
    #[inline]
    pub fn next_turn(&mut self) -> Option<Seat> {
        self.end_call();
        if matches!(self.progress, Progress::Playing) {
            self.advance();
        }

        let Progress::Asking(pending) = &mut self.progress else { return None };
        pending.asked_at = self.cell.conditions.timed.then(Instant::now);
        let seat = pending.seat;
        self.call(seat, Stage::Move);
        Some(seat)
    }

    #[inline]
    fn advance(&mut self) {
        let lane = self.lane;
        match self.game.advance(&NEVER, |code| self.cell.note(&Event::Move { lane, code })) {
            Ok(Some(seat)) => {
                self.progress = Progress::Asking(PendingMove {
                    seat,
                    retries: self.cell.retries[self.game.team(seat).index()],
                    illegal: None,
                    asked_at: None,
                    time: Duration::ZERO,
                });
            }
            Ok(None) => self.finish(None),
            Err(fault) => self.end_with(fault, None),
        }
    }

    /// The game itself.
    #[inline]
    pub fn game(&self) -> &OpenGame {
        &self.game
    }

    /// What was wrong with the last answer for this move.
    pub fn illegal(&self) -> Option<&str> {
        let Progress::Asking(pending) = &self.progress else { return None };
        pending.illegal.as_deref()
    }

    /// Takes the agent's answer, and says whether the move is made. `share` is the part of a
    /// batch's time that went into it.
    #[inline]
    pub fn answer(&mut self, mv: &Json, nodes: u64, share: Option<Duration>) -> bool {
        let Progress::Asking(pending) = &mut self.progress else { return false };
        let seat = pending.seat;
        if let Some(asked_at) = pending.asked_at {
            pending.time += share.unwrap_or_else(|| asked_at.elapsed());
        }

        // Neither the time that such rules take nor their crash is the agent's.
        if self.cell.has_python_game {
            self.cell.note(&Event::Return { lane: self.lane });
        }
        let Some(code) = self.game.play(mv) else {
            let fault = illegal_move(mv, &self.game.position().legal());
            if pending.retries.after_illegal_move() {
                pending.illegal = Some(fault.to_string());
                self.game.count(seat, Counter::Retried as usize, 1);
            } else {
                self.fail(fault, String::new());
            }
            return false;
        };

        if pending.asked_at.is_some() {
            self.game.add_cost(seat, pending.time);
        }
        if nodes > 0 {
            self.game.count(seat, Counter::Nodes as usize, nodes.min(Counter::MAX));
        }
        self.cell.note(&Event::Move { lane: self.lane, code });
        self.call = None;
        self.progress = Progress::Playing;
        true
    }

    /// How long to wait for an agent that puts its move off. It is no time if the game ends here.
    pub fn put_off(&mut self, retry: Postponement) -> Duration {
        self.end_call();
        let Progress::Asking(pending) = &mut self.progress else { return Duration::ZERO };
        let seat = pending.seat;
        self.game.count(seat, Counter::Remote as usize, 1);
        pending.retries.wait(retry).unwrap_or_else(|fault| {
            self.end_with(SeatFault { seat, fault }, None);
            Duration::ZERO
        })
    }

    /// Ends the call with a fault. Once the game is over, that costs only its report.
    pub fn fail(&mut self, fault: Fault, traceback: String) {
        match self.call {
            Some((seat, Stage::Move)) => self.end_with(SeatFault { seat, fault }, Some(traceback)),
            Some((_, Stage::Start)) => self.end(GameEnd::NotStarted, Progress::Abandoned),
            Some((_, Stage::End)) => self.note_report(None),
            None => {}
        }
    }

    /// Ends a call after the game with what the agent has returned: an object of measures.
    pub fn report(&mut self, measures: &Json) {
        self.note_report(Some(measures.to_string()));
    }

    fn note_report(&mut self, measures: Option<String>) {
        self.cell.note(&Event::Report { lane: self.lane, measures });
        self.call = None;
    }

    /// Notes that no agent has more to report. Until then the runner holds a played game back.
    #[inline]
    pub fn close(&self) {
        self.cell.note(&Event::Close { lane: self.lane });
    }

    /// Whether the game has been played to its end, without a fault.
    pub fn has_ended_well(&self) -> bool {
        matches!(self.progress, Progress::Finished { forfeiter: None })
    }

    /// The `end` message for a seat, if it is to get one.
    pub fn end_message(&self, seat: Seat) -> Option<Json> {
        let Progress::Finished { forfeiter } = self.progress else { return None };
        let scoring = &self.cell.rules.facts().scoring;
        (forfeiter != Some(seat)).then(|| end_message(scoring, self.game.outcome(seat)))
    }

    #[cold]
    fn end_with(&mut self, SeatFault { seat, fault }: SeatFault, traceback: Option<String>) {
        let team = self.game.team(seat);
        let noted = NotedFault { team, kind: fault.kind(), message: fault.to_string(), traceback };
        if noted.kind.loses_the_game() {
            self.finish(Some((seat, noted)));
        } else {
            self.end(GameEnd::Halted(noted), Progress::Abandoned);
        }
    }

    fn finish(&mut self, forfeit: Option<(Seat, NotedFault)>) {
        let fault = forfeit.as_ref().map(|(seat, noted)| (*seat, noted.kind));
        let record = self.game.finish(fault, &mut **self.cell.measurer.borrow_mut());
        let (forfeiter, fault) = forfeit.unzip();
        let end = GameEnd::Played { record, costs: self.game.costs(), fault };
        self.end(end, Progress::Finished { forfeiter });
    }

    fn end(&mut self, end: GameEnd, progress: Progress) {
        self.cell.note(&Event::End { lane: self.lane, end: Box::new(end) });
        self.call = None;
        self.progress = progress;
    }
}
