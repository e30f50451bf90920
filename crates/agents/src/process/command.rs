//! The `command` agent: a program that plays any game over JSON lines.

mod protocol;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Once};
use std::time::Duration;

use arena_core::model::{
    Agent, AgentType, Contest, Context, Ending, Fault, FaultKind, Game, Json, Outcome, Param,
    Params, Problem, Seat,
};
use protocol::{Answer, Message, number};
use serde_json::json;

use super::{Deadline, Process, Program, seconds, warn};

pub fn command<G: Game>() -> AgentType<G> {
    let help = "Runs a program of yours, which plays over JSON lines";
    AgentType::prepared("command", help, |_: &G, params, preparation| {
        let shared = Arc::new(SharedProgram::new(G::FACTS.name, preparation.setup, params)?);
        Ok(move |_: &G| Outside::<G> { link: Link::new(shared.clone()), legal: Vec::new() })
    })
    .params(Program::params())
    .params([
        Param::table("params", "Values that the program gets in the start message"),
        Program::time_param("move_timeout", "Seconds that it may take for a move").default(10),
        Program::time_param("game_timeout", "Seconds that it may take for all its moves in a game"),
        Param::int("episodes", 0..=1_000_000_000, "Games that it learns from before any count"),
        Param::int("training_seed", 0..=i64::MAX, "Seeds those games").computed_default("1"),
    ])
    .resolve(|_, params, lookup| resolve_learning(params).and(Program::resolve(params, lookup)))
    .outside()
}

fn resolve_learning(params: &mut Params) -> Result<(), Problem> {
    if params.get("episodes").is_some() {
        params.set_default("training_seed", 1);
    } else if params.get("training_seed").is_some() {
        let message = "`training_seed` seeds the training, and there is none; add `episodes`";
        return Err(Problem::new("training_seed", message));
    }
    Ok(())
}

/// What the copies of the program in one cell share.
struct SharedProgram {
    program: Program,
    game: &'static str,
    setup: Json,
    params: Json,
    /// Set if it learns.
    episodes: Option<i64>,
    move_timeout: Duration,
    game_timeout: Option<Duration>,
    warning: Once,
    notice: Once,
}

impl SharedProgram {
    fn new(game: &'static str, setup: &Params, params: &Params) -> Result<Self, Fault> {
        // `seat` in a set-up says how the runner seats the agents, and would be mistaken for the
        // seat in this game.
        let setup = setup.values.iter().filter(|(key, _)| *key != "seat");
        Ok(Self {
            program: Program::new(params)?,
            game,
            setup: setup.map(|(key, value)| (key, json!(value))).collect(),
            params: params.table("params").map(|(key, value)| (key, json!(value))).collect(),
            episodes: params.get("episodes").map(|_| params.int("episodes")),
            move_timeout: Duration::from_secs_f64(params.float("move_timeout")),
            game_timeout: seconds(params, "game_timeout"),
            warning: Once::new(),
            notice: Once::new(),
        })
    }

    /// A program that fails between two games is started again and loses neither, as which game
    /// comes next depends on the threads.
    fn warn_once(&self, fault: &Fault) {
        self.warning.call_once(|| warn(format!("restarting, with no game lost: {fault}")));
    }

    /// Gets a process ready for a game: the one given, or else a new one.
    fn start(
        &self,
        process: Option<Process>,
        (seat, seed, training): (Seat, u32, Option<bool>),
        cancel: &AtomicBool,
    ) -> Result<Process, Fault> {
        let when = if process.is_some() { "between two games" } else { "as it started" };
        let process = process.map_or_else(|| self.program.spawn(), Ok)?;
        let deadline = Deadline::new("start_timeout", self.program.start_timeout, cancel);
        let &Self { game, ref setup, ref params, episodes, .. } = self;
        let protocol = protocol::VERSION;
        let start =
            Message::Start { protocol, game, setup, seat, seed, params, episodes, training };

        let subject = format!("{when}, the program");
        Ok(self.ask(process, &start, &deadline, &subject, &Answer::ready)?.0)
    }

    /// Sends a message and reads the answer. A fault ends the process.
    fn ask<T>(
        &self,
        mut process: Process,
        message: &Message,
        deadline: &Deadline,
        subject: &str,
        read: &dyn Fn(&Answer) -> Result<T, Fault>,
    ) -> Result<(Process, T), Fault> {
        let line = process.send(&message.line(), deadline).and_then(|()| process.receive(deadline));
        let answer = match line {
            Ok(line) => Answer::new(line),
            Err(mut fault) => {
                if fault.kind() == FaultKind::Timeout && matches!(message, Message::Start { .. }) {
                    fault = Fault::new(fault.kind(), format!("{fault}; does it flush each line?"));
                }
                return Err(process.fail(subject, &fault));
            }
        };

        if let Some(notice) = answer.words("notice") {
            self.notice.call_once(|| warn(notice));
        }
        match read(&answer) {
            Ok(value) => Ok((process, value)),
            Err(fault) => Err(match answer.words("error") {
                Some(error) => Fault::new(FaultKind::Crash, error),
                None => process.fail(subject, &fault),
            }),
        }
    }
}

/// One seat's copy of the program. After a fault it has no process, until the next game.
struct Link {
    shared: Arc<SharedProgram>,
    process: Option<Process>,
    /// The time that its moves have taken in this game.
    spent: Duration,
    /// Set for a learner, by whoever trains it.
    training: Option<bool>,
    /// Whether it has had a start message and no end yet.
    is_playing: bool,
    /// A learner's view and score now, and its score when it last moved.
    observed: Option<(Json, f64)>,
    last_score: Option<f64>,
}

impl Link {
    fn new(shared: Arc<SharedProgram>) -> Self {
        Self {
            shared,
            process: None,
            spent: Duration::ZERO,
            training: None,
            is_playing: false,
            observed: None,
            last_score: None,
        }
    }

    fn start(&mut self, seat: Seat, seats: usize, context: &mut Context) -> Result<(), Fault> {
        let shared = &self.shared;
        let process = self.process.take();
        let training = self.training;
        if shared.episodes.is_some() && training.is_none() {
            let message = "only a run trains an outside agent; here, leave `episodes` out";
            return Err(Fault::new(FaultKind::Unusable, message));
        }

        let game = (seat, context.rng().next_u32(), training);
        let cancel = context.cancel_flag();
        let start = || {
            match process.map(|process| shared.start(Some(process), game, cancel)) {
                // A new process would have learned nothing.
                Some(Err(fault)) if !cancel.load(Relaxed) && training.is_none() => {
                    shared.warn_once(&fault)
                }
                Some(started) => return started,
                None => {}
            }
            shared.start(None, game, cancel)
        };

        let trial =
            |trial| shared.start(None, (trial as usize % seats, trial, training), cancel).is_ok();
        self.process = Some(shared.program.judge_start(start, trial, cancel)?);
        self.spent = Duration::ZERO;
        self.is_playing = true;
        self.last_score = None;
        Ok(())
    }

    /// The index of its move in `legal`.
    fn choose(
        &mut self,
        view: &dyn Fn() -> Json,
        legal: &[Json],
        cancel: &AtomicBool,
    ) -> Result<(usize, u64), Fault> {
        let Some(process) = self.process.take() else {
            return Err(Fault::new(FaultKind::Crash, "the program is not running"));
        };
        let (state, score) = self.observed.take().unzip();
        let reward = score.map(|score| number(score - self.last_score.unwrap_or(score)));
        let request = Message::Move { state: state.unwrap_or_else(view), legal, reward };
        self.last_score = score;

        let shared = &self.shared;
        let rest = shared.game_timeout.map(|limit| (limit, limit.saturating_sub(self.spent)));
        let deadline = Deadline::new("move_timeout", shared.move_timeout, cancel);
        let deadline = deadline.or("game_timeout", rest);
        let read = |answer: &Answer| Ok((answer.chosen(legal)?, answer.nodes()));
        let (process, chosen) = shared.ask(process, &request, &deadline, "the program", &read)?;

        self.spent += deadline.elapsed();
        self.process = Some(process);
        Ok(chosen)
    }

    fn finish(&mut self, contest: &Contest, outcome: Outcome) {
        let state = self.observed.take().map(|(state, _)| state);
        // Another seat can forfeit before this one has started.
        let was_playing = std::mem::take(&mut self.is_playing);
        let Some(process) = self.process.as_mut().filter(|_| was_playing) else { return };

        let score = f64::from(outcome.score) * contest.score_unit();
        let end = Message::End {
            outcome: match outcome.ending {
                Ending::WIN => "win",
                Ending::DRAW if contest.is_match() => "draw",
                _ => "loss",
            },
            score: number(score),
            ending: contest.endings()[usize::from(outcome.ending.0)],
            steps: outcome.steps,
            reward: self.training.map(|_| number(score - self.last_score.unwrap_or(0.0))),
            state,
        };
        process.notify(&end.line());
    }
}

struct Outside<G: Game> {
    link: Link,
    legal: Vec<G::Move>,
}

impl<G: Game> Agent<G> for Outside<G> {
    fn start(&mut self, game: &G, seat: Seat, context: &mut Context) -> Result<(), Fault> {
        self.link.start(seat, game.seats(), context)
    }

    fn choose(
        &mut self,
        game: &G,
        view: G::View<'_>,
        context: &mut Context,
    ) -> Result<G::Move, Fault> {
        self.legal.clear();
        game.legal_moves(view, &mut self.legal);
        let legal: Vec<_> = self.legal.iter().map(|mv| game.move_json(*mv)).collect();
        let (index, nodes) =
            self.link.choose(&|| game.view_json(view), &legal, context.cancel_flag())?;
        context.count(0, nodes);
        Ok(self.legal[index])
    }

    fn finish(&mut self, _: &G, outcome: Outcome) {
        self.link.finish(&G::FACTS.contest, outcome);
    }

    fn set_training(&mut self, training: bool) {
        self.link.training = self.link.shared.episodes.map(|_| training);
    }

    fn observe(&mut self, game: &G, view: G::View<'_>, score: i32) {
        let score = f64::from(score) * G::FACTS.contest.score_unit();
        self.link.observed = self.link.training.map(|_| (game.view_json(view), score));
    }
}
