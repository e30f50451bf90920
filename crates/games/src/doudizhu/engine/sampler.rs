//! Draws hidden hands by the Metropolis algorithm, each as often as the hand model finds it likely.
//! A step proposes to swap two hidden cards.

use arena_core::model::Rng;

use super::hand_model::{Clues, HandLogOdds, HandModel};
use crate::doudizhu::rules::{Hand, Hands, MAX_PLAYERS, Rank, Variant, View};

/// The pile of the cards that nobody holds, as when the hands are given.
const UNDEALT: usize = MAX_PLAYERS;

/// A seat's hand, or the undealt cards.
#[derive(Clone, Copy, Default)]
struct Pile {
    cards: Hand,
    /// How well the cards fit the seat's clues.
    log_odds: f32,
}

/// A card that could be in another pile.
#[derive(Clone, Copy)]
struct HiddenCard {
    rank: Rank,
    pile: usize,
}

pub(crate) struct HandSampler {
    variant: Variant,
    piles: [Pile; MAX_PLAYERS + 1],
    /// For each seat.
    log_odds: Vec<HandLogOdds>,
    hidden: Vec<HiddenCard>,
}

impl HandSampler {
    /// A chain that starts at `hands`, which fit the view.
    pub fn new(view: View, hands: Hands, model: &HandModel, clues: &Clues) -> Self {
        let variant = view.variant();
        let known = view.known();
        let log_odds: Vec<_> = clues.0.iter().map(|clues| model.log_odds(clues)).collect();

        let mut piles = [Pile::default(); MAX_PLAYERS + 1];
        let mut hidden = Vec::new();
        let mut undealt = view.unseen() + view.hand();
        for (seat, &cards) in hands.iter().enumerate() {
            piles[seat] = Pile { cards, log_odds: log_odds[seat].of(variant, cards) };
            hidden
                .extend((cards - known[seat]).cards().map(|rank| HiddenCard { rank, pile: seat }));
            undealt -= cards;
        }

        piles[UNDEALT].cards = undealt;
        hidden.extend(undealt.cards().map(|rank| HiddenCard { rank, pile: UNDEALT }));
        Self { variant, piles, log_odds, hidden }
    }

    /// The hands after this many more steps.
    pub fn sample(&mut self, steps: u32, rng: &mut Rng) -> Hands {
        if !self.hidden.is_empty() {
            for _ in 0..steps {
                self.step(rng);
            }
        }
        std::array::from_fn(|seat| self.piles[seat].cards)
    }

    fn step(&mut self, rng: &mut Rng) {
        let first_index = rng.below(self.hidden.len() as u32) as usize;
        let second_index = rng.below(self.hidden.len() as u32) as usize;
        let first = self.hidden[first_index];
        let second = self.hidden[second_index];
        if first.rank == second.rank || first.pile == second.pile {
            return;
        }

        let first_pile = self.pile_with_swap(first, second.rank);
        let second_pile = self.pile_with_swap(second, first.rank);
        let log_ratio = first_pile.log_odds + second_pile.log_odds
            - self.piles[first.pile].log_odds
            - self.piles[second.pile].log_odds;
        if log_ratio >= 0.0 || rng.unit() < f64::from(libm::expf(log_ratio)) {
            self.piles[first.pile] = first_pile;
            self.piles[second.pile] = second_pile;
            self.hidden[first_index].rank = second.rank;
            self.hidden[second_index].rank = first.rank;
        }
    }

    /// The pile of `card`, with a card of another rank in its place.
    #[inline]
    fn pile_with_swap(&self, card: HiddenCard, rank: Rank) -> Pile {
        let cards = self.piles[card.pile].cards - Hand::of(card.rank, 1) + Hand::of(rank, 1);
        let log_odds =
            self.log_odds.get(card.pile).map_or(0.0, |seat| seat.of(self.variant, cards));
        Pile { cards, log_odds }
    }
}
