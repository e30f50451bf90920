//! The ways to deal.

use arena_core::model::Rng;
use arena_core::text::names;

use super::table::{Hands, MAX_PLAYERS};
use crate::doudizhu::cards::play::Rules;
use crate::doudizhu::cards::{Hand, RANKS, Rank, SMALL_JOKER, Stock, notation};

const FULL: &str = "full";
const THREE_SINGLES: &str = "three-singles";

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
    /// Reads the set-up's `deal`.
    pub fn parse(text: &str) -> Result<Self, String> {
        match names::find(text, [FULL, THREE_SINGLES]) {
            Some(FULL) => Ok(Self::Full),
            Some(_) => Ok(Self::ThreeSingles),
            None => notation::read_hands(text).map(Self::Given).map_err(|cause| {
                match names::nearest(text, &[FULL, THREE_SINGLES]) {
                    Some(name) => format!("there is no such deal; did you mean `{name}`?"),
                    None => format!(
                        "{cause}. A deal is `{FULL}`, `{THREE_SINGLES}`, or hands such as \"567 568\""
                    ),
                }
            }),
        }
    }

    /// The one spelling that is saved.
    pub fn name(&self) -> String {
        match self {
            Self::Full => FULL.to_owned(),
            Self::ThreeSingles => THREE_SINGLES.to_owned(),
            Self::Given(hands) => hands.iter().map(Hand::to_string).collect::<Vec<_>>().join(" "),
        }
    }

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
    let rules = Rules::for_players(players);
    let mut stock = Stock::new(rules.decks());
    let kitty = stock.draw(rules.largest_hand() - rules.dealt(), world);

    let mut hands = [Hand::EMPTY; MAX_PLAYERS];
    let mut rest = rules.deck() - kitty;
    for hand in &mut hands[..(players - 1).max(2)] {
        *hand = stock.draw(rules.dealt(), world);
        rest -= *hand;
    }

    if players > 2 {
        hands[players - 1] = rest;
    }
    (hands, kitty)
}

/// Draws uniformly from the 183,196 ordered pairs, by drawing again until the pair is one.
fn three_singles(world: &mut Rng) -> [Hand; 2] {
    loop {
        let mut card = || world.below(RANKS as u32) as Rank;
        let hands = [(); 2].map(|()| Hand::from_iter([card(), card(), card()]));
        let singles = |hand: &Hand| hand.ranks().len() == 3 && !hand.contains(Hand::JOKERS);
        if hands.iter().all(singles)
            && (hands[0] + hands[1]).at_least(2).above(SMALL_JOKER - 1).is_empty()
        {
            return hands;
        }
    }
}
