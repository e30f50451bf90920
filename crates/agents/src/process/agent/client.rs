//! One seat's side of the protocol: a process, and the state of its current game.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use arena_core::model::{Context, Fault, FaultKind, Json, Seat};

use super::launcher::{GameStart, Launcher};
use super::protocol::{Answer, Choice, Message, number};
use crate::process::Process;

pub(super) struct Client {
    launcher: Arc<Launcher>,
    /// After a fault there is none, until the next game.
    process: Option<Process>,
    /// Whether the program has had a start message and no end yet.
    is_playing: bool,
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

/// How a game ended for one seat, in the protocol's words.
pub(super) struct GameResult<'a> {
    pub outcome: &'a str,
    pub score: f64,
    pub ending: &'a str,
    pub steps: u32,
}

impl Client {
    pub fn new(launcher: Arc<Launcher>) -> Self {
        Self {
            launcher,
            process: None,
            is_playing: false,
            spent: Duration::ZERO,
            training: None,
            observation: None,
            last_score: None,
        }
    }

    pub fn set_training(&mut self, training: bool) {
        if self.launcher.episodes.is_some() {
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
        if self.launcher.episodes.is_some() && !self.is_learner() {
            let message = "only a run trains an outside agent; here, leave `episodes` out";
            return Err(Fault::new(FaultKind::Unusable, message));
        }

        let game = GameStart { seat, seed: context.rng().next_u32(), training: self.training };
        let cancel = context.cancel_flag();
        let previous = self.process.take();
        let start = || self.reuse_or_launch(previous, game, cancel);
        let probe = |number: u32| {
            let other_game = GameStart { seat: number as usize % seats, seed: number, ..game };
            self.launcher.launch(other_game, cancel).is_ok()
        };

        self.process = Some(self.launcher.program.start_with_probes(start, probe, cancel)?);
        self.is_playing = true;
        self.spent = Duration::ZERO;
        self.last_score = None;
        Ok(())
    }

    /// A program that fails between two games is started again and loses neither, as which game
    /// comes next depends on the threads.
    fn reuse_or_launch(
        &self,
        previous: Option<Process>,
        game: GameStart,
        cancel: &AtomicBool,
    ) -> Result<Process, Fault> {
        if let Some(process) = previous {
            match self.launcher.reuse(process, game, cancel) {
                Ok(process) => return Ok(process),
                // A new process would have learned nothing.
                Err(fault) if self.is_learner() || cancel.load(Relaxed) => return Err(fault),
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
        read_move: impl FnOnce(&Json) -> Option<M>,
        cancel: &AtomicBool,
    ) -> Result<Choice<M>, Fault> {
        let Some(process) = self.process.take() else {
            return Err(Fault::new(FaultKind::Crash, "the program is not running"));
        };
        let request = match self.observation.take() {
            Some(Observation { state, score }) => {
                let reward = score - self.last_score.unwrap_or(score);
                self.last_score = Some(score);
                Message::Move { state, legal, reward: Some(number(reward)) }
            }
            None => Message::Move { state: view(), legal, reward: None },
        };

        let deadline = self.launcher.move_deadline(self.spent, cancel);
        let read = |answer: &Answer| answer.choice(legal, read_move);
        let (process, choice) =
            self.launcher.ask(process, &request, &deadline, "the program", read)?;
        self.spent += deadline.elapsed();
        self.process = Some(process);
        Ok(choice)
    }

    pub fn finish(&mut self, result: GameResult) {
        let state = self.observation.take().map(|observation| observation.state);
        // Another seat can forfeit before this one has started.
        if !self.is_playing {
            return;
        }
        self.is_playing = false;

        let GameResult { outcome, score, ending, steps } = result;
        let reward = self.is_learner().then(|| number(score - self.last_score.unwrap_or(0.0)));
        let end = Message::End { outcome, score: number(score), ending, steps, reward, state };
        if let Some(process) = &mut self.process {
            process.notify(&end.to_line());
        }
    }
}
