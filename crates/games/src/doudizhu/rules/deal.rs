//! The ways to deal.

use arena_core::model::Rng;

use super::cards::Stock;
use super::{Hand, Hands, MAX_PLAYERS, RANKS, Rank, SMALL_JOKER, Variant};

/// Where the hands come from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Deal {
    /// A shuffled deck. Two players get the landlord's hand and one peasant's.
    Full,
    /// Two hands of three different ranks, neither with both jokers.
    ThreeSingles,
    /// The same hands in every game, the landlord's first.
    Given(Vec<Hand>),
}

impl Deal {
    /// The number of players, if the deal fixes it.
    pub fn players(&self) -> Option<usize> {
        match self {
            Self::Full => None,
            Self::ThreeSingles => Some(2),
            Self::Given(hands) => Some(hands.len()),
        }
    }

    /// Each seat's cards, and those that are left for the landlord.
    #[inline]
    pub fn hands(&self, players: usize, world: &mut Rng) -> (Hands, Hand) {
        let mut hands = [Hand::EMPTY; MAX_PLAYERS];
        match self {
            Self::Full => return shuffled(players, world),
            Self::ThreeSingles => hands[..2].copy_from_slice(&three_singles(world)),
            Self::Given(given) => hands[..players].copy_from_slice(given),
        }
        (hands, Hand::EMPTY)
    }
}

#[inline]
fn shuffled(players: usize, world: &mut Rng) -> (Hands, Hand) {
    let variant = Variant::for_players(players);
    let mut stock = Stock::new(variant.decks());
    let kitty = stock.draw(variant.kitty_size(), world);

    let mut hands = [Hand::EMPTY; MAX_PLAYERS];
    let mut rest = variant.deck() - kitty;
    for hand in &mut hands[..(players - 1).max(2)] {
        *hand = stock.draw(variant.dealt(), world);
        rest -= *hand;
    }

    if players > 2 {
        hands[players - 1] = rest;
    }
    (hands, kitty)
}

/// Draws uniformly from the 183,196 ordered pairs of such hands, by rejection sampling.
fn three_singles(world: &mut Rng) -> [Hand; 2] {
    let mut draw_hand = || -> Hand { (0..3).map(|_| world.below(RANKS as u32) as Rank).collect() };
    let is_three_singles = |hand: Hand| hand.ranks().len() == 3 && !hand.contains(Hand::JOKERS);
    loop {
        let first = draw_hand();
        let second = draw_hand();
        let share_a_joker = !(first + second).at_least(2).above(SMALL_JOKER - 1).is_empty();
        if is_three_singles(first) && is_three_singles(second) && !share_a_joker {
            return [first, second];
        }
    }
}
