//! The cells behind a row: which go together under `--by` and `--over`, and their sums.
//!
//! Cells meet the same deals, so their games are not independent. All the games of one deal
//! therefore count as one observation, which takes the games themselves and not just their sums.

mod deals;
mod group;
mod grouping;
mod league;
mod ranking;

pub(super) use deals::{DealSum, Quantity, Repeated, add_deals, chunks, ratios, samples};
pub use group::{Group, Member, Part, Split};
pub use grouping::Pooling;
pub(super) use grouping::{LabelledGroup, group_cells};
pub use ranking::{HeadToHead, Points, Standing};
pub(super) use ranking::{has_players, standings};
