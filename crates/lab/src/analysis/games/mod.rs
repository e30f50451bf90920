//! What is read from single games, and not from their sums.

pub mod histograms;
pub mod per_game;
pub mod sampling;
