//! The lines that go to a `command` agent, and those that come back.

use arena_core::model::{Fault, FaultKind, Json, Seat};
use arena_core::text::words::{excerpt, truncated};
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
    pub fn line(&self) -> Vec<u8> {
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

impl Answer {
    pub fn new(line: String) -> Self {
        Self { json: serde_json::from_str(&line).ok(), line }
    }

    pub fn ready(&self) -> Result<(), Fault> {
        if *self.get("ready", r#"{"ready":true}"#)? == true {
            return Ok(());
        }
        Err(Fault::new(FaultKind::Crash, format!("is not ready: it wrote {}", excerpt(&self.line))))
    }

    /// The index in `legal` of its move.
    /// The nodes that it says it searched. Anything but a count is no part of the protocol.
    pub fn nodes(&self) -> u64 {
        let nodes = self.json.as_ref().and_then(|json| json.get("nodes")?.as_f64());
        nodes.map_or(0, |nodes| nodes.min(MAX_NODES) as u64)
    }

    pub fn chosen(&self, legal: &[Json]) -> Result<usize, Fault> {
        let chosen = self.get("move", r#"{"move":...}"#)?;
        legal.iter().position(|mv| same(mv, chosen)).ok_or_else(|| {
            let chosen = excerpt(&chosen.to_string());
            let legal = excerpt(&json!(legal).to_string());
            let message = format!("chose {chosen}, which is not among the legal moves {legal}");
            Fault::new(FaultKind::IllegalMove, message)
        })
    }

    /// The program's own words under `key`, made safe to show.
    pub fn words(&self, key: &str) -> Option<String> {
        let text = self.json.as_ref()?.get(key)?.as_str()?.trim();
        let lines = text.lines().take(MAX_LINES).map(|line| truncated(line, MAX_LINE_CHARS));
        (!text.is_empty()).then(|| lines.collect::<Vec<_>>().join("\n"))
    }

    /// The value of `key` in a line that should look like `shape`.
    fn get(&self, key: &str, shape: &str) -> Result<&Json, Fault> {
        self.json.as_ref().and_then(|json| json.get(key)).ok_or_else(|| {
            let hint =
                if self.json.is_some() { "" } else { "; anything but JSON must go to stderr" };
            let line = excerpt(&self.line);
            Fault::new(FaultKind::Crash, format!("wrote {line} in place of {shape}{hint}"))
        })
    }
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
    use arena_core::model::Rng;

    use super::*;

    #[test]
    fn a_move_is_legal_illegal_or_garbage() {
        let legal = [json!([0, 1]), json!([2, 3]), json!("pass")];
        let read =
            |line: &str| Answer::new(line.into()).chosen(&legal).map_err(|fault| fault.kind());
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
            match Answer::new(line.to_string()).chosen(&legal) {
                Ok(_) => assert_eq!(line.replace(' ', ""), r#"{"move":[12,7]}"#),
                Err(fault) => assert!(fault.to_string().chars().count() < 200),
            }
        }
    }
}
