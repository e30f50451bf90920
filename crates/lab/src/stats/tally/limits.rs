//! The outcomes that can be summed.

use arena_core::model::{Outcome, Scoring};

/// The largest score of one game, either way, in the game's unit. The sum of squares over a cell's
/// games then fits into 128 bits, with room for thousands of times the most games that it can have.
pub const MAX_SCORE: u64 = 1_000_000_000_000;

/// Why an outcome cannot be counted. It displays as what follows the game's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum InvalidOutcome {
    #[error(
        "has ending {ending}, but the game declares only endings 0 to {last}; name every ending \
         in its `Scoring`"
    )]
    UndeclaredEnding { ending: u16, last: usize },
    #[error(
        "has a score of {0} units, but the limit is 10^12 either way; count the game's scores in \
         a larger unit"
    )]
    ScoreTooLarge(i64),
}

/// Fails if an outcome must not be added to a tally.
#[inline]
pub(crate) fn check_outcome(outcome: &Outcome, scoring: &Scoring) -> Result<(), InvalidOutcome> {
    let ending = outcome.ending.0;
    if usize::from(ending) >= scoring.endings.len() {
        let last = scoring.endings.len().saturating_sub(1);
        return Err(InvalidOutcome::UndeclaredEnding { ending, last });
    }
    if outcome.score.unsigned_abs() > MAX_SCORE {
        return Err(InvalidOutcome::ScoreTooLarge(outcome.score));
    }
    Ok(())
}
