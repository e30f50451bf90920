//! What a worker is handed, and what it hands back.

use std::ops::Range;

use crate::host::Pace;
use crate::runner::Batch;
use crate::runner::recheck::RecentGames;
use crate::stats::Tally;

/// Games handed to a worker, in whole deals.
#[derive(Debug)]
pub(in crate::runner) struct Claim {
    pub cell: usize,
    pub games: Range<u64>,
    /// Those games of the first deal that have been played already, each by itself.
    pub half_deal: Vec<Batch>,
    /// How the cell is played, once a worker has found that out.
    pub pace: Option<Pace>,
}

/// What a worker did with a claim.
#[derive(Debug, Default)]
pub(in crate::runner) struct ClaimResult {
    pub tally: Tally,
    /// The deals that it did not finish.
    pub unplayed: Range<u64>,
    /// The finished games of the first of those, each by itself.
    pub half_deal: Vec<Batch>,
    /// Whether that deal is left for another run.
    pub is_postponed: bool,
    /// How the cell is played, if it has just found that out.
    pub pace: Option<Pace>,
    pub seconds: f64,
    /// What the machine ran out of.
    pub shortage: Option<&'static str>,
    pub recent_games: RecentGames,
    /// Whether its players can play on.
    pub keeps_players: bool,
}
