//! A uniform legal play, found by counting families in place of listing their plays.

use super::Choices;
use crate::games::doudizhu::cards::{Hand, Ranks};
use crate::games::doudizhu::play::{Kind, Play, Shape};
use crate::model::Rng;

impl Choices {
    /// The play that a uniform index into [`Choices::list`] gives.
    #[inline]
    pub fn random(&self, rng: &mut Rng) -> Play {
        let shape = self.last.shape;
        let bombs = !self.hand.at_least(4).is_empty() | self.hand.contains(Hand::JOKERS);
        if bombs || !matches!(shape.kind, Kind::Solo | Kind::Pair) {
            return self.nth(rng.below(self.count()));
        }
        // Half of all turns: only higher solos or pairs, and the pass.
        let higher = self.hand.at_least(shape.width()).above(self.last.rank);
        let index = rng.below(higher.len() + 1);
        if index == higher.len() { Play::PASS } else { shape.at(higher.select(index), Hand::EMPTY) }
    }

    /// Whether the pass is the only legal play.
    #[inline]
    pub fn must_pass(&self) -> bool {
        !self.is_lead() && self.count() == 1
    }

    /// How many legal plays there are.
    #[inline]
    pub fn count(&self) -> u32 {
        let mut count = u32::from(self.has_rocket()) + u32::from(!self.is_lead());
        self.families(
            #[inline(always)]
            |shape, starts| count += self.family_size(shape, starts),
        );
        count
    }

    #[inline]
    fn nth(&self, index: u32) -> Play {
        let (mut before, mut found) = (0, None);
        self.families(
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
            _ if index == before && self.has_rocket() => self.rules.rocket(),
            _ => Play::PASS,
        }
    }

    #[inline(always)]
    fn family_size(&self, shape: Shape, starts: Ranks) -> u32 {
        match shape.kickers() {
            (0, _) => starts.len(),
            (1, width) => starts.len() * self.hand.at_least(width).len().saturating_sub(1),
            _ => {
                let mut size = 0;
                self.members(shape, starts, &mut |_| size += 1);
                size
            }
        }
    }

    #[inline]
    fn member(&self, shape: Shape, starts: Ranks, index: u32) -> Play {
        match shape.kickers() {
            (0, _) => shape.at(starts.select(index), Hand::EMPTY),
            (1, width) => {
                let kickers = self.hand.at_least(width);
                let each = kickers.len() - 1;
                let rank = starts.select(index / each);
                let kicker = (kickers - Ranks::span(rank, 1)).select(index % each);
                shape.at(rank, Hand::of(kicker, width))
            }
            _ => {
                let (mut seen, mut found) = (0, Play::PASS);
                self.members(shape, starts, &mut |play| {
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
