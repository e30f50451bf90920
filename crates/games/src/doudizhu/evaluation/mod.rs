//! Two ways to judge a hand by the plays into which it falls.

mod decomposition;
mod split;

pub(super) use decomposition::for_each_piece;
pub(super) use split::{CategoryWeights, Split, has_control, resource};
