//! How much an engine may think, as it is told and as it is enforced.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use arena_agents::process::{Deadline, Program, seconds};
use arena_core::model::{Lookup, Param, Params, Problem};

/// How far an engine may overrun its clock before it loses. A busy machine delays every process.
const GRACE: Duration = Duration::from_secs(3);
/// The clock of an engine that is limited by nodes or depth. To some engines 0 means "no limit"
/// and to others "at once", so it gets one that never runs out.
const NO_CLOCK: Duration = Duration::from_secs(24 * 3600);

/// The protocol's `time_left` for a game without a limit.
const UNLIMITED_MILLISECONDS: u128 = 2_147_483_647;

pub(super) struct Limits {
    move_time: Option<Duration>,
    game_time: Option<Duration>,
    move_timeout: Duration,
    /// The other `INFO` keys, with their values.
    info: Vec<(String, String)>,
}

impl Limits {
    pub fn params() -> [Param; 7] {
        [
            Param::int("nodes", 1..=1_000_000_000_000, "Nodes a move, sent as `max_node`"),
            Param::int("depth", 1..=1000, "Plies to search, sent as `max_depth`"),
            Program::time_param("move_time", "Seconds a move on its clock")
                .computed_default("1 if no other limit is set"),
            Program::time_param("game_time", "Seconds a game on its clock"),
            Param::int("memory", 1..=1 << 20, "MiB of memory, sent as `max_memory`"),
            Param::table("info", "Other `INFO` keys and their values"),
            Program::time_param("move_timeout", "Seconds after which a move loses the game")
                .computed_default("3 more than its clock; 60 without one"),
        ]
    }

    pub fn resolve(params: &mut Params, lookup: &mut Lookup) -> Result<(), Problem> {
        if !["nodes", "depth", "move_time", "game_time"].iter().any(|key| params.get(key).is_some())
        {
            params.set("move_time", 1.0);
        }

        let clock = seconds(params, "move_time").or(seconds(params, "game_time"));
        if clock.is_some() {
            lookup.mark_clocked();
        }

        params
            .set_default("move_timeout", clock.map_or(60.0, |clock| (clock + GRACE).as_secs_f64()));
        for (key, value) in params.table("info") {
            if key.contains(char::is_whitespace) || value.to_string().contains(['\r', '\n']) {
                let message = "an `info` key must be one word, and its value one line";
                return Err(Problem::new(&format!("info.{key}"), message));
            }
        }

        Ok(())
    }

    pub fn new(params: &Params) -> Self {
        let mut info = Vec::new();
        for (param, key, unit) in
            [("nodes", "max_node", 1), ("depth", "max_depth", 1), ("memory", "max_memory", 1 << 20)]
        {
            if let Some(limit) = params.optional_int(param) {
                info.push((key.to_owned(), (limit * unit).to_string()));
            }
        }
        info.extend(params.table("info").map(|(key, value)| (key.to_owned(), value.to_string())));

        Self {
            move_time: seconds(params, "move_time"),
            game_time: seconds(params, "game_time"),
            move_timeout: Duration::from_secs_f64(params.float("move_timeout")),
            info,
        }
    }

    pub fn has_clock(&self) -> bool {
        self.move_time.or(self.game_time).is_some()
    }

    /// The lines that follow `START`.
    pub fn settings(&self) -> String {
        let turn = milliseconds(self.move_time.or(self.game_time).unwrap_or(NO_CLOCK));
        let game = self.game_time.map_or(0, milliseconds);
        let mut lines = format!("INFO timeout_turn {turn}\nINFO timeout_match {game}\n");
        lines += &self.time_left(Duration::ZERO);
        for (key, value) in &self.info {
            lines += &format!("INFO {key} {value}\n");
        }
        lines
    }

    /// The line that precedes every move. Some engines do not move without it.
    pub fn time_left(&self, spent: Duration) -> String {
        let left = match self.game_time {
            Some(time) => milliseconds(time.saturating_sub(spent)),
            None => UNLIMITED_MILLISECONDS,
        };
        format!("INFO time_left {left}\n")
    }

    pub fn deadline<'a>(&self, spent: Duration, cancel: &'a AtomicBool) -> Deadline<'a> {
        let deadline = Deadline::new("move_timeout", self.move_timeout, cancel);
        match self.game_time {
            Some(time) => {
                deadline.with_budget("game_time", time, (time + GRACE).saturating_sub(spent))
            }
            None => deadline,
        }
    }
}

/// At least 1, as 0 has another meaning.
fn milliseconds(time: Duration) -> u128 {
    ((time.as_micros() + 500) / 1000).max(1)
}
