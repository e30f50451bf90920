//! The lines that go to a `command` agent, and those that come back.

use arena_core::model::{Facts, Fault, FaultKind, Json, Outcome, Params, Scoring, shortest_json};
use arena_core::play::Seating;
use arena_core::text::words::{excerpt, truncated};
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::Counter;
use crate::process::Postponement;

const VERSION: u32 = 1;

/// How much of a program's own error or notice is kept.
const MAX_LINES: usize = 40;
const MAX_LINE_CHARS: usize = 300;

/// The `start` message of an agent with these parameters, but for what changes from game to game.
pub fn start_message(game: &Facts, setup: &Params, params: &Params) -> Json {
    // `seat` in a set-up says how the runner seats the agents, and would be mistaken for the seat
    // in this game.
    let setup = setup.values.iter().filter(|(key, _)| *key != Seating::KEY);
    let mut message = json!({
        "type": "start",
        "protocol": VERSION,
        "game": game.name,
        "setup": setup.map(|(key, value)| (key, json!(value))).collect::<Json>(),
        "seat": 0,
        "seed": 0,
        "params": params.table("params").map(|(key, value)| (key, json!(value))).collect::<Json>(),
    });
    if let Some(code) = &game.python_code {
        message["game_code"] = json!(code);
    }
    if let Some(episodes) = params.get("episodes") {
        message["episodes"] = json!(episodes);
    }
    message
}

/// The `move` message.
#[derive(Serialize)]
#[serde(tag = "type", rename = "move")]
pub(super) struct MoveMessage<'a> {
    pub state: Json,
    pub legal: &'a [Json],
    /// For a program that learns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reward: Option<Json>,
    /// What was wrong with its last answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub illegal: Option<String>,
}

/// The `end` message for a seat with this outcome.
pub fn end_message(scoring: &Scoring, outcome: Outcome) -> Json {
    json!({
        "type": "end",
        "outcome": scoring.verdict(outcome),
        "score": shortest_json(scoring.score(outcome)),
        "ending": scoring.ending_name(outcome.ending),
        "steps": outcome.steps,
    })
}

/// The message that asks a program, after `end`, for its measures of the whole game.
pub(super) fn measures_message() -> Json {
    json!({ "type": "measures" })
}

pub(super) fn to_line(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).expect("a message is plain JSON");
    line.push(b'\n');
    line
}

/// The fault of a program whose move is not among the legal ones.
pub fn illegal_move(chosen: &Json, legal: &[Json]) -> Fault {
    let chosen = excerpt(&chosen.to_string());
    let legal = excerpt(&json!(legal).to_string());
    let message = format!("chose {chosen}, which is not among the legal moves {legal}");
    Fault::new(FaultKind::IllegalMove, message)
}

/// A line from the program.
pub(super) struct Answer {
    line: String,
    json: Option<Json>,
}

/// A program's answer to a [`MoveMessage`].
pub(super) struct Choice<M> {
    pub chosen: M,
    /// The nodes that it says it searched.
    pub nodes: u64,
}

/// How an answer breaks the protocol. The texts are excerpts, fit to be shown.
#[derive(Debug, thiserror::Error)]
enum ProtocolError {
    #[error("wrote {line} in place of {expected}; anything but JSON must go to stderr")]
    NotJson { line: String, expected: &'static str },
    #[error("wrote {line} in place of {expected}")]
    MissingKey { line: String, expected: &'static str },
    #[error("is not ready: it wrote {line}")]
    NotReady { line: String },
}

impl From<ProtocolError> for Fault {
    fn from(error: ProtocolError) -> Self {
        Self::new(FaultKind::Crash, error.to_string())
    }
}

impl Answer {
    pub fn new(line: String) -> Self {
        let json = serde_json::from_str(&line).ok().or_else(|| with_non_numbers_quoted(&line));
        Self { json, line }
    }

    /// Reads an answer to `start`.
    pub fn ready(&self) -> Result<(), Fault> {
        if *self.require("ready", r#"{"ready":true}"#)? == true {
            Ok(())
        } else {
            Err(ProtocolError::NotReady { line: excerpt(&self.line) }.into())
        }
    }

    /// Reads an answer to `move`. `read_move` gives the legal move that a value means.
    pub fn choice<M>(
        &self,
        legal: &[Json],
        read_move: impl FnOnce(&Json) -> Option<M>,
    ) -> Result<Choice<M>, Fault> {
        let written = self.require("move", r#"{"move":...}"#)?;
        let chosen = read_move(written).ok_or_else(|| illegal_move(written, legal))?;
        let nodes = self.get("nodes").and_then(Json::as_f64).unwrap_or(0.0);
        Ok(Choice { chosen, nodes: (nodes as u64).min(Counter::MAX) })
    }

    /// The measures that it reports.
    pub fn measures(&self) -> Option<&Json> {
        self.get("measures").filter(|measures| !measures.is_null())
    }

    /// Reads an answer to the [`measures_message`].
    pub fn final_measures(&self) -> Result<Json, Fault> {
        Ok(self.require("measures", r#"{"measures":{...}}"#)?.clone())
    }

    /// Whether this answer to `start` says that the program wants the [`measures_message`].
    pub fn offers_measures(&self) -> bool {
        self.get("ask_measures").is_some_and(|offer| *offer == true)
    }

    /// Whether the program says that it relies on a server.
    pub fn is_remote(&self) -> bool {
        self.get("remote").is_some_and(|remote| *remote == true)
    }

    /// When to ask again, if the program puts its answer off.
    pub fn retry(&self) -> Option<Postponement> {
        let has_answer = self.get("move").or(self.get("ready")).is_some();
        let seconds = self.get("retry").filter(|_| !has_answer)?.as_f64()?;
        Some(Postponement { seconds, reason: self.text("error") })
    }

    /// The program's own text under `key`, made safe to show.
    pub fn text(&self, key: &str) -> Option<String> {
        let text = self.get(key)?.as_str()?.trim();
        let mut lines = text.lines().take(MAX_LINES).map(|line| truncated(line, MAX_LINE_CHARS));
        (!text.is_empty()).then(|| lines.join("\n"))
    }

    fn get(&self, key: &str) -> Option<&Json> {
        self.json.as_ref()?.get(key)
    }

    /// The value of `key`, in a line that should look like `expected`.
    fn require(&self, key: &str, expected: &'static str) -> Result<&Json, ProtocolError> {
        self.get(key).ok_or_else(|| {
            let line = excerpt(&self.line);
            match self.json {
                Some(_) => ProtocolError::MissingKey { line, expected },
                None => ProtocolError::NotJson { line, expected },
            }
        })
    }
}

/// A line with measures as Python's `json` writes those that are not finite. As text, they are
/// refused by name, where a line that is not JSON would lose the game.
fn with_non_numbers_quoted(line: &str) -> Option<Json> {
    let (head, measures) = line.split_once(r#""measures""#)?;
    let measures = measures.replace("-Infinity", r#""-inf""#).replace("Infinity", r#""inf""#);
    let measures = measures.replace("NaN", r#""NaN""#);
    serde_json::from_str(&format!(r#"{head}"measures"{measures}"#)).ok()
}

#[cfg(test)]
mod tests {
    use arena_core::model::{Rng, position};

    use super::*;

    fn read_index(line: &str, legal: &[Json]) -> Result<usize, Fault> {
        let find = |written: &Json| legal.iter().position(|mv| position::is_same(mv, written));
        Ok(Answer::new(line.to_owned()).choice(legal, find)?.chosen)
    }

    #[test]
    fn a_move_is_legal_illegal_or_garbage() {
        let legal = [json!([0, 1]), json!([2, 3]), json!("pass")];
        let read = |line| read_index(line, &legal).map_err(|fault| fault.kind());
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
        let mut rng = Rng::from_seed(2);
        let legal = [json!([12, 7])];
        for _ in 0..5000 {
            let mut line = br#"{"move":[12,7]}"#.to_vec();
            let at = rng.below(line.len() as u32) as usize;
            let damage = vec![rng.pick(b"[]{}\",:-e.9 \0\xff"); rng.pick(&[0, 1, 2, 500])];
            line.splice(at..at + rng.below(2) as usize, damage);
            let line = String::from_utf8_lossy(&line);
            match read_index(&line, &legal) {
                Ok(_) => assert_eq!(line.replace(' ', ""), r#"{"move":[12,7]}"#),
                Err(fault) => assert!(fault.to_string().chars().count() < 200),
            }
        }
    }
}
