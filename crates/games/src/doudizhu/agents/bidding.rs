//! Bidding by a count of the high cards and bombs in a hand.

use crate::doudizhu::cards::play::Rules;
use crate::doudizhu::cards::{ACE, BIG_JOKER, SMALL_JOKER, TWO};
use crate::doudizhu::rules::auction::Auction;
use crate::doudizhu::rules::state::Move;
use crate::doudizhu::rules::view::View;

/// Bids `worth` if that is a raise, and otherwise passes.
pub(super) fn up_to(worth: u8, auction: &Auction) -> Move {
    Move::Bid(if worth > auction.to_beat() { worth } else { 0 })
}

/// What the hand is worth bidding, from 0 to 3.
pub(super) fn by_points(view: View) -> u8 {
    let hand = view.hand();
    let high = [(BIG_JOKER, 4), (SMALL_JOKER, 3), (TWO, 2), (ACE, 1)];
    let high: u8 = high.iter().map(|&(rank, points)| points * hand.count(rank)).sum();
    let bombs: u8 = hand.at_least(4).iter().map(|rank| 2 * hand.count(rank) - 4).sum();
    let needed = if view.rules() == Rules::OneDeck { [8, 10, 12] } else { [19, 23, 27] };
    needed.iter().filter(|&&points| high + bombs >= points).count() as u8
}
