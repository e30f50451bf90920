//! The key of the transposition table, which positions that play alike share.

use crate::doudizhu::rules::{CardPlay, Hand, MOST_BOMBS, Ranks, SMALL_JOKER, Variant};

/// A position with the ranks that nobody holds squeezed out. Only the order of the others matters,
/// and which of them can be joined in a chain, so 468 against 57 is 357 against 46.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Key {
    /// A tuple, as an array would hash its length too.
    hands: (Hand, Hand, Hand, Hand),
    /// The links between ranks, the trick, the seats and the bombs allowed.
    rest: u64,
}

impl Key {
    #[inline]
    pub fn of(table: &CardPlay) -> Self {
        let hands = &table.hands[..table.players()];
        let held = hands.iter().copied().sum::<Hand>().ranks();
        let links = hands.iter().fold(Ranks::NONE, |all, &hand| all | links(table.variant(), hand));
        let below_jokers = Ranks::span(0, SMALL_JOKER);

        let mut squeezed = table.hands.map(|hand| hand.without(below_jokers));
        let mut rest = 0;
        for (rank, place) in (held & below_jokers).iter().zip(0..) {
            for (squeezed, hand) in squeezed.iter_mut().zip(hands) {
                *squeezed += Hand::of(place, hand.count(rank));
            }
            rest |= u64::from(links.has(rank)) << place;
        }

        let last = table.last;
        let higher = if last.is_pass() { 0 } else { held.above(last.rank).len() as u8 };
        let trick = [last.kind() as u8, last.shape.length, higher];
        let seats = [table.turn(), table.holder(), table.landlord()].map(|seat| seat as u8);
        let bombs = table.bombs_left.map(|left| left.min(MOST_BOMBS));

        for nibble in trick.into_iter().chain(seats).chain(bombs) {
            rest = rest << 4 | u64::from(nibble);
        }
        Self { hands: squeezed.into(), rest }
    }
}

/// The ranks that some play of the hand joins to the next one up.
#[inline]
fn links(variant: Variant, hand: Hand) -> Ranks {
    // With two decks, the pairs that go with a plane are in a row too.
    let shortest = [(1, 5), (2, if variant == Variant::OneDeck { 3 } else { 2 }), (3, 2)];
    let mut links = Ranks::NONE;
    for (width, length) in shortest {
        for start in hand.at_least(width).runs(length).iter() {
            links = links | Ranks::span(start, length - 1);
        }
    }

    links
}
