//! From records to figures: intervals, paired tests, Elo ratings and stopping rules.
//!
//! Everything derives from integer sums, so the order of games cannot change a result.

mod elo;
mod hypothesis;
mod interval;
mod measure;
mod paired;
mod published;
mod rating;
mod stop;
mod tally;
#[cfg(test)]
mod tests;

pub use elo::measure as elo_measure;
pub(crate) use interval::distribution::ALPHA;
pub(crate) use interval::proportion::wilson;
pub use interval::{Estimate, Ratio, Sample};
pub use measure::Estimator;
pub use paired::{Difference, Differences, PairedDeal, holm};
pub use published::{Verdict, compare_with_published};
pub use rating::{Pairing, Ratings};
pub use stop::{Decision, decide, log_likelihood_ratio, next_checkpoint};
pub(crate) use tally::{InvalidOutcome, check_outcome};
pub use tally::{MAX_SCORE, Repeats, Tally};
