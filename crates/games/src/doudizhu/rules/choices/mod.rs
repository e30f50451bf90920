//! Move generation: the legal plays of a hand.
//!
//! Plays come in *families*: one shape, and the set of ranks at which its body can start. A family
//! is found with a few shifts, and most can be counted without being listed.

mod playout;
mod random;
#[cfg(test)]
mod tests;

pub(crate) use playout::Playout;

use super::{ACE, Hand, Kickers, Kind, Play, Rank, Ranks, Shape, Variant};

/// The legal plays of a hand, against the play to beat.
#[derive(Clone, Copy, Debug)]
pub struct Choices {
    pub(crate) variant: Variant,
    pub(crate) hand: Hand,
    /// The play to beat, or a pass for a lead.
    pub(crate) last: Play,
    pub(crate) may_bomb: bool,
}

/// The play that is made of exactly these cards. No set of cards has two readings.
pub(crate) fn classify(variant: Variant, cards: Hand) -> Option<Play> {
    Choices::lead(variant, cards).whole_hand()
}

impl Choices {
    #[inline]
    pub(crate) fn lead(variant: Variant, hand: Hand) -> Self {
        Self { variant, hand, last: Play::PASS, may_bomb: true }
    }

    /// Whether there is no play to beat.
    #[inline]
    pub fn is_lead(&self) -> bool {
        self.last.is_pass()
    }

    /// Whether a well-formed play is legal.
    #[inline]
    pub(crate) fn allows(&self, play: Play) -> bool {
        if play.is_pass() {
            return !self.is_lead();
        }
        self.hand.contains(play.cards)
            && play.beats(self.last)
            && (self.may_bomb || !play.is_bomb())
    }

    /// Visits every legal play: by category, then length, then rank, then kickers; a pass is last.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(Play)) {
        self.for_each_family(|shape, starts| self.for_each_member(shape, starts, &mut visit));
        if self.has_rocket() {
            visit(self.variant.rocket());
        }
        if !self.is_lead() {
            visit(Play::PASS);
        }
    }

    /// The plays in the order of [`Choices::for_each`].
    pub fn list(&self) -> Vec<Play> {
        let mut plays = Vec::new();
        self.for_each(|play| plays.push(play));
        plays
    }

    /// The legal play that is made of exactly these cards. No cards make a pass.
    pub fn find(&self, cards: Hand) -> Option<Play> {
        if !self.hand.contains(cards) {
            return None;
        }

        let play = if cards.is_empty() { Play::PASS } else { classify(self.variant, cards)? };
        self.allows(play).then_some(play)
    }

    /// The legal play that empties the hand, if there is one.
    pub fn whole_hand(&self) -> Option<Play> {
        if self.hand == self.variant.rocket().cards {
            return self.has_rocket().then(|| self.variant.rocket());
        }

        let size = self.hand.len();
        let mut found = None;
        self.for_each_family(|shape, starts| {
            if shape.card_count() == size {
                self.for_each_member(shape, starts, &mut |play| found = Some(play));
            }
        });
        found
    }

    #[inline]
    fn has_rocket(&self) -> bool {
        self.may_bomb & self.hand.contains(self.variant.rocket().cards)
    }

    /// Visits the families that are legal here, which hold every play but the rocket and the pass.
    #[inline(always)]
    pub(crate) fn for_each_family(&self, mut visit: impl FnMut(Shape, Ranks)) {
        match self.last.kind() {
            Kind::Pass => self.for_each_lead_family(&mut visit),
            Kind::Rocket => return,
            Kind::Bomb => {}
            _ => visit(self.last.shape, self.last.higher_in(self.hand)),
        }
        if !self.may_bomb || self.hand.at_least(4).is_empty() {
            return;
        }

        let smallest = if self.last.is_bomb() { self.last.shape.length } else { 4 };
        for size in smallest..=4 * self.variant.decks() {
            let shape = Shape::new(Kind::Bomb, size);
            let mut ranks = self.hand.at_least(size);
            if shape == self.last.shape {
                ranks = ranks.above(self.last.rank);
            }
            visit(shape, ranks);
        }
    }

    #[inline(always)]
    fn for_each_lead_family(&self, visit: &mut impl FnMut(Shape, Ranks)) {
        let solos = self.hand.at_least(1);
        let pairs = self.hand.at_least(2);
        let trios = self.hand.at_least(3);
        let fours = self.hand.at_least(4);
        let one_deck = self.variant == Variant::OneDeck;
        visit(Shape::single(Kind::Solo), solos);
        visit(Shape::single(Kind::Pair), pairs);
        visit(Shape::single(Kind::Trio), trios);
        if one_deck {
            visit(Shape::single(Kind::TrioSolo), trios);
        }

        visit(Shape::single(Kind::TrioPair), trios);
        chains(Kind::SoloChain, solos, 5, visit);
        chains(Kind::PairChain, pairs, 3, visit);
        chains(Kind::Plane, trios, 2, visit);
        if one_deck {
            chains(Kind::PlaneSolos, trios, 2, visit);
        }

        chains(Kind::PlanePairs, trios, 2, visit);
        if one_deck && !fours.is_empty() {
            visit(Shape::single(Kind::FourSolos), fours);
            visit(Shape::single(Kind::FourPairs), fours);
        }
    }

    /// Visits the plays of a family.
    #[inline]
    fn for_each_member(&self, shape: Shape, starts: Ranks, visit: &mut impl FnMut(Play)) {
        for rank in starts.iter() {
            if shape.has_kickers() {
                self.for_each_kicker_set(shape, rank, &mut |kickers| {
                    visit(shape.at(rank, kickers))
                });
            } else {
                visit(shape.at(rank, Hand::EMPTY));
            }
        }
    }

    /// Visits each set of kickers that the body at `rank` can take, lowest first.
    fn for_each_kicker_set(&self, shape: Shape, rank: Rank, visit: &mut dyn FnMut(Hand)) {
        let Kickers { count, width } = shape.kickers();
        let rest = self.hand.without(Ranks::span(rank, shape.length));
        if self.variant == Variant::TwoDecks {
            for start in rest.at_least(2).runs(count).iter() {
                visit(Ranks::span(start, count).times(2));
            }
        } else if width == 2 {
            for_each_combination(rest.at_least(2).times(1), count, Hand::EMPTY, &mut |one| {
                visit(one + one)
            });
        } else {
            // Three equal kickers beside a plane would make it a longer plane.
            let below = rank.saturating_sub(1);
            let above = (rank + shape.length).min(ACE);
            let beside = Ranks::span(below, above - below + 1);
            let pool = rest - rest.at_least(4).times(1) - (rest.at_least(3) & beside).times(1);
            for_each_combination(pool, count, Hand::EMPTY, &mut |kickers| {
                if !kickers.contains(Hand::JOKERS) {
                    visit(kickers);
                }
            });
        }
    }
}

/// Visits the families of runs within `ranks`, from the shortest allowed up.
#[inline(always)]
fn chains(kind: Kind, ranks: Ranks, shortest: u8, visit: &mut impl FnMut(Shape, Ranks)) {
    let mut starts = ranks.runs(shortest);
    let mut length = shortest;
    while !starts.is_empty() {
        visit(Shape::new(kind, length), starts);
        starts = starts.longer_runs();
        length += 1;
    }
}

/// Visits each way to add `count` cards of `pool` to `taken`.
fn for_each_combination(mut pool: Hand, count: u8, taken: Hand, visit: &mut dyn FnMut(Hand)) {
    for rank in pool.ranks().iter() {
        let card = Hand::of(rank, 1);
        if count == 1 {
            visit(taken + card);
        } else {
            for_each_combination(pool - card, count - 1, taken + card, visit);
            pool = pool.without(card.ranks());
        }
    }
}
