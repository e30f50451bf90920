//! 95% confidence intervals for means and proportions. They know nothing of games but deals.

pub(super) mod distribution;
mod estimate;
pub(super) mod proportion;
mod ratio;
pub(super) mod sample;
mod variance;

pub use estimate::Estimate;
pub use ratio::Ratio;
pub use sample::Sample;
pub(super) use variance::Variance;
