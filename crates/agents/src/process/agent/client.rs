//! One seat's side of the protocol: a process, and the state of its current game.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use arena_core::model::{Context, Fault, FaultKind, Json, Outcome, Scoring, Seat, shortest_json};

use super::Counter;
use super::launcher::{GameStart, Launcher, Ready, Reply, exchange, wait};
use super::protocol::{Answer, MoveMessage, end_message, to_line};
use crate::process::Process;

pub(super) struct Client {
    launcher: Arc<Launcher>,
    /// After a fault there is none, until the next game.
    process: Option<Process>,
    /// Whether the program has had a start message and no end yet.
    is_playing: bool,
    /// Whether it is yet to be asked for its measures of this game.
    owes_measures: bool,
    /// Why it did not answer that question, which a learner pays for in its next game.
    late_fault: Option<Fault>,
    /// The time that its moves have taken in this game.
    spent: Duration,
    /// For a learner, whether the coming games are its training.
    training: Option<bool>,
    /// What a learner is sent next.
    observation: Option<Observation>,
    /// A learner's score when it last moved, from which its reward is computed.
    last_score: Option<f64>,
}

/// A learner's view, and its score so far.
pub(super) struct Observation {
    pub state: Json,
    pub score: f64,
}

impl Client {
    pub fn new(launcher: Arc<Launcher>) -> Self {
        Self {
            launcher,
            process: None,
            is_playing: false,
            owes_measures: false,
            late_fault: None,
            spent: Duration::ZERO,
            training: None,
            observation: None,
            last_score: None,
        }
    }

    pub fn set_training(&mut self, training: bool) {
        if self.launcher.learns {
            self.training = Some(training);
        }
    }

    pub fn is_learner(&self) -> bool {
        self.training.is_some()
    }

    pub fn observe(&mut self, observation: Observation) {
        self.observation = Some(observation);
    }

    pub fn start(&mut self, seat: Seat, seats: usize, context: &mut Context) -> Result<(), Fault> {
        if self.launcher.learns && !self.is_learner() {
            let message = "only a run trains an outside agent; here, leave `episodes` out";
            return Err(Fault::new(FaultKind::Unusable, message));
        }

        let game = GameStart { seat, seed: context.rng().next_u32(), training: self.training };
        let cancel = context.cancel_flag();
        let previous = self.process.take().map(Ok).or(self.late_fault.take().map(Err));
        let start = || self.reuse_or_launch(previous, game, cancel);
        let probe = |number: u32| {
            let other_game = GameStart { seat: number as usize % seats, seed: number, ..game };
            self.launcher.launch(other_game, cancel).is_ok()
        };

        let ready = self.launcher.program.start_with_probes(start, probe, cancel)?;
        self.process = Some(ready.process);
        self.owes_measures = ready.offers_measures && self.training != Some(true);
        if self.launcher.is_remote.load(Relaxed) {
            context.count(Counter::Remote as usize, 1);
        }
        self.is_playing = true;
        self.spent = Duration::ZERO;
        self.last_score = None;
        Ok(())
    }

    /// A program that fails between two games is started again and loses neither, as which game
    /// comes next depends on the threads.
    fn reuse_or_launch(
        &self,
        previous: Option<Result<Process, Fault>>,
        game: GameStart,
        cancel: &AtomicBool,
    ) -> Result<Ready, Fault> {
        if let Some(process) = previous {
            match process.and_then(|process| self.launcher.reuse(process, game, cancel)) {
                Ok(ready) => return Ok(ready),
                // A new process would have learned nothing.
                Err(fault) if self.is_learner() || cancel.load(Relaxed) => return Err(fault),
                Err(fault) if fault.kind() == FaultKind::Unavailable => return Err(fault),
                Err(fault) => self.launcher.warn_of_restart(&fault),
            }
        }
        self.launcher.launch(game, cancel)
    }

    /// Asks for a move. `read_move` gives the legal move that an answer means.
    pub fn choose<M>(
        &mut self,
        view: impl FnOnce() -> Json,
        legal: &[Json],
        read_move: impl Fn(&Json) -> Option<M>,
        context: &mut Context,
    ) -> Result<M, Fault> {
        let Some(mut process) = self.process.take() else {
            return Err(Fault::new(FaultKind::Crash, "the program is not running"));
        };
        let cancel = context.cancel_flag();
        let mut message = self.move_message(view, legal);
        let mut retries = self.launcher.retries;
        loop {
            let deadline = self.launcher.move_deadline(self.spent, cancel);
            let answer = exchange(&mut process, &to_line(&message), &deadline);
            // What it has spent counts, even if the answer does not.
            if let Some(measures) = answer.as_ref().ok().and_then(Answer::measures) {
                context.report(measures);
            }
            // The inner error is an illegal move that is forgiven.
            let read = |answer: &Answer| match answer.choice(legal, &read_move) {
                Err(fault) if fault.kind() != FaultKind::IllegalMove => Err(fault),
                Err(fault) if !retries.after_illegal_move() => Err(fault),
                choice => Ok(choice),
            };
            let reply;
            (process, reply) = self.launcher.read(process, answer, "the program", read)?;

            match reply {
                Reply::Answer(Ok(choice)) => {
                    self.spent += deadline.elapsed();
                    self.process = Some(process);
                    context.count(Counter::Nodes as usize, choice.nodes);
                    return Ok(choice.chosen);
                }
                Reply::Answer(Err(illegal)) => {
                    self.spent += deadline.elapsed();
                    context.count(Counter::Retried as usize, 1);
                    message.illegal = Some(illegal.to_string());
                }
                Reply::Retry(retry) => {
                    context.count(Counter::Remote as usize, 1);
                    wait(retries.wait(retry)?, cancel);
                }
            }
            // A learner has had its reward.
            message.reward = message.reward.map(|_| shortest_json(0.0));
        }
    }

    fn move_message<'a>(
        &mut self,
        view: impl FnOnce() -> Json,
        legal: &'a [Json],
    ) -> MoveMessage<'a> {
        let Some(Observation { state, score }) = self.observation.take() else {
            return MoveMessage { state: view(), legal, reward: None, illegal: None };
        };
        let reward = score - self.last_score.unwrap_or(score);
        self.last_score = Some(score);
        MoveMessage { state, legal, reward: Some(shortest_json(reward)), illegal: None }
    }

    pub fn finish(&mut self, scoring: &Scoring, outcome: Outcome) {
        let observation = self.observation.take();
        // Another seat can forfeit before this one has started.
        if !self.is_playing {
            return;
        }
        self.is_playing = false;

        let mut message = end_message(scoring, outcome);
        if self.is_learner() {
            message["reward"] =
                shortest_json(scoring.score(outcome) - self.last_score.unwrap_or(0.0));
        }
        if let Some(observation) = observation {
            message["state"] = observation.state;
        }
        if let Some(process) = &mut self.process {
            process.notify(&to_line(&message));
        }
    }

    /// Takes its measures of the whole game, if it has offered any.
    pub fn report(&mut self, context: &mut Context) {
        let owes_measures = std::mem::take(&mut self.owes_measures);
        let Some(process) = self.process.take_if(|_| owes_measures) else { return };
        match self.launcher.ask_measures(process, context.cancel_flag()) {
            Ok((process, measures)) => {
                self.process = Some(process);
                context.report(&measures);
            }
            Err(_) if context.cancelled() => {}
            Err(fault) => {
                context.lose_report();
                if self.is_learner() {
                    self.late_fault = Some(fault);
                } else {
                    self.launcher.warn_of_restart(&fault);
                }
            }
        }
    }
}
