//! Bidding for the landlord's seat.

use arena_core::model::Seat;
use arrayvec::ArrayVec;

use super::{MAX_PLAYERS, NO_LIMIT};

/// The highest bid, which ends the auction.
pub const TOP_BID: u8 = 3;

/// The bids on one deal. A pass is a bid of 0.
#[derive(Clone, Debug)]
pub struct Auction {
    players: usize,
    first: Seat,
    /// The longest auction is pass, pass, 1, pass, 2, pass, and one more turn.
    bids: ArrayVec<u8, 7>,
}

impl Auction {
    pub(crate) fn new(players: usize, first: Seat) -> Self {
        Self { players, first, bids: ArrayVec::new() }
    }

    pub(crate) fn first(&self) -> Seat {
        self.first
    }

    /// The seat to bid, or `None` once the auction is over.
    pub(crate) fn turn(&self) -> Option<Seat> {
        let made = self.bids.len();
        let over = match self.highest() {
            Some((_, TOP_BID)) => true,
            Some(_) if self.players == 3 => self.bids.ends_with(&[0, 0]),
            _ => made == self.players,
        };
        (!over).then_some((self.first + made) % self.players)
    }

    /// Each turn so far: the seat and its bid.
    pub fn bids(&self) -> impl Iterator<Item = (Seat, u8)> {
        self.bids.iter().enumerate().map(|(turn, &bid)| ((self.first + turn) % self.players, bid))
    }

    /// The top bidder and its bid.
    pub fn highest(&self) -> Option<(Seat, u8)> {
        self.bids().filter(|&(_, bid)| bid > 0).last()
    }

    /// The bid to beat, or 0.
    pub fn to_beat(&self) -> u8 {
        self.highest().map_or(0, |(_, bid)| bid)
    }

    /// The legal bids: the raises from the lowest up, and then the pass.
    #[inline]
    pub(crate) fn legal_bids(&self) -> impl Iterator<Item = u8> {
        (self.to_beat() + 1..=TOP_BID).chain([0])
    }

    pub(crate) fn bid(&mut self, bid: u8) {
        self.bids.push(bid);
    }

    /// How many bombs each seat may play. With four players, a peasant's bid is its limit.
    pub(crate) fn bomb_limits(&self, landlord: Seat) -> [u8; MAX_PLAYERS] {
        let mut limits = [NO_LIMIT; MAX_PLAYERS];
        for (seat, bid) in self.bids().filter(|&(seat, _)| self.players == 4 && seat != landlord) {
            limits[seat] = bid.max(1);
        }
        limits
    }
}
