//! A fast random playout for three players. It makes the plays of [`Choices::random`], with few
//! branches.

use std::hint::select_unpredictable;

use arena_core::model::Rng;

use super::Choices;
use crate::doudizhu::rules::{Hand, Kind, Play, Shape, Variant};

/// A game whose hands change places at each turn, so that they all stay in registers.
pub(crate) struct Playout {
    /// The hand to move, then those after it.
    hands: [Hand; 3],
    passes: u32,
    pub turns: u32,
    pub bombs: u32,
}

impl Playout {
    /// Plays to the end. The first hand leads, and the winner makes the last of the turns.
    #[inline(always)]
    pub fn finish(hands: [Hand; 3], rng: &mut Rng) -> Self {
        let mut game = Self { hands, passes: 0, turns: 0, bombs: 0 };
        while !game.is_over() {
            game.play_trick(rng);
        }
        game
    }

    #[inline(always)]
    fn is_over(&self) -> bool {
        self.hands[2].is_empty()
    }

    #[inline(always)]
    fn trick_goes_on(&self) -> bool {
        (self.passes < 2) & !self.is_over()
    }

    #[inline(always)]
    fn choices(&self, last: Play) -> Choices {
        Choices { variant: Variant::OneDeck, hand: self.hands[0], last, may_bomb: true }
    }

    #[inline(always)]
    fn play(&mut self, cards: Hand) {
        self.hands = [self.hands[1], self.hands[2], self.hands[0] - cards];
        self.passes = (self.passes + 1) * u32::from(cards.is_empty());
        self.turns += 1;
    }

    #[inline(always)]
    fn play_trick(&mut self, rng: &mut Rng) {
        let leads = self.choices(Play::PASS);
        let index = rng.below_unpredictable(leads.count());
        let solos = leads.hand.at_least(1);
        let pairs = leads.hand.at_least(2);
        if index >= solos.len() + pairs.len() {
            return self.play_any(leads.nth(index), rng);
        }

        // Most tricks are of solos or of pairs.
        let is_pair = index >= solos.len();
        let width = 1 + u8::from(is_pair);
        let mut rank = leads.hand.at_least(width).select(index - u32::from(is_pair) * solos.len());
        self.play(Hand::of(rank, width));

        while self.trick_goes_on() {
            let hand = self.hands[0];
            let higher = hand.at_least(width).above(rank);
            let bombs = hand.at_least(4).len() + u32::from(hand.contains(Hand::JOKERS));
            let index = rng.below_unpredictable(higher.len() + bombs + 1);
            if index.wrapping_sub(higher.len()) < bombs {
                let shape = Shape::single(if is_pair { Kind::Pair } else { Kind::Solo });
                return self.play_any(self.choices(shape.at(rank, Hand::EMPTY)).nth(index), rng);
            }

            let answers = index < higher.len();
            rank = select_unpredictable(answers, higher.select(index), rank);
            self.play(Hand::of(rank, width * u8::from(answers)));
        }
    }

    /// Makes a play of any kind, and finishes its trick.
    #[inline(always)]
    fn play_any(&mut self, mut last: Play, rng: &mut Rng) {
        self.bombs += u32::from(last.is_bomb());
        self.play(last.cards);

        while self.trick_goes_on() {
            let answers = self.choices(last);
            let count = answers.count();
            let index = rng.below_unpredictable(count);
            if index == count - 1 {
                self.play(Hand::EMPTY);
            } else {
                last = answers.nth(index);
                self.bombs += u32::from(last.is_bomb());
                self.play(last.cards);
            }
        }
    }
}
