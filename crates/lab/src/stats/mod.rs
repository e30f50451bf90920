//! From records to figures: intervals, paired tests, Elo ratings and stopping rules.
//!
//! Everything derives from integer sums, so the order of games cannot change a result.

#[cfg(test)]
mod coverage;
mod distribution;
mod elo;
mod figure;
mod forfeits;
mod paired;
mod published;
mod rating;
mod ratio;
mod repeats;
mod sample;
mod share;
mod stop;
mod tally;
#[cfg(test)]
mod tests;

pub use elo::measure as elo_measure;
pub use figure::{FigureKind, Measure, measures};
pub use forfeits::{FORFEIT_KINDS, ForfeitKind};
pub use paired::{Difference, Differences, Meeting, holm};
pub use published::{Verdict, judge};
pub use rating::{Pairing, Ratings};
pub use ratio::{Estimate, Ratio};
pub use sample::Sample;
pub use stop::{Decision, decide, log_likelihood_ratio, next_checkpoint};
pub use tally::{FAULT_KINDS, Tally, observe};
