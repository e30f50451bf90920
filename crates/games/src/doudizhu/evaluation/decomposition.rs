//! A quick plan for playing out a hand: the chains worth keeping together, and the rest rank by
//! rank. It orders the solver's moves, and describes hands to the network.

use arrayvec::ArrayVec;

use crate::doudizhu::rules::{Hand, Kind, Play, Rank, Ranks, Shape, TWO, Variant};

/// What a chain costs, where a low solo costs 10.
const CHAIN_COST: i32 = 7;

/// Visits the plays that make up `hand`, each with whether a trio takes it along as its kicker.
#[inline(always)]
pub(crate) fn for_each_piece(variant: Variant, hand: Hand, mut visit: impl FnMut(Play, bool)) {
    let Decomposition { chains, mut rest, .. } = Decomposition::new(variant, hand);
    for &chain in &chains {
        visit(chain, false);
    }

    if rest.contains(variant.rocket().cards) {
        rest -= variant.rocket().cards;
        visit(variant.rocket(), false);
    }

    let kicker_ranks = kicker_ranks(variant, rest);
    let mut trios = (rest.at_least(3) - rest.at_least(4)).len();
    for rank in rest.ranks().iter() {
        let is_kicker = trios > 0 && kicker_ranks.has(rank);
        trios -= u32::from(is_kicker);
        visit(all_of(rest, rank), is_kicker);
    }
}

#[derive(Clone, Debug)]
struct Decomposition {
    chains: ArrayVec<Play, 6>,
    rest: Hand,
    cost: i32,
}

impl Decomposition {
    /// Takes out chains in every order in which each one lowers the cost, and keeps the cheapest.
    #[inline]
    fn new(variant: Variant, hand: Hand) -> Self {
        let mut best = Self { chains: ArrayVec::new(), rest: hand, cost: cost(variant, hand) };
        let has_chain = !hand.ranks().runs(5).is_empty() || !hand.at_least(2).runs(3).is_empty();
        if has_chain {
            best.clone().improve(variant, &mut best);
        }
        best
    }

    /// Depth-first search over the next chain to take out.
    fn improve(&mut self, variant: Variant, best: &mut Self) {
        let hand = self.rest;
        let before = self.cost;
        let chains = CHAIN_COST * (self.chains.len() as i32 + 1);
        for mut shape in [Shape::new(Kind::SoloChain, 5), Shape::new(Kind::PairChain, 3)] {
            let mut starts = shape.starts(hand);
            while !starts.is_empty() {
                for chain in starts.iter().map(|rank| shape.at(rank, Hand::EMPTY)) {
                    let after = chains + cost(variant, hand - chain.cards);
                    if after < before {
                        self.rest = hand - chain.cards;
                        self.cost = after;
                        self.chains.push(chain);
                        if after < best.cost {
                            best.clone_from(self);
                        }
                        self.improve(variant, best);
                        self.chains.pop();
                    }
                }
                starts = starts.longer_runs();
                shape.length += 1;
            }
        }
    }
}

/// The play that is all of a hand's cards of one rank.
#[inline(always)]
fn all_of(hand: Hand, rank: Rank) -> Play {
    let count = hand.count(rank);
    let kind = [Kind::Solo, Kind::Pair, Kind::Trio, Kind::Bomb][usize::from(count.min(4) - 1)];
    let shape = Shape::new(kind, if kind == Kind::Bomb { count } else { 1 });
    Play { cards: Hand::of(rank, count), shape, rank }
}

/// The ranks below 2 that could leave as kickers.
#[inline(always)]
fn kicker_ranks(variant: Variant, hand: Hand) -> Ranks {
    let narrowest = if variant == Variant::OneDeck { 1 } else { 2 };
    (hand.at_least(narrowest) - hand.at_least(3)) & Ranks::span(0, TWO)
}

/// Roughly how hard it is to play a hand rank by rank. Low pieces cost more, and bombs are a gain.
#[inline(always)]
fn cost(variant: Variant, hand: Hand) -> i32 {
    let bombs = hand.at_least(4);
    let pieces = hand.ranks() - bombs;
    let trios = hand.at_least(3) - bombs;
    let below = |rank| (pieces & Ranks::span(0, rank)).len() as i32;
    let plays_saved =
        trios.len().min(kicker_ranks(variant, hand).len()) + trios.longer_runs().len() / 2;
    4 * below(TWO) + 3 * below(10) + 3 * below(7) - 8 * plays_saved as i32 - 12 * bombs.len() as i32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::doudizhu::rules::hand;

    #[test]
    fn chains_are_kept_only_where_they_help() {
        let chains =
            |cards| format!("{:?}", Decomposition::new(Variant::OneDeck, hand(cards)).chains);
        assert_eq!(chains("345677889TJ"), "[789TJ, 345678]");
        assert_eq!(chains("3344559"), "[334455]");
        assert_eq!(chains("333344445666777"), "[]");
    }
}
