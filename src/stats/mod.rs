//! From records to figures: intervals, paired tests, Elo ratings and stopping rules.
//!
//! Everything derives from integer sums, so the order of games cannot change a result.

#[cfg(test)]
mod coverage;
mod distribution;
mod elo;
mod figure;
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

pub(crate) use elo::measure as elo_measure;
pub(crate) use figure::{Figure, FigureKind, Measure, figures, measures};
pub(crate) use paired::{Difference, Differences, Meeting, holm};
pub(crate) use published::{Verdict, judge};
pub(crate) use rating::{Pairing, Ratings};
pub(crate) use ratio::{Estimate, Ratio};
pub(crate) use sample::Sample;
pub(crate) use stop::{Decision, decide, log_likelihood_ratio, next_checkpoint};
pub(crate) use tally::{FAULT_KINDS, Tally, observe};
