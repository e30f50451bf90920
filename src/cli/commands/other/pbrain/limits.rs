//! A manager's limits, as parameters of the agent.

use std::time::Duration;

use arena_core::model::{Kind, Param, Params, Value};
use arena_lab::spec::Override;

/// A move may use this share of what is left on the game's clock.
const SHARE_OF_GAME: f64 = 1.0 / 15.0;
/// The share of a move's time that the search gets, and the seconds set aside besides. An engine
/// that is late loses.
const SHARE_OF_TURN: f64 = 0.85;
const MARGIN: f64 = 0.015;
/// The MiB that are set aside for all but the agent's table.
const OWN_MEMORY: i64 = 20;

/// Times are in seconds.
#[derive(Default)]
pub(super) struct Limits {
    turn: Option<f64>,
    game: Option<f64>,
    left: Option<f64>,
    nodes: Option<i64>,
    depth: Option<i64>,
    /// In MiB.
    memory: Option<i64>,
}

impl Limits {
    /// Takes in an `INFO` key, in upper case.
    pub fn set(&mut self, key: &str, value: i64) {
        let seconds = value as f64 / 1000.0;
        match key {
            "TIMEOUT_TURN" => self.turn = Some(seconds),
            "TIMEOUT_MATCH" => {
                self.game = (value > 0).then_some(seconds);
                self.new_game();
            }
            "TIME_LEFT" => self.left = (value < i32::MAX.into()).then_some(seconds),
            "MAX_NODE" => self.nodes = Some(value),
            "MAX_DEPTH" => self.depth = Some(value),
            "MAX_MEMORY" => self.memory = (value > 0).then_some(value >> 20),
            _ => {}
        }
    }

    pub fn new_game(&mut self) {
        self.left = self.game;
    }

    /// Runs the game's clock, as not every manager sends `time_left`.
    pub fn spend(&mut self, time: Duration) {
        self.left = self.left.map(|left| left - time.as_secs_f64());
    }

    /// The limits that an agent has parameters for. A tighter one from the flags stays, and a
    /// count out of range is how managers say "no limit".
    pub fn overrides(&self, declared: &[Param], flags: &Params) -> Vec<Override> {
        let shares = self.turn.into_iter().chain(self.left.map(|left| left * SHARE_OF_GAME));
        let time = shares.reduce(f64::min).map(|time| time * SHARE_OF_TURN - MARGIN);
        let to_override = |param: &Param| {
            let value = match (&*param.name, &param.kind) {
                ("move_time", Kind::Float(range)) => {
                    Value::Float(time?.clamp(*range.start(), *range.end()))
                }
                ("budget", Kind::Int(range)) => {
                    Value::Int(self.nodes.filter(|n| range.contains(n))?)
                }
                ("depth", Kind::Int(range)) => {
                    Value::Int(self.depth.filter(|n| range.contains(n))?)
                }
                ("memory", Kind::Int(range)) => {
                    Value::Int((self.memory? - OWN_MEMORY).clamp(*range.start(), *range.end()))
                }
                _ => return None,
            };
            if flags.is_given(&param.name) && flags.float(&param.name) <= value.as_number()? {
                return None;
            }
            Override::parse(&format!("agent.{}={value}", param.name)).ok()
        };
        declared.iter().filter_map(to_override).collect()
    }
}
