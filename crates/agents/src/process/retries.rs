//! Asking a program for the same move again: after an illegal one, or when it says to try later.

use std::time::Duration;

use arena_core::model::{Fault, FaultKind, Param, Params};
use arena_core::text::words;

/// Waits double up to this, unless the program asks for more.
const MAX_BACKOFF: Duration = Duration::from_secs(60);
/// A program that asks for more than this is not waited for.
const MAX_WAIT: Duration = Duration::from_secs(3600);
const DEFAULT_LIMIT: i64 = 8;

/// A program's wish to be asked again later.
pub struct Postponement {
    /// How much later.
    pub seconds: f64,
    /// Its own words for why.
    pub reason: Option<String>,
}

/// How often a program may yet be asked again. Each move starts with a fresh copy.
#[derive(Clone, Copy, Debug)]
pub struct Retries {
    illegal_moves_left: i64,
    waits: i64,
    max_waits: i64,
}

impl Retries {
    /// The parameters that it reads.
    pub(super) fn params() -> [Param; 2] {
        [
            Param::int("illegal_retries", 0..=100, "Times that an illegal move is asked for again")
                .computed_default("0"),
            Param::int("retry_limit", 0..=1000, "Times that it may put one move off")
                .computed_default(&DEFAULT_LIMIT.to_string())
                .cosmetic(),
        ]
    }

    /// Those of a move that has not been asked for yet.
    pub fn of(params: &Params) -> Self {
        Self {
            illegal_moves_left: params.optional_int("illegal_retries").unwrap_or(0),
            waits: 0,
            max_waits: params.optional_int("retry_limit").unwrap_or(DEFAULT_LIMIT),
        }
    }

    /// Whether to ask again after an illegal move.
    pub fn after_illegal_move(&mut self) -> bool {
        self.illegal_moves_left -= 1;
        self.illegal_moves_left >= 0
    }

    /// How long to wait for a program that puts its answer off. It fails once that is given up on.
    pub fn wait(
        &mut self,
        Postponement { seconds, reason }: Postponement,
    ) -> Result<Duration, Fault> {
        let give_up = |cause: &str| {
            let reason = reason.as_ref().map_or(String::new(), |reason| format!(" ({reason})"));
            Err(Fault::new(FaultKind::Unavailable, format!("it {cause}{reason}")))
        };
        let asked = Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX);
        if asked > MAX_WAIT {
            return give_up("cannot answer within an hour");
        }
        if self.waits == self.max_waits {
            let times = words::counted(self.waits as u64 + 1, "time");
            return give_up(&format!("put one move off {times}, which is over `retry_limit`"));
        }

        let doubled = asked.saturating_mul(1 << self.waits.min(30));
        self.waits += 1;
        Ok(doubled.min(MAX_BACKOFF).max(asked))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_double_up_to_a_minute_and_then_end() {
        let after = |seconds| Postponement { seconds, reason: None };
        let mut retries = Retries::of(&Params::default());
        let waits = std::iter::from_fn(|| retries.wait(after(2.0)).ok()).map(|wait| wait.as_secs());
        assert_eq!(waits.collect::<Vec<_>>(), [2, 4, 8, 16, 32, 60, 60, 60]);

        let first_wait = |seconds| Retries::of(&Params::default()).wait(after(seconds)).ok();
        assert_eq!(first_wait(90.0), Some(Duration::from_secs(90)));
        assert_eq!(first_wait(-1.0), Some(Duration::ZERO));
        assert_eq!(first_wait(1e300), None);
    }
}
