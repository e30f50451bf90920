//! Guesses at the hidden hands, each as likely as the tells make it. They come from a Metropolis
//! walk, whose step is to swap two hidden cards.

use arena_core::model::Rng;

use super::tells::{Clues, Leanings, Tells};
use crate::doudizhu::cards::play::Rules;
use crate::doudizhu::cards::{Hand, Rank};
use crate::doudizhu::rules::table::{Hands, MAX_PLAYERS};
use crate::doudizhu::rules::view::View;

/// Where cards lie that nobody holds, as when the hands are given.
const UNDEALT: usize = MAX_PLAYERS;

pub(super) struct Belief {
    rules: Rules,
    /// Each seat's hand and then the undealt cards, with how well each fits the clues.
    piles: [(Hand, f32); MAX_PLAYERS + 1],
    leanings: Vec<Leanings>,
    /// The cards that could be elsewhere, with the pile that each is in.
    loose: Vec<(Rank, usize)>,
}

impl Belief {
    /// A walk that starts at `hands`, which fit the view.
    pub fn new(view: View, hands: Hands, tells: &Tells, clues: &Clues) -> Self {
        let rules = view.rules();
        let known = view.known();
        let leanings: Vec<_> = clues.0.iter().map(|clues| tells.leanings(clues)).collect();

        let mut piles = [(Hand::EMPTY, 0.0); MAX_PLAYERS + 1];
        let mut loose = Vec::new();
        let mut undealt = view.unseen() + view.hand();
        for (seat, &hand) in hands.iter().enumerate() {
            piles[seat] = (hand, leanings[seat].of(rules, hand));
            loose.extend((hand - known[seat]).cards().map(|rank| (rank, seat)));
            undealt -= hand;
        }

        piles[UNDEALT].0 = undealt;
        loose.extend(undealt.cards().map(|rank| (rank, UNDEALT)));
        Self { rules, piles, leanings, loose }
    }

    /// Where the walk is after so many more tries at a swap.
    pub fn walk(&mut self, steps: u32, rng: &mut Rng) -> Hands {
        if !self.loose.is_empty() {
            (0..steps).for_each(|_| self.step(rng));
        }
        std::array::from_fn(|seat| self.piles[seat].0)
    }

    fn step(&mut self, rng: &mut Rng) {
        let [one, other] = [(); 2].map(|()| rng.below(self.loose.len() as u32) as usize);
        let (card, pile) = self.loose[one];
        let (other_card, other_pile) = self.loose[other];
        if card == other_card || pile == other_pile {
            return;
        }

        let swapped = |pile: usize, given, taken| {
            let hand = self.piles[pile].0 - Hand::of(given, 1) + Hand::of(taken, 1);
            (hand, self.leanings.get(pile).map_or(0.0, |leanings| leanings.of(self.rules, hand)))
        };
        let after = [swapped(pile, card, other_card), swapped(other_pile, other_card, card)];
        let gain = after[0].1 + after[1].1 - self.piles[pile].1 - self.piles[other_pile].1;
        if gain >= 0.0 || rng.unit() < f64::from(libm::expf(gain)) {
            [self.piles[pile], self.piles[other_pile]] = after;
            self.loose[one].0 = other_card;
            self.loose[other].0 = card;
        }
    }
}
