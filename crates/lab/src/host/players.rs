//! The runner's end: a cell's players, whose games a host plays.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use arena_agents::process::{Deadline, clock, quoting, warn};
use arena_core::catalogue::{AnyPlayers, GameInfo, PreparedCell, Rules};
use arena_core::model::move_codes::MoveCodes;
use arena_core::model::{Error, Fault, FaultKind, Record, Seat, rules_failure};
use arena_core::play::{Cost, Halt, TrainingPhase};
use arena_core::stepwise::OpenGame;

use super::connection::{Host, IdleHost, SUBJECT};
use super::job::Job;
use super::lanes::{Call, Lanes, Overrun};
use super::messages::{Event, GameEnd, NotedFault, Pace, Request, Stage, block_of};
use crate::spec::{Cell, Plan};

#[derive(Default)]
struct PlayedGame {
    record: Record,
    moves: MoveCodes,
    costs: [Cost; 2],
    fault: Option<Fault>,
}

/// What came of asking a host for a game.
enum Answer {
    Played(PlayedGame),
    Halted(Halt),
    /// The game's rules cannot go on, for this reason.
    Broken(String),
    /// It is to be played over the protocol, which has the rules for a program that does not start.
    Refused,
}

pub(crate) struct HostedPlayers {
    job: Job,
    rules: Arc<dyn Rules>,
    /// After a fault there is none, until the next request.
    host: Option<Host>,
    idle: IdleHost,
    lanes: Lanes,
    pace: Pace,
    /// All of the cell's games.
    cell_runs: Range<u64>,
    /// Those that the runner is going to ask for.
    wanted: Range<u64>,
    /// Those that the host has been asked for, and has not ended.
    requested: BTreeSet<u64>,
    answers: BTreeMap<u64, Answer>,
    /// The block that the host is playing as a batch.
    batch: Option<Range<u64>>,
    /// The last block whose batch failed.
    failed_batch: Range<u64>,
    /// When the calls were last timed.
    timed_at: Duration,
    last: PlayedGame,
    over_protocol: Box<dyn AnyPlayers>,
}

impl HostedPlayers {
    /// Has a host load the cell. There are no such players if that is not worthwhile.
    pub fn new(
        plan: &Plan,
        cell: &Cell,
        game: &GameInfo,
        prepared: &PreparedCell,
        idle: &IdleHost,
        cancel: &AtomicBool,
    ) -> Result<Option<Self>, Fault> {
        let job = Job::new(plan, cell, game)?;
        let (host, pace) = idle.load(&job, cancel)?;
        if !job.is_worthwhile(pace) {
            idle.keep(host);
            return Ok(None);
        }

        let first_run = cell.first_run();
        Ok(Some(Self {
            rules: prepared.rules.clone(),
            host: Some(host),
            idle: idle.clone(),
            lanes: Lanes::new(cell.seating(), job.limits),
            pace,
            cell_runs: first_run..first_run + cell.runs,
            wanted: 0..0,
            requested: BTreeSet::new(),
            answers: BTreeMap::new(),
            batch: None,
            failed_batch: 0..0,
            timed_at: clock::now(),
            last: PlayedGame::default(),
            over_protocol: prepared.players(plan.conditions(cell)),
            job,
        }))
    }

    pub fn pace(&self) -> Pace {
        self.pace
    }

    /// Says which games will be asked for next, so that one request serves them all.
    pub fn expect(&mut self, runs: Range<u64>) {
        self.wanted = runs;
    }

    /// How many games the host is playing.
    pub fn open_games(&self) -> u64 {
        self.requested.len() as u64
    }

    /// Whether [`AnyPlayers::play`] has this game's answer at hand.
    pub fn has_ended(&self, run: u64) -> bool {
        self.answers.contains_key(&run)
    }

    /// Whether that answer is a record.
    pub fn has_played(&self, run: u64) -> bool {
        matches!(self.answers.get(&run), Some(Answer::Played(_)))
    }

    /// Has the host play a game, unless it has been asked to, and whichever should go with it.
    pub fn request(&mut self, run: u64, cancel: &AtomicBool) {
        if self.requested.contains(&run) || self.has_ended(run) {
            return;
        }

        let runs = match self.pace {
            Pace::OneByOne if self.wanted.contains(&run) => run..self.wanted.end,
            Pace::Batched(open) if !self.failed_batch.contains(&run) => {
                // The block is played whole, so that a batch's members follow from the run alone.
                let Range { start, end } = block_of(run, open);
                let block = start.max(self.cell_runs.start)..end.min(self.cell_runs.end);
                self.answers.clear();
                self.batch.insert(block).clone()
            }
            _ => run..run + 1,
        };
        self.requested.extend(runs.clone());

        let request = Request::Play { runs, together: self.batch.is_some() };
        if let Err(fault) = self.loaded_host(cancel).and_then(|host| host.send(&request, cancel)) {
            self.end_host(&fault);
        }
    }

    fn loaded_host(&mut self, cancel: &AtomicBool) -> Result<&mut Host, Fault> {
        let host = match self.host.take() {
            Some(host) => host,
            None => self.idle.load(&self.job, cancel)?.0,
        };
        if !host.is_busy() {
            self.timed_at = clock::now();
        }
        Ok(self.host.insert(host))
    }

    /// Waits a moment for the host, and deals with what it has done.
    pub fn poll(&mut self, cancel: &AtomicBool) {
        let Self { host: Some(host), lanes, requested, answers, .. } = self else { return };
        let is_one_by_one = self.pace == Pace::OneByOne;
        let mut forfeit = None;
        let mut broken = None;
        let listened = host.listen(self.job.poll_interval(), |event| {
            if let Event::BrokenRules(message) = &event {
                broken = Some(message.to_string());
            }
            let Some((run, moves, mut end)) = lanes.follow(event) else { return };
            if let GameEnd::Played { fault: Some(noted), .. } = &mut *end
                && is_one_by_one
                && noted.traceback.take().is_some()
            {
                forfeit = Some(run);
            }
            requested.remove(&run);
            answers.insert(run, Answer::of(*end, moves));
        });

        if let Some(message) = broken {
            return self.end_for_broken_rules(message);
        }
        if let Some(run) = forfeit {
            return self.end_host_after_forfeit(run, cancel);
        }
        match listened {
            Err(fault) => self.end_host(&fault),
            Ok(()) if host.is_busy() => self.time_calls(cancel),
            Ok(()) => {
                self.requested.clear();
                self.batch = None;
            }
        }
    }

    fn time_calls(&mut self, cancel: &AtomicBool) {
        let now = clock::now();
        let overruns = self.lanes.charge(now - self.timed_at);
        self.timed_at = now;

        for Overrun { lane, limit, is_blocking } in overruns {
            let Some(host) = self.host.as_mut().filter(|_| !is_blocking) else {
                return self.end_host(&limit.missed());
            };
            let call = self.lanes.game(lane).calls;
            let request = Request::TimeOut { lane, call, message: limit.missed().to_string() };
            if let Err(fault) = host.send(&request, cancel) {
                return self.end_host(&fault);
            }
        }
    }

    fn end_for_broken_rules(&mut self, message: String) {
        self.host = None;
        self.batch = None;
        self.lanes.clear();
        // The host may find it out only after the last game, which has not been handed over yet.
        let last_played = self.answers.keys().next_back().filter(|_| self.requested.is_empty());
        for run in last_played.copied().into_iter().chain(std::mem::take(&mut self.requested)) {
            self.answers.insert(run, Answer::Broken(message.clone()));
        }
    }

    /// An agent that has had a fault gets a new process, and its fault the end of the old stderr.
    fn end_host_after_forfeit(&mut self, run: u64, cancel: &AtomicBool) {
        let Some(mut host) = self.host.take() else { return };
        let deadline = Deadline::new("", FINISH_TIME, cancel);
        while host.is_busy()
            && !deadline.has_passed()
            && host.listen(self.job.poll_interval(), |_| ()).is_ok()
        {}

        if let Some(Answer::Played(PlayedGame { fault: Some(fault), .. })) =
            self.answers.get_mut(&run)
        {
            *fault = host.fail(fault);
        }
        self.requested.clear();
        self.lanes.clear();
    }

    /// Kills the host, and finds who answers for `fault`. Its other games can be asked for again.
    fn end_host(&mut self, fault: &Fault) {
        let was_playing =
            self.host.is_some() && self.job.has_python_game && fault.kind() == FaultKind::Crash;
        let fault = self.host.take().map_or_else(|| fault.clone(), |host| host.fail(fault));
        for (run, moves, end) in self.lanes.close_all() {
            self.requested.remove(&run);
            self.answers.insert(run, Answer::of(*end, moves));
        }
        if was_playing && self.lanes.culprit().is_none() && self.batch.is_none() {
            return self.end_for_broken_rules(format!("while the game's rules ran, {fault}"));
        }

        let first_requested = std::mem::take(&mut self.requested).pop_first();
        let culprit = self.lanes.culprit().map(|lane| std::mem::take(self.lanes.game(lane)));
        self.lanes.clear();

        if let Some(block) = self.batch.take() {
            warn(format!("a batch failed, so its games are played one at a time: {fault}"));
            self.answers.clear();
            self.failed_batch = block;
            return;
        }
        match culprit.and_then(|game| Some((game.call?, game))) {
            Some((Call { stage: Stage::End, .. }, _)) => {
                warn(format!("restarting, with no game lost: between two games, {fault}"));
            }
            Some((Call { stage: Stage::Move, seat, .. }, game)) => {
                let answer = self.forfeit(game.run, game.moves, seat, fault);
                self.answers.insert(game.run, answer);
            }
            Some((_, game)) => {
                self.answers.insert(game.run, Answer::Refused);
            }
            None => self.answers.extend(first_requested.map(|run| (run, Answer::Refused))),
        }
    }

    /// The game that `seat` has lost after these moves.
    fn forfeit(&self, run: u64, moves: MoveCodes, seat: Seat, fault: Fault) -> Answer {
        let conditions = self.job.description.conditions;
        let mut game = OpenGame::new(self.rules.clone(), &[None, None], conditions, run);
        if !fault.kind().loses_the_game() {
            return Answer::Halted(Halt::Unusable { team: game.team(seat), fault });
        }
        if !moves.iter().all(|code| game.play_code(code).is_some()) {
            return Answer::Refused;
        }

        let mut measurer = self.rules.clone().measurer(&self.job.description.measures, conditions);
        let record = game.finish(Some((seat, fault.kind())), &mut *measurer);
        Answer::Played(PlayedGame { record, moves, costs: game.costs(), fault: Some(fault) })
    }

    /// Whether a game's answer may be handed over. A batch may still fail, and after the last game
    /// the host has yet to finish its request.
    fn is_final(&self, run: u64) -> bool {
        let is_busy = self.host.as_ref().is_some_and(Host::is_busy);
        let has_more = !self.requested.is_empty() || matches!(self.pace, Pace::Concurrent(_));
        self.has_ended(run) && self.batch.is_none() && (has_more || !is_busy)
    }

    /// Lets the host finish its requests.
    pub fn finish(&mut self, cancel: &AtomicBool) {
        while self.host.as_ref().is_some_and(Host::is_busy) && !cancel.load(Relaxed) {
            self.poll(cancel);
        }
    }

    fn play_over_protocol(&mut self, run: u64, cancel: &AtomicBool) -> Result<PlayedGame, Halt> {
        let players = &mut self.over_protocol;
        let record = players.play(run, cancel)?;
        let moves = players.moves().clone();
        Ok(PlayedGame { record, moves, costs: players.costs(), fault: players.take_fault() })
    }
}

/// How long a host gets to finish its request after a fault.
const FINISH_TIME: Duration = Duration::from_millis(500);

impl Answer {
    fn of(end: GameEnd, moves: MoveCodes) -> Self {
        match end {
            GameEnd::Played { record, costs, fault } => {
                Self::Played(PlayedGame { record, moves, costs, fault: fault.map(to_fault) })
            }
            GameEnd::Halted(noted) => {
                Self::Halted(Halt::Unusable { team: noted.team, fault: to_fault(noted) })
            }
            GameEnd::NotStarted => Self::Refused,
        }
    }
}

fn to_fault(noted: NotedFault) -> Fault {
    let fault = Fault::new(noted.kind, noted.message);
    match noted.traceback {
        Some(traceback) => quoting(SUBJECT, &fault, &traceback),
        None => fault,
    }
}

impl AnyPlayers for HostedPlayers {
    fn play(&mut self, run: u64, cancel: &AtomicBool) -> Result<Record, Halt> {
        while !self.is_final(run) && !cancel.load(Relaxed) {
            self.request(run, cancel);
            self.poll(cancel);
        }

        let answer = self.answers.remove(&run).filter(|_| self.batch.is_none());
        self.last = match answer.ok_or(Halt::Cancelled)? {
            Answer::Played(game) => game,
            Answer::Halted(halt) => return Err(halt),
            Answer::Broken(message) => rules_failure::raise(Error::Failed(message)),
            Answer::Refused => self.play_over_protocol(run, cancel)?,
        };
        Ok(std::mem::take(&mut self.last.record))
    }

    fn set_phase(&mut self, _: TrainingPhase) {
        unreachable!("a learner is never hosted");
    }

    fn moves(&self) -> &MoveCodes {
        &self.last.moves
    }

    fn costs(&self) -> [Cost; 2] {
        self.last.costs
    }

    fn take_fault(&mut self) -> Option<Fault> {
        self.last.fault.take()
    }
}

impl Drop for HostedPlayers {
    fn drop(&mut self) {
        match self.host.take() {
            Some(host) if host.is_busy() => drop(host.fail(&Fault::cancelled())),
            Some(host) => self.idle.keep(host),
            None => {}
        }
    }
}
