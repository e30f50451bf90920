//! The `command` agent: a program that plays any game over JSON lines.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Once};
use std::time::Duration;

use serde::Serialize;
use serde_json::json;

use super::{Deadline, Process, Program, excerpt, seconds, warn};
use crate::model::{
    Agent, AgentType, Context, Ending, Fault, FaultKind, Game, Json, Outcome, Param, Params, Seat,
};

const PROTOCOL: u32 = 1;

pub(crate) fn command<G: Game>() -> AgentType<G> {
    let help = "Runs a program of yours, which plays over JSON lines";
    AgentType::prepared("command", help, |_: &G, params, preparation| {
        let shared = Arc::new(SharedProgram::new(G::FACTS.name, preparation.setup, params)?);
        Ok(move |_: &G| Outside::<G> {
            shared: shared.clone(),
            process: None,
            spent: Duration::ZERO,
            legal: Vec::new(),
        })
    })
    .params(Program::params())
    .params([
        Param::table("params", "Values that the program gets in the start message"),
        Program::time_param("move_timeout", "Seconds that it may take for a move").default(10),
        Program::time_param("game_timeout", "Seconds that it may take for all its moves in a game"),
    ])
    .resolve(|_, params, lookup| Program::resolve(params, lookup))
    .outside()
}

/// A line to the program.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Message<'a> {
    Start { protocol: u32, game: &'a str, setup: &'a Json, seat: Seat, seed: u32, params: &'a Json },
    Move { state: Json, legal: &'a [Json] },
    End { outcome: &'a str, score: Json, ending: &'a str, steps: u32 },
}

impl Message<'_> {
    fn line(&self) -> Vec<u8> {
        let mut line = serde_json::to_vec(self).expect("a message is plain JSON");
        line.push(b'\n');
        line
    }

    fn ask(&self, process: &mut Process, deadline: &Deadline) -> Result<String, Fault> {
        process.send(&self.line(), deadline)?;
        process.receive(deadline)
    }
}

/// What the copies of the program in one cell share.
struct SharedProgram {
    program: Program,
    game: &'static str,
    setup: Json,
    params: Json,
    move_timeout: Duration,
    game_timeout: Option<Duration>,
    warning: Once,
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
            move_timeout: Duration::from_secs_f64(params.float("move_timeout")),
            game_timeout: seconds(params, "game_timeout"),
            warning: Once::new(),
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
        seat: Seat,
        seed: u32,
        cancel: &AtomicBool,
    ) -> Result<Process, Fault> {
        let when = if process.is_some() { "between two games" } else { "as it started" };
        let mut process = process.map_or_else(|| self.program.spawn(), Ok)?;
        let deadline = Deadline::new("start_timeout", self.program.start_timeout, cancel);
        let Self { game, setup, params, .. } = self;
        let start = Message::Start { protocol: PROTOCOL, game, setup, seat, seed, params };
        if let Err(mut fault) = start.ask(&mut process, &deadline).and_then(read_ready) {
            if fault.kind() == FaultKind::Timeout {
                fault = Fault::new(fault.kind(), format!("{fault}; does it flush each line?"));
            }
            return Err(process.fail(&format!("{when}, the program"), &fault));
        }

        Ok(process)
    }
}

/// One seat's copy of the program. After a fault it has no process, until the next game.
struct Outside<G: Game> {
    shared: Arc<SharedProgram>,
    process: Option<Process>,
    /// The time that its moves have taken in this game.
    spent: Duration,
    legal: Vec<G::Move>,
}

impl<G: Game> Agent<G> for Outside<G> {
    fn start(&mut self, game: &G, seat: Seat, context: &mut Context) -> Result<(), Fault> {
        let (seed, cancel) = (context.rng().next_u32(), context.cancel_flag());
        let (shared, process) = (&self.shared, self.process.take());
        let start = || {
            let reused = process.map(|process| shared.start(Some(process), seat, seed, cancel));
            match reused {
                Some(Err(fault)) if !cancel.load(Relaxed) => shared.warn_once(&fault),
                Some(started) => return started,
                None => {}
            }
            shared.start(None, seat, seed, cancel)
        };

        let trial =
            |trial| shared.start(None, trial as usize % game.seats(), trial, cancel).is_ok();
        self.spent = Duration::ZERO;
        self.process = Some(shared.program.judge_start(start, trial, cancel)?);
        Ok(())
    }

    fn choose(
        &mut self,
        game: &G,
        view: G::View<'_>,
        context: &mut Context,
    ) -> Result<G::Move, Fault> {
        let Some(mut process) = self.process.take() else {
            return Err(Fault::new(FaultKind::Crash, "the program is not running"));
        };
        self.legal.clear();
        game.legal_moves(view, &mut self.legal);
        let legal: Vec<_> = self.legal.iter().map(|mv| game.move_json(*mv)).collect();
        let request = Message::Move { state: game.view_json(view), legal: &legal };

        let rest = self.shared.game_timeout.map(|limit| (limit, limit.saturating_sub(self.spent)));
        let deadline =
            Deadline::new("move_timeout", self.shared.move_timeout, context.cancel_flag());
        let answer = request.ask(&mut process, &deadline.or("game_timeout", rest));
        self.spent += deadline.elapsed();
        match answer.and_then(|line| read_move(&line, &legal)) {
            Ok(index) => {
                self.process = Some(process);
                Ok(self.legal[index])
            }
            Err(fault) => Err(process.fail("the program", &fault)),
        }
    }

    fn finish(&mut self, _: &G, outcome: Outcome) {
        let Some(process) = &mut self.process else { return };
        let contest = G::FACTS.contest;
        let score = f64::from(outcome.score) * contest.score_unit();
        let end = Message::End {
            outcome: match outcome.ending {
                Ending::WIN => "win",
                Ending::DRAW if contest.is_match() => "draw",
                _ => "loss",
            },
            score: if score.fract() == 0.0 { json!(score as i64) } else { json!(score) },
            ending: contest.endings()[usize::from(outcome.ending.0)],
            steps: outcome.steps,
        };
        process.notify(&end.line());
    }
}

/// The value of `key` in a line that should look like `shape`.
fn read_key(line: &str, key: &str, shape: &str) -> Result<Json, Fault> {
    let parsed = serde_json::from_str::<Json>(line);
    let hint = if parsed.is_ok() { "" } else { "; anything but JSON must go to stderr" };
    parsed.ok().and_then(|mut answer| Some(answer.get_mut(key)?.take())).ok_or_else(|| {
        Fault::new(FaultKind::Crash, format!("wrote {} in place of {shape}{hint}", excerpt(line)))
    })
}

fn read_ready(line: String) -> Result<(), Fault> {
    if read_key(&line, "ready", r#"{"ready":true}"#)? == true {
        return Ok(());
    }
    Err(Fault::new(FaultKind::Crash, format!("is not ready: it wrote {}", excerpt(&line))))
}

/// The index in `legal` of the move in a line.
fn read_move(line: &str, legal: &[Json]) -> Result<usize, Fault> {
    let chosen = read_key(line, "move", r#"{"move":...}"#)?;
    legal.iter().position(|mv| same(mv, &chosen)).ok_or_else(|| {
        let (chosen, legal) = (excerpt(&chosen.to_string()), excerpt(&json!(legal).to_string()));
        let message = format!("chose {chosen}, which is not among the legal moves {legal}");
        Fault::new(FaultKind::IllegalMove, message)
    })
}

/// Equality under which 3.0 is 3, as many languages have one type of number.
fn same(a: &Json, b: &Json) -> bool {
    match (a, b) {
        (Json::Number(a), Json::Number(b)) if a.is_f64() || b.is_f64() => a.as_f64() == b.as_f64(),
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        _ => a == b,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Rng;

    #[test]
    fn a_move_is_legal_illegal_or_garbage() {
        let legal = [json!([0, 1]), json!([2, 3]), json!("pass")];
        let read = |line| read_move(line, &legal).map_err(|fault| fault.kind());
        assert_eq!(read(r#"{"note":1, "move": [2.0, 3]}"#), Ok(1));
        assert_eq!(read(r#"{"move":"pass"}"#), Ok(2));

        for line in [r#"{"move":[2,3,4]}"#, r#"{"move":null}"#, r#"{"move":[2.5,3]}"#] {
            assert_eq!(read(line), Err(FaultKind::IllegalMove), "{line}");
        }

        for line in ["[2,3]", r#"{"ready":true}"#, "thinking...", r#"{"move":[2,3]"#] {
            assert_eq!(read(line), Err(FaultKind::Crash), "{line}");
        }
    }

    #[test]
    fn a_damaged_answer_is_a_short_fault_or_the_same_move() {
        let (mut rng, legal) = (Rng::from_seed(2), [json!([12, 7])]);
        for _ in 0..5000 {
            let mut line = br#"{"move":[12,7]}"#.to_vec();
            let at = rng.below(line.len() as u32) as usize;
            let damage = vec![rng.pick(b"[]{}\",:-e.9 \0\xff"); rng.pick(&[0, 1, 2, 500])];
            line.splice(at..at + rng.below(2) as usize, damage);
            let line = String::from_utf8_lossy(&line);
            match read_move(&line, &legal) {
                Ok(_) => assert_eq!(line.replace(' ', ""), r#"{"move":[12,7]}"#),
                Err(fault) => assert!(fault.to_string().chars().count() < 200),
            }
        }
    }
}
