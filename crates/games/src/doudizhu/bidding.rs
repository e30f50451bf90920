//! Bidding by a count of the high cards and bombs in a hand.

use crate::doudizhu::rules::{ACE, Auction, BIG_JOKER, Move, SMALL_JOKER, TWO, Variant, View};

/// Bids `worth` if that is a raise, and otherwise passes.
pub(super) fn up_to(worth: u8, auction: &Auction) -> Move {
    Move::Bid(if worth > auction.to_beat() { worth } else { 0 })
}

/// What the hand is worth bidding, from 0 to 3.
pub(super) fn by_points(view: View) -> u8 {
    let hand = view.hand();
    let high_card_points = 4 * hand.count(BIG_JOKER)
        + 3 * hand.count(SMALL_JOKER)
        + 2 * hand.count(TWO)
        + hand.count(ACE);
    let bomb_points: u8 = hand.at_least(4).iter().map(|rank| 2 * hand.count(rank) - 4).sum();
    let thresholds = if view.variant() == Variant::OneDeck { [8, 10, 12] } else { [19, 23, 27] };
    thresholds.iter().filter(|&&needed| high_card_points + bomb_points >= needed).count() as u8
}
