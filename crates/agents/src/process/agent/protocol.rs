//! The lines that go to a `command` agent, and those that come back.

use arena_core::model::{Fault, FaultKind, Json, Seat};
use arena_core::text::words::{excerpt, truncated};
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

pub(super) const VERSION: u32 = 1;

/// How much of a program's own error or notice is kept.
const MAX_LINES: usize = 40;
const MAX_LINE_CHARS: usize = 300;
/// The most nodes that count for one move, so that no sum can overflow.
const MAX_NODES: f64 = 1e12;

/// A line to the program. The optional keys are for one that learns.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(super) enum Message<'a> {
    Start {
        protocol: u32,
        game: &'a str,
        setup: &'a Json,
        seat: Seat,
        seed: u32,
        params: &'a Json,
        #[serde(skip_serializing_if = "Option::is_none")]
        episodes: Option<i64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        training: Option<bool>,
    },
    Move {
        state: Json,
        legal: &'a [Json],
        #[serde(skip_serializing_if = "Option::is_none")]
        reward: Option<Json>,
    },
    End {
        outcome: &'a str,
        score: Json,
        ending: &'a str,
        steps: u32,
        #[serde(skip_serializing_if = "Option::is_none")]
        reward: Option<Json>,
        #[serde(skip_serializing_if = "Option::is_none")]
        state: Option<Json>,
    },
}

impl Message<'_> {
    pub fn to_line(&self) -> Vec<u8> {
        let mut line = serde_json::to_vec(self).expect("a message is plain JSON");
        line.push(b'\n');
        line
    }
}

/// A number without needless decimals.
pub(super) fn number(value: f64) -> Json {
    if value.fract() == 0.0 { json!(value as i64) } else { json!(value) }
}

/// A line from the program.
pub(super) struct Answer {
    line: String,
    json: Option<Json>,
}

/// A program's answer to [`Message::Move`].
pub(super) struct Choice<M> {
    pub chosen: M,
    /// The nodes that it says it searched.
    pub nodes: u64,
}

/// How an answer breaks the protocol. The texts are excerpts, fit to be shown.
#[derive(Debug, thiserror::Error)]
pub(super) enum ProtocolError {
    #[error("wrote {line} in place of {expected}; anything but JSON must go to stderr")]
    NotJson { line: String, expected: &'static str },
    #[error("wrote {line} in place of {expected}")]
    MissingKey { line: String, expected: &'static str },
    #[error("is not ready: it wrote {line}")]
    NotReady { line: String },
    #[error("chose {chosen}, which is not among the legal moves {legal}")]
    IllegalMove { chosen: String, legal: String },
}

impl From<ProtocolError> for Fault {
    fn from(error: ProtocolError) -> Self {
        let kind = match error {
            ProtocolError::IllegalMove { .. } => FaultKind::IllegalMove,
            _ => FaultKind::Crash,
        };
        Self::new(kind, error.to_string())
    }
}

impl Answer {
    pub fn new(line: String) -> Self {
        Self { json: serde_json::from_str(&line).ok(), line }
    }

    /// Reads an answer to [`Message::Start`].
    pub fn ready(&self) -> Result<(), ProtocolError> {
        if *self.require("ready", r#"{"ready":true}"#)? == true {
            Ok(())
        } else {
            Err(ProtocolError::NotReady { line: excerpt(&self.line) })
        }
    }

    /// Reads an answer to [`Message::Move`]. `read_move` gives the legal move that a value means.
    pub fn choice<M>(
        &self,
        legal: &[Json],
        read_move: impl FnOnce(&Json) -> Option<M>,
    ) -> Result<Choice<M>, ProtocolError> {
        let written = self.require("move", r#"{"move":...}"#)?;
        let Some(chosen) = read_move(written) else {
            return Err(ProtocolError::IllegalMove {
                chosen: excerpt(&written.to_string()),
                legal: excerpt(&json!(legal).to_string()),
            });
        };
        let nodes = self.get("nodes").and_then(Json::as_f64).unwrap_or(0.0);
        Ok(Choice { chosen, nodes: nodes.min(MAX_NODES) as u64 })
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
