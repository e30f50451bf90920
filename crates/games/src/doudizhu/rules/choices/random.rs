//! A uniform legal play, found by counting families in place of listing their plays.

use std::hint::select_unpredictable;

use arena_core::model::Rng;

use super::Choices;
use crate::doudizhu::rules::{Hand, Kickers, Kind, Play, Rank, Ranks, Shape, Variant};

impl Choices {
    /// A uniform legal play.
    #[inline]
    pub fn random(&self, rng: &mut Rng) -> Play {
        let may_hold_bomb = !self.hand.at_least(4).is_empty() | self.hand.contains(Hand::JOKERS);
        if may_hold_bomb | !matches!(self.last.kind(), Kind::Solo | Kind::Pair) {
            return self.random_of_any_kind(rng);
        }

        // Half of all turns: only higher solos or pairs, and the pass.
        let is_pair = self.last.kind() == Kind::Pair;
        let higher = self.hand.at_least(1 + u8::from(is_pair)).above(self.last.rank);
        let index = rng.below(higher.len() + 1);
        if index == higher.len() { Play::PASS } else { solo_or_pair(higher, index, is_pair) }
    }

    #[inline(never)]
    fn random_of_any_kind(&self, rng: &mut Rng) -> Play {
        if !self.is_lead() {
            let count = self.count();
            let index = rng.below(count);
            return if index == count - 1 { Play::PASS } else { self.nth(index) };
        }

        let index = rng.below(self.count());
        let solos = self.hand.at_least(1);
        let pairs = self.hand.at_least(2);
        if index >= solos.len() + pairs.len() {
            return self.nth(index);
        }

        let is_pair = index >= solos.len();
        let (ranks, skipped) = select_unpredictable(is_pair, (pairs, solos.len()), (solos, 0));
        solo_or_pair(ranks, index - skipped, is_pair)
    }

    /// Whether a pass is the only legal play.
    #[inline]
    pub fn must_pass(&self) -> bool {
        !self.is_lead() && self.count() == 1
    }

    /// How many legal plays there are.
    #[inline(always)]
    pub(crate) fn count(&self) -> u32 {
        let mut count = u32::from(self.has_rocket()) + u32::from(!self.is_lead());
        self.for_each_family(
            #[inline(always)]
            |shape, starts| count += self.family_size(shape, starts),
        );
        count
    }

    /// The play at `index` in the order of [`Choices::for_each`].
    #[inline]
    pub(super) fn nth(&self, index: u32) -> Play {
        let mut before = 0;
        let mut found = None;
        self.for_each_family(
            #[inline(always)]
            |shape, starts| {
                if before <= index {
                    found = Some((shape, starts, index - before));
                    before += self.family_size(shape, starts);
                }
            },
        );

        match found {
            Some((shape, starts, within)) if index < before => self.member(shape, starts, within),
            _ if index == before && self.has_rocket() => self.variant.rocket(),
            _ => Play::PASS,
        }
    }

    #[inline(always)]
    fn family_size(&self, shape: Shape, starts: Ranks) -> u32 {
        match shape.kickers() {
            Kickers { count: 0, .. } => starts.len(),
            Kickers { count: 1, width } => {
                starts.len() * self.hand.at_least(width).len().saturating_sub(1)
            }
            Kickers { count: 2, width } if self.variant == Variant::OneDeck => {
                starts.iter().map(|rank| self.count_two_kickers(shape, rank, width)).sum()
            }
            _ => {
                let mut size = 0;
                self.for_each_member(shape, starts, &mut |_| size += 1);
                size
            }
        }
    }

    /// In how many ways a body can take two kickers.
    fn count_two_kickers(&self, shape: Shape, rank: Rank, width: u8) -> u32 {
        let rest = self.hand.without(Ranks::span(rank, shape.length));
        let ranks = rest.at_least(width).len();
        let different = ranks * ranks.saturating_sub(1) / 2;
        match width {
            1 => different + rest.at_least(2).len() - u32::from(rest.contains(Hand::JOKERS)),
            _ => different,
        }
    }

    /// The play at `index` within a family.
    #[inline]
    fn member(&self, shape: Shape, starts: Ranks, index: u32) -> Play {
        match shape.kickers() {
            Kickers { count: 0, .. } => shape.at(starts.select(index), Hand::EMPTY),
            Kickers { count: 1, width } => {
                let kickers = self.hand.at_least(width);
                let each = kickers.len() - 1;
                let rank = starts.select(index / each);
                let kicker = (kickers - Ranks::span(rank, 1)).select(index % each);
                shape.at(rank, Hand::of(kicker, width))
            }
            _ => {
                let mut seen = 0;
                let mut found = Play::PASS;
                self.for_each_member(shape, starts, &mut |play| {
                    if seen == index {
                        found = play;
                    }
                    seen += 1;
                });
                found
            }
        }
    }
}

/// The solo or pair of one of the ranks, made without a branch.
#[inline]
fn solo_or_pair(ranks: Ranks, index: u32, is_pair: bool) -> Play {
    let rank = ranks.select(index);
    let shape = Shape::single(if is_pair { Kind::Pair } else { Kind::Solo });
    Play { cards: Hand::of(rank, 1 + u8::from(is_pair)), shape, rank }
}
