//! What all copies of a `command` agent in one cell share: how to start a game, and how to ask.

use std::sync::Once;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use arena_core::model::{Facts, Fault, FaultKind, Json, Params, Seat};

use super::protocol::{Answer, measures_message, start_message, to_line};
use crate::process::{Deadline, Postponement, Process, Program, Retries, seconds, warn};
use crate::process::{python_code, resources};

const BETWEEN_GAMES: &str = "between two games, the program";

pub(super) struct Launcher {
    pub program: Program,
    pub retries: Retries,
    pub learns: bool,
    /// Whether any copy has said that it relies on a server.
    pub is_remote: AtomicBool,
    start_message: Json,
    move_timeout: Duration,
    game_timeout: Option<Duration>,
    restart_warning: Once,
    notice: Once,
}

/// The part of a start message that changes from game to game.
#[derive(Clone, Copy)]
pub(super) struct GameStart {
    pub seat: Seat,
    pub seed: u32,
    pub training: Option<bool>,
}

/// A program that has answered `start`.
pub(super) struct Ready {
    pub process: Process,
    /// Whether it wants to be asked for its measures after `end`.
    pub offers_measures: bool,
}

/// What a program makes of a message.
pub(super) enum Reply<T> {
    Answer(T),
    Retry(Postponement),
}

impl Launcher {
    pub fn new(game: &Facts, setup: &Params, params: &Params) -> Result<Self, Fault> {
        let mut program = Program::new(params)?;
        if params.get(python_code::KEY).is_some()
            && let Some(file) = game.python_code.as_deref().and_then(python_code::game_file)
        {
            program.share(file);
        }

        Ok(Self {
            program,
            retries: Retries::of(params),
            learns: params.get("episodes").is_some(),
            is_remote: AtomicBool::new(false),
            start_message: start_message(game, setup, params),
            move_timeout: Duration::from_secs_f64(params.float("move_timeout")),
            game_timeout: seconds(params, "game_timeout"),
            restart_warning: Once::new(),
            notice: Once::new(),
        })
    }

    /// Starts a new process, and gets it ready for a game.
    pub fn launch(&self, game: GameStart, cancel: &AtomicBool) -> Result<Ready, Fault> {
        self.start_game(self.program.spawn()?, game, "as it started, the program", cancel)
    }

    /// Gets a process that has played before ready for another game.
    pub fn reuse(
        &self,
        process: Process,
        game: GameStart,
        cancel: &AtomicBool,
    ) -> Result<Ready, Fault> {
        self.start_game(process, game, BETWEEN_GAMES, cancel)
    }

    /// Asks for the measures of the game that has just ended.
    pub fn ask_measures(
        &self,
        mut process: Process,
        cancel: &AtomicBool,
    ) -> Result<(Process, Json), Fault> {
        let deadline = Deadline::new("start_timeout", self.program.start_timeout, cancel);
        let answer = exchange(&mut process, &to_line(&measures_message()), &deadline);
        match answer.and_then(|answer| answer.final_measures()) {
            Ok(measures) => Ok((process, measures)),
            Err(fault) => Err(process.fail(BETWEEN_GAMES, &fault)),
        }
    }

    fn start_game(
        &self,
        mut process: Process,
        game: GameStart,
        subject: &str,
        cancel: &AtomicBool,
    ) -> Result<Ready, Fault> {
        let mut message = self.start_message.clone();
        message["seat"] = game.seat.into();
        message["seed"] = game.seed.into();
        if let Some(training) = game.training {
            message["training"] = training.into();
        }

        let line = to_line(&message);
        let mut retries = self.retries;
        loop {
            let deadline = Deadline::new("start_timeout", self.program.start_timeout, cancel);
            let answer = exchange(&mut process, &line, &deadline).map_err(with_flush_hint);
            let offers_measures = answer.as_ref().is_ok_and(Answer::offers_measures);
            let reply;
            (process, reply) = self.read(process, answer, subject, Answer::ready)?;
            match reply {
                Reply::Answer(()) => return Ok(Ready { process, offers_measures }),
                Reply::Retry(retry) => wait(retries.wait(retry)?, cancel),
            }
        }
    }

    /// Warns, once for the cell, that a program failed between two games.
    pub fn warn_of_restart(&self, fault: &Fault) {
        self.restart_warning.call_once(|| warn(format!("restarting, with no game lost: {fault}")));
    }

    /// The deadline for a move, in a game whose earlier moves took `spent`.
    pub fn move_deadline<'a>(&self, spent: Duration, cancel: &'a AtomicBool) -> Deadline<'a> {
        let deadline = Deadline::new("move_timeout", self.move_timeout, cancel);
        match self.game_timeout {
            Some(total) => deadline.with_budget("game_timeout", total, total.saturating_sub(spent)),
            None => deadline,
        }
    }

    /// Reads what came of an [`exchange`]. A fault, whose text starts with `subject`, ends the
    /// process.
    pub fn read<T>(
        &self,
        process: Process,
        answer: Result<Answer, Fault>,
        subject: &str,
        read: impl FnOnce(&Answer) -> Result<T, Fault>,
    ) -> Result<(Process, Reply<T>), Fault> {
        let answer = match answer {
            Ok(answer) => answer,
            Err(fault) => return Err(process.fail(subject, &fault)),
        };

        if let Some(notice) = answer.text("notice") {
            self.notice.call_once(|| warn(notice));
        }
        if answer.is_remote() {
            self.is_remote.store(true, Relaxed);
        }
        if let Some(retry) = answer.retry() {
            return Ok((process, Reply::Retry(retry)));
        }
        match read(&answer) {
            Ok(value) => Ok((process, Reply::Answer(value))),
            Err(fault) => Err(match answer.text("error") {
                Some(reported) => {
                    let resource = process.shortage_named_in(&reported);
                    resources::suspecting(Fault::new(FaultKind::Crash, reported), resource)
                }
                None => process.fail(subject, &fault),
            }),
        }
    }
}

/// Sends a line, and receives one.
pub(super) fn exchange(
    process: &mut Process,
    line: &[u8],
    deadline: &Deadline,
) -> Result<Answer, Fault> {
    process.send(line, deadline)?;
    process.receive(deadline).map(Answer::new)
}

/// Waits for a program that has put its answer off.
pub(super) fn wait(time: Duration, cancel: &AtomicBool) {
    Deadline::new("", time, cancel).sleep();
}

fn with_flush_hint(fault: Fault) -> Fault {
    if fault.kind() == FaultKind::Timeout {
        Fault::new(fault.kind(), format!("{fault}; does it flush each line?"))
    } else {
        fault
    }
}
