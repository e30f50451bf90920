//! What all copies of a `command` agent in one cell share: how to start a game, and how to ask.

use std::sync::Once;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use arena_core::model::{Fault, FaultKind, Json, Params, Seat};
use serde_json::json;

use super::protocol::{Answer, Message, ProtocolError, VERSION};
use crate::process::resources::{self, Resource};
use crate::process::{Deadline, Process, Program, seconds, warn};

pub(super) struct Launcher {
    pub program: Program,
    game: String,
    setup: Json,
    params: Json,
    /// Set if the program learns.
    pub episodes: Option<i64>,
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

impl Launcher {
    pub fn new(game: &str, setup: &Params, params: &Params) -> Result<Self, Fault> {
        // `seat` in a set-up says how the runner seats the agents, and would be mistaken for the
        // seat in this game.
        let setup = setup.values.iter().filter(|(key, _)| *key != "seat");
        Ok(Self {
            program: Program::new(params)?,
            game: game.to_owned(),
            setup: setup.map(|(key, value)| (key, json!(value))).collect(),
            params: params.table("params").map(|(key, value)| (key, json!(value))).collect(),
            episodes: params.get("episodes").map(|_| params.int("episodes")),
            move_timeout: Duration::from_secs_f64(params.float("move_timeout")),
            game_timeout: seconds(params, "game_timeout"),
            restart_warning: Once::new(),
            notice: Once::new(),
        })
    }

    /// Starts a new process, and gets it ready for a game.
    pub fn launch(&self, game: GameStart, cancel: &AtomicBool) -> Result<Process, Fault> {
        self.start_game(self.program.spawn()?, game, "as it started, the program", cancel)
    }

    /// Gets a process that has played before ready for another game.
    pub fn reuse(
        &self,
        process: Process,
        game: GameStart,
        cancel: &AtomicBool,
    ) -> Result<Process, Fault> {
        self.start_game(process, game, "between two games, the program", cancel)
    }

    fn start_game(
        &self,
        process: Process,
        game: GameStart,
        subject: &str,
        cancel: &AtomicBool,
    ) -> Result<Process, Fault> {
        let message = Message::Start {
            protocol: VERSION,
            game: &self.game,
            setup: &self.setup,
            seat: game.seat,
            seed: game.seed,
            params: &self.params,
            episodes: self.episodes,
            training: game.training,
        };
        let deadline = Deadline::new("start_timeout", self.program.start_timeout, cancel);
        let (process, ()) = self.ask(process, &message, &deadline, subject, Answer::ready)?;
        Ok(process)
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

    /// Sends a message and reads the answer. A fault, whose text starts with `subject`, ends the
    /// process.
    pub fn ask<T>(
        &self,
        mut process: Process,
        message: &Message,
        deadline: &Deadline,
        subject: &str,
        read: impl FnOnce(&Answer) -> Result<T, ProtocolError>,
    ) -> Result<(Process, T), Fault> {
        let sent = process.send(&message.to_line(), deadline);
        let answer = match sent.and_then(|()| process.receive(deadline)) {
            Ok(line) => Answer::new(line),
            Err(mut fault) => {
                if fault.kind() == FaultKind::Timeout && matches!(message, Message::Start { .. }) {
                    fault = Fault::new(fault.kind(), format!("{fault}; does it flush each line?"));
                }
                return Err(process.fail(subject, &fault));
            }
        };

        if let Some(notice) = answer.text("notice") {
            self.notice.call_once(|| warn(notice));
        }
        match read(&answer) {
            Ok(value) => Ok((process, value)),
            Err(error) => Err(match answer.text("error") {
                Some(reported) => {
                    let resource = Resource::named_in(&reported);
                    resources::suspecting(Fault::new(FaultKind::Crash, reported), resource)
                }
                None => process.fail(subject, &error.into()),
            }),
        }
    }
}
