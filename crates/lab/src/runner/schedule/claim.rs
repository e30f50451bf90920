//! What a worker is handed, and what it hands back.

use std::ops::Range;

use crate::runner::Batch;
use crate::runner::recheck::RecentGames;
use crate::stats::Tally;

/// Games handed to a worker, in whole deals.
#[derive(Debug)]
pub(in crate::runner) struct Claim {
    pub cell: usize,
    pub games: Range<u64>,
    /// The first of them, if it has been played already.
    pub half_deal: Option<Batch>,
}

/// What a worker did with a claim.
#[derive(Debug, Default)]
pub(in crate::runner) struct ClaimResult {
    pub tally: Tally,
    /// The deals that it did not finish.
    pub unplayed: Range<u64>,
    /// The first game of those, if that one is finished.
    pub half_deal: Option<Batch>,
    pub seconds: f64,
    /// What the machine ran out of.
    pub shortage: Option<&'static str>,
    pub recent_games: RecentGames,
    /// Whether its players can play on.
    pub keeps_players: bool,
}
