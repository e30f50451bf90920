//! Checks the generator against the published counts and an independent classifier.

use std::collections::{BTreeMap, BTreeSet};

use arena_core::model::Rng;

use super::*;
use crate::doudizhu::rules::{Stock, hand};

#[test]
fn one_deck_has_the_27472_plays_of_rlcard() {
    let choices = Choices::lead(Variant::OneDeck, Hand::decks(1));
    let mut plays = vec![Play::PASS, Variant::OneDeck.rocket()];
    choices.for_each_family(|shape, starts| {
        if shape.card_count() <= 20 {
            choices.for_each_member(shape, starts, &mut |play| plays.push(play));
        }
    });

    let mut counts = [0; 15];
    for play in &plays {
        counts[play.kind() as usize] += 1;
    }
    assert_eq!(counts, [1, 15, 13, 13, 182, 156, 36, 52, 45, 21_822, 2939, 1326, 858, 13, 1]);

    let card_sets: BTreeSet<_> = plays.iter().map(|play| play.cards.bits()).collect();
    assert_eq!(card_sets.len(), 27_472);
    assert!(plays[1..].iter().all(|&play| classify(Variant::OneDeck, play.cards) == Some(play)));
}

#[test]
fn kickers_follow_the_fine_print() {
    let kind = |cards| classify(Variant::OneDeck, hand(cards)).map(Play::kind);
    for cards in ["33334444", "3334445555", "333444BR", "3333BR", "JQKA2"] {
        assert_eq!(kind(cards), None, "{cards}");
    }

    assert_eq!(kind("333444555666"), Some(Kind::Plane));
    for cards in ["333444555777", "QQQKKKAAA222", "33344455"] {
        assert_eq!(kind(cards), Some(Kind::PlaneSolos), "{cards}");
    }
}

/// A two-deck play's category and strength, read from its counts alone. Bombs are the category "".
fn read_counts(counts: [u8; 15]) -> Option<(String, usize)> {
    let held = |count: u8| (0..15).filter(|&rank| counts[rank] == count).collect::<Vec<_>>();
    let in_a_row = |ranks: &[usize]| {
        ranks.len() == 1 || ranks.windows(2).all(|pair| pair[1] == pair[0] + 1 && pair[1] < 12)
    };
    let widest = *counts.iter().max()?;
    let body = held(widest);
    let ranks = 15 - held(0).len();
    let length = body.len();
    let category = match widest {
        0 => return None,
        2 if body == [13, 14] && ranks == 2 => return Some((String::new(), 1000)),
        4.. if ranks == 1 => return Some((String::new(), 15 * usize::from(widest) + body[0])),
        _ if !in_a_row(&body) => return None,
        1 if length == 1 || length >= 5 => "solos",
        2 if ranks == length && length != 2 => "pairs",
        3 if ranks == length => "trios",
        3 if ranks == 2 * length && held(2).len() == length && in_a_row(&held(2)) => "full houses",
        _ => return None,
    };
    Some((format!("{length} {category}"), body[0]))
}

/// Every subset of the hand that the classifier accepts.
fn plays_by_trial(hand: Hand) -> BTreeMap<u64, (String, usize)> {
    let mut subsets = vec![Hand::EMPTY];
    for rank in hand.ranks().iter() {
        let grow = |&subset: &Hand| (0..=hand.count(rank)).map(move |n| subset + Hand::of(rank, n));
        subsets = subsets.iter().flat_map(grow).collect();
    }
    let counts = |cards: Hand| std::array::from_fn(|rank| cards.count(rank as Rank));
    subsets.iter().filter_map(|&cards| Some((cards.bits(), read_counts(counts(cards))?))).collect()
}

/// Cards from a few neighbouring ranks, which are rich in planes and bombs.
fn dense_hand(variant: Variant, rng: &mut Rng) -> Hand {
    let length = 3 + rng.below(5) as u8;
    let ranks = Ranks::span(rng.below(u32::from(16 - length)) as Rank, length);
    let count = |rank| Hand::of(rank, rng.below(u32::from(variant.deck().count(rank)) + 1) as u8);
    let cards = ranks.iter().map(count).flat_map(Hand::cards).take(variant.largest_hand().into());
    cards.collect()
}

#[test]
fn two_deck_plays_agree_with_an_independent_classifier() {
    let variant = Variant::TwoDecks;
    let mut rng = Rng::from_seed(6);
    let mut last = Play::PASS;
    let mut kinds = BTreeSet::new();
    for round in 0..240 {
        let hand = match round % 4 {
            0 => Stock::new(2).draw(16, &mut rng),
            _ => dense_hand(variant, &mut rng),
        };
        let expected = plays_by_trial(hand);
        let leads = Choices::lead(variant, hand).list();
        let mut found: Vec<_> = leads.iter().map(|play| play.cards.bits()).collect();
        found.sort();
        assert!(found.iter().eq(expected.keys()), "{hand}");
        kinds.extend(leads.iter().map(|play| play.kind() as u8));

        let counts = std::array::from_fn(|rank| last.cards.count(rank as Rank));
        if let Some((category, strength)) = read_counts(counts) {
            let beats = |(c, s): &(String, usize)| {
                if *c == category { *s > strength } else { c.is_empty() }
            };
            let expected = expected.iter().filter(|(_, play)| beats(play)).map(|(&bits, _)| bits);
            let answers = Choices { last, ..Choices::lead(variant, hand) }.list();
            let found: BTreeSet<_> = answers.iter().map(|play| play.cards.bits()).collect();
            assert_eq!(found, expected.chain([0]).collect(), "{hand} on {last}");
        }
        last = if leads.is_empty() { Play::PASS } else { rng.pick(&leads) };
    }
    assert_eq!(kinds.len(), 10);
}

#[test]
fn listing_counting_checking_and_drawing_agree() {
    let mut rng = Rng::from_seed(7);
    for variant in [Variant::OneDeck, Variant::TwoDecks] {
        let mut last = Play::PASS;
        for round in 0..5000 {
            let hand = match round % 2 {
                0 => Stock::new(variant.decks()).draw(variant.largest_hand(), &mut rng),
                _ => dense_hand(variant, &mut rng),
            };
            let leads = Choices::lead(variant, hand).list();
            let rockets = last.kind() == Kind::Rocket && hand.contains(last.cards);
            if leads.is_empty() || rockets {
                continue;
            }

            let choices = Choices { variant, hand, last, may_bomb: round % 7 > 0 };
            let plays = choices.list();
            let allowed = leads.iter().chain([&Play::PASS]).filter(|&&play| choices.allows(play));
            assert!(allowed.eq(&plays), "{choices:?}");
            assert_eq!(choices.count() as usize, plays.len());
            assert_eq!(choices.whole_hand(), plays.iter().copied().find(|play| play.cards == hand));
            assert_eq!(choices.random(&mut rng.clone()), rng.pick(&plays), "{choices:?}");
            last = if rng.below(3) == 0 { Play::PASS } else { rng.pick(&leads) };
        }
    }
}
